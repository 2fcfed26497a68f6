//! Bytes laid out as a call or a message has them.

use serde::{Deserialize, Serialize};
use syracuse_riscos::charset;

/// What lies beyond its end reads as zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Block(#[serde(with = "serde_bytes")] Vec<u8>);

impl Block {
    pub fn new() -> Self {
        Self::default()
    }

    #[must_use]
    pub fn bytes(mut self, bytes: &[u8]) -> Self {
        self.0.extend(bytes);
        self
    }

    #[must_use]
    pub fn word(self, word: u32) -> Self {
        self.bytes(&word.to_le_bytes())
    }

    #[must_use]
    pub fn words(self, words: &[u32]) -> Self {
        words.iter().fold(self, |block, &word| block.word(word))
    }

    #[must_use]
    pub fn numbers(self, numbers: &[i32]) -> Self {
        numbers.iter().fold(self, |block, &number| block.word(number as u32))
    }

    /// Adds text and a zero.
    #[must_use]
    pub fn text(self, text: &str) -> Self {
        self.bytes(&charset::bytes(text)).bytes(&[0])
    }

    /// Cuts it short, or fills it out with zeros.
    #[must_use]
    pub fn sized(mut self, size: usize) -> Self {
        self.0.resize(size, 0);
        self
    }

    /// Fills it out to a whole number of words.
    #[must_use]
    pub fn aligned(self) -> Self {
        let size = self.size().next_multiple_of(4);
        self.sized(size)
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn bytes_from(&self, offset: usize) -> &[u8] {
        self.0.get(offset..).unwrap_or_default()
    }

    pub fn word_at(&self, offset: usize) -> u32 {
        let bytes = self.bytes_from(offset);
        u32::from_le_bytes(std::array::from_fn(|n| bytes.get(n).copied().unwrap_or(0)))
    }

    pub fn number_at(&self, offset: usize) -> i32 {
        self.word_at(offset) as i32
    }

    pub fn words_at<const N: usize>(&self, offset: usize) -> [u32; N] {
        std::array::from_fn(|n| self.word_at(offset + 4 * n))
    }

    /// Up to any control character.
    pub fn text_at(&self, offset: usize) -> String {
        self.bytes_from(offset).iter().take_while(|&&byte| byte >= b' ').map(|&byte| char::from(byte)).collect()
    }
}

impl From<Vec<u8>> for Block {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }
}

impl From<&str> for Block {
    fn from(text: &str) -> Self {
        Self::new().text(text)
    }
}

impl<const N: usize> From<[u32; N]> for Block {
    fn from(words: [u32; N]) -> Self {
        Self::new().words(&words)
    }
}

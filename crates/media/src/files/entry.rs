//! What a catalogue says of a file, and how it compares names.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

pub const READ: u8 = 1 << 0;
pub const WRITE: u8 = 1 << 1;
pub const LOCKED: u8 = 1 << 3;
pub const PUBLIC_READ: u8 = 1 << 4;
pub const PUBLIC_WRITE: u8 = 1 << 5;

/// A file or a directory, as its catalogue shows it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// The RISC OS name: each `char` stands for the byte of the same value.
    pub name: String,
    pub is_directory: bool,
    pub load: u32,
    pub exec: u32,
    pub length: u32,
    /// As OS_File has them: bit 0 read, 1 write, 3 locked, 4 public read, 5 public write.
    pub attributes: u8,
}

impl Entry {
    /// None for a directory, or a file with real addresses.
    pub fn file_type(&self) -> Option<u16> {
        (!self.is_directory && self.is_stamped()).then_some((self.load >> 8 & 0xFFF) as u16)
    }

    /// Centiseconds since 1900.
    pub fn date(&self) -> Option<u64> {
        self.is_stamped().then_some(u64::from(self.load & 0xFF) << 32 | u64::from(self.exec))
    }

    /// Whether the two are of one type, whatever their dates, or else have the same addresses.
    pub fn is_run_like(&self, other: &Self) -> bool {
        let has_same_addresses = (self.load, self.exec) == (other.load, other.exec);
        self.file_type() == other.file_type() && (self.file_type().is_some() || has_same_addresses)
    }

    fn is_stamped(&self) -> bool {
        self.load >> 20 == 0xFFF
    }
}

/// As RISC OS 3.10 orders a directory, for the United Kingdom.
fn upper_case(c: char) -> char {
    match c {
        // Acorn's ŵ, ŷ and œ follow their capitals.
        '\u{82}' | '\u{86}' | '\u{9B}' => char::from(c as u8 - 1),
        'ÿ' => 'Y',
        'a'..='z' | 'à'..='ö' | 'ø'..='þ' => char::from(c as u8 - 0x20),
        _ => c,
    }
}

/// The same for all names that RISC OS takes to be the same.
pub fn fold(name: &str) -> String {
    name.chars().map(upper_case).collect()
}

/// As [`fold`], for each name of a path.
pub fn fold_path(path: &[String]) -> Vec<String> {
    path.iter().map(|name| fold(name)).collect()
}

/// The order of a catalogue.
pub fn compare(a: &str, b: &str) -> Ordering {
    // Directories are searched with this, and most names are ASCII, whose bytes need no decoding.
    for (left, right) in a.bytes().zip(b.bytes()) {
        if !left.is_ascii() || !right.is_ascii() {
            return a.chars().map(upper_case).cmp(b.chars().map(upper_case));
        }
        let order = left.to_ascii_uppercase().cmp(&right.to_ascii_uppercase());
        if order.is_ne() {
            return order;
        }
    }
    a.len().cmp(&b.len())
}

/// Attributes as `*Cat` shows them: `LWR/r`.
pub fn access_text(attributes: u8) -> String {
    let letters = [(LOCKED, 'L'), (WRITE, 'W'), (READ, 'R'), (0, '/'), (PUBLIC_WRITE, 'w'), (PUBLIC_READ, 'r')];
    letters.iter().filter(|(bit, _)| attributes & bit == *bit).map(|(_, letter)| letter).collect()
}

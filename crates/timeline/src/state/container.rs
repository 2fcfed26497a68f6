//! How states and recordings lie in a file.
//!
//! A file starts with a magic string and its format's number. A *block* is the length of its contents, the SHA-256 of
//! what follows, and then the contents: CBOR, compressed as one LZ4 block. Numbers are little-endian words.
//!
//! In format 1, one block takes the rest of the file. In format 2 there are many, each after its own length, so that a
//! file can be added to, and is still of use if its writer never finishes.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::error::{Error, Result};

pub(crate) const MAGIC: &[u8; 16] = b"Syracuse state\n\x1A";
/// LZ4 cannot expand its input by more than this.
const MOST_EXPANSION: usize = 255;

#[derive(Clone, Copy)]
pub(crate) enum Layout {
    OneBlock = 1,
    ManyBlocks = 2,
}

pub(crate) fn cut_short() -> Error {
    Error::Damaged("it is cut short")
}

fn take_word(bytes: &[u8]) -> Option<(u32, &[u8])> {
    let (word, rest) = bytes.split_first_chunk()?;
    Some((u32::from_le_bytes(*word), rest))
}

pub(crate) fn header(layout: Layout) -> Vec<u8> {
    [&MAGIC[..], &(layout as u32).to_le_bytes()].concat()
}

/// A file's layout, and what follows its header.
pub(crate) fn read_header(file: &[u8]) -> Result<(Layout, &[u8])> {
    let Some(rest) = file.strip_prefix(MAGIC) else {
        return Err(Error::NotAState);
    };
    match take_word(rest).ok_or_else(cut_short)? {
        (0, _) => Err(Error::Damaged("its header is wrong")),
        (1, body) => Ok((Layout::OneBlock, body)),
        (2, body) => Ok((Layout::ManyBlocks, body)),
        (format, _) => Err(Error::NewerFormat(format)),
    }
}

pub(crate) fn pack(value: &impl Serialize) -> Vec<u8> {
    let mut contents = Vec::new();
    ciborium::into_writer(value, &mut contents).expect("plain data encodes into memory");
    let packed = lz4_flex::compress(&contents);
    let length = contents.len() as u32;
    [&length.to_le_bytes()[..], &Sha256::digest(&packed), &packed].concat()
}

pub(crate) fn unpack<T: DeserializeOwned>(block: &[u8]) -> Result<T> {
    let (length, rest) = take_word(block).ok_or_else(cut_short)?;
    let length = length as usize;
    let (checksum, packed) = rest.split_first_chunk::<32>().ok_or_else(cut_short)?;
    if Sha256::digest(packed)[..] != checksum[..] {
        return Err(Error::Damaged("it is cut short or altered"));
    }
    if length > packed.len().saturating_mul(MOST_EXPANSION) {
        return Err(Error::Damaged("its header is wrong"));
    }
    let contents = lz4_flex::decompress(packed, length).ok().filter(|contents| contents.len() == length);
    let contents = contents.ok_or(Error::Damaged("it does not unpack"))?;
    ciborium::from_reader(&contents[..]).map_err(|_| Error::Damaged("its contents make no sense"))
}

/// Adds one of many blocks to `file`.
pub(crate) fn append_block(file: &mut Vec<u8>, value: &impl Serialize) {
    let block = pack(value);
    file.extend((block.len() as u32).to_le_bytes());
    file.extend(block);
}

/// The whole blocks of a body that has many. One that its writer did not finish is left out.
pub(crate) fn blocks(mut body: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (length, rest) = take_word(body)?;
        let (block, rest) = rest.split_at_checked(length as usize)?;
        body = rest;
        Some(block)
    })
}

/// In lower-case hexadecimal, which is how a state names ROMs and discs.
pub fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

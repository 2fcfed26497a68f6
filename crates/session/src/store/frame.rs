//! A value in a file, with what it takes to know that all of it is there.
//!
//! A frame is the length of its body (a little-endian word), the body's XXH3-128, and the body: CBOR as one LZ4 block,
//! after the length that it unpacks to (another word).

use std::io::{self, Read, Seek};

use serde::Serialize;
use serde::de::DeserializeOwned;
use twox_hash::XxHash3_128;

/// LZ4 cannot expand its input by more than this.
pub(crate) const MOST_EXPANSION: usize = 255;

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut plain = Vec::new();
    ciborium::into_writer(value, &mut plain).expect("plain data can be written to memory");
    let body = lz4_flex::compress_prepend_size(&plain);
    let length = body.len() as u32;
    [&length.to_le_bytes()[..], &XxHash3_128::oneshot(&body).to_le_bytes(), &body].concat()
}

fn damaged() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "it is damaged")
}

fn read_head(source: &mut impl Read) -> io::Result<(u32, u128)> {
    let (mut length, mut checksum) = ([0; 4], [0; 16]);
    source.read_exact(&mut length)?;
    source.read_exact(&mut checksum)?;
    Ok((u32::from_le_bytes(length), u128::from_le_bytes(checksum)))
}

/// Reads the next frame, unless it would unpack to more than `limit` bytes.
pub(crate) fn read<T: DeserializeOwned>(source: &mut impl Read, limit: usize) -> io::Result<T> {
    let (length, checksum) = read_head(source)?;
    let mut body = Vec::new();
    source.take(length.into()).read_to_end(&mut body)?;
    if XxHash3_128::oneshot(&body) != checksum {
        return Err(damaged());
    }
    let (size, packed) = lz4_flex::block::uncompressed_size(&body).map_err(|_| damaged())?;
    if size > limit || size > packed.len().saturating_mul(MOST_EXPANSION) {
        return Err(damaged());
    }
    let plain = lz4_flex::decompress(packed, size).map_err(|_| damaged())?;
    ciborium::from_reader(&plain[..]).map_err(|_| damaged())
}

/// Passes over the next frame unread.
pub(crate) fn skip(source: &mut (impl Read + Seek)) -> io::Result<()> {
    let (length, _) = read_head(source)?;
    source.seek_relative(length.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_changed_or_missing_byte_is_noticed() {
        let value = vec!["one".to_owned(), "two".repeat(50)];
        let bytes = encode(&value);
        assert_eq!(read::<Vec<String>>(&mut &bytes[..], 1000).unwrap(), value);
        assert!(read::<Vec<String>>(&mut &bytes[..], 100).is_err());
        for index in 4..bytes.len() {
            let mut changed = bytes.clone();
            changed[index] ^= 1;
            assert!(read::<Vec<String>>(&mut &changed[..], 1000).is_err());
            assert!(read::<Vec<String>>(&mut &bytes[..index], 1000).is_err());
        }
    }
}

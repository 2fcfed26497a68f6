//! Files from the archives that can be read only from the start, which are therefore unpacked once and held.

use std::io::{self, Read, Write};

use crate::archive::usage::file_too_large;
use crate::archive::{Packed, Usage};
use crate::{Error, limits};

const PIECE_SIZE: u64 = 64 << 10;

/// Most of a hard disc image is one byte over and over, which need not be kept.
enum Piece {
    Run { byte: u8, length: u64 },
    Bytes(Vec<u8>),
}

#[derive(Default)]
pub(super) struct HeldFile {
    pieces: Vec<Piece>,
    checksum: crc32fast::Hasher,
}

/// Why a file could not be held.
pub(super) enum Failure {
    Reading(io::Error),
    Refused(Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Reading(error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Refused(error)
    }
}

/// Refuses a file that could be neither a file nor a hard disc, before time is spent on it.
pub(super) fn check_length(length: u64) -> Result<(), Error> {
    if length > limits::PACKED_HARD_DISC_BYTES { Err(file_too_large()) } else { Ok(()) }
}

impl HeldFile {
    /// Reads `length` more bytes of the file.
    pub fn append(&mut self, from: &mut dyn Read, mut length: u64, usage: &mut Usage) -> Result<(), Failure> {
        let mut buffer = vec![0; length.min(PIECE_SIZE) as usize];
        while length > 0 {
            let bytes = &mut buffer[..length.min(PIECE_SIZE) as usize];
            from.read_exact(bytes)?;
            length -= bytes.len() as u64;
            usage.streamed_bytes += bytes.len() as u64;
            self.checksum.update(bytes);
            if bytes[1..] == bytes[..bytes.len() - 1] {
                usage.hold(size_of::<Piece>())?;
                self.pieces.push(Piece::Run { byte: bytes[0], length: bytes.len() as u64 });
            } else {
                usage.hold(size_of::<Piece>() + bytes.len())?;
                self.pieces.push(Piece::Bytes(bytes.to_vec()));
            }
        }
        Ok(())
    }

    pub fn checksum(&self) -> u32 {
        self.checksum.clone().finalize()
    }
}

impl Packed for HeldFile {
    fn unpack_to(&self, out: &mut dyn Write, mut limit: u64) -> Result<(), Error> {
        for piece in &self.pieces {
            if limit == 0 {
                break;
            }
            let bytes = match piece {
                Piece::Run { byte, length } => &vec![*byte; *length as usize],
                Piece::Bytes(bytes) => bytes,
            };
            let count = limit.min(bytes.len() as u64);
            out.write_all(&bytes[..count as usize])?;
            limit -= count;
        }
        Ok(())
    }
}

/// A file that is listed and could not be unpacked.
pub(super) struct LostFile(pub Error);

impl Packed for LostFile {
    fn unpack_to(&self, _: &mut dyn Write, _: u64) -> Result<(), Error> {
        Err(self.0.clone())
    }
}

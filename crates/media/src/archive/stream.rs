//! Compressors that wrap one file, and do not say truly how long it is.

use std::io::{self, BufRead, Read, Write};

use bzip2::bufread::{BzDecoder, MultiBzDecoder};
use flate2::bufread::{GzDecoder, MultiGzDecoder};
use lzma_rust2::XzReader;
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

use super::lzw::{Dialect, Lzw};
use crate::bytes::word;
use crate::{Error, limits};

/// A file may be several streams end to end, as a parallel compressor makes it.
const MAX_PARTS: usize = 20_000;
/// In the third byte of a `.Z` file.
const COMPRESS_WIDTH: u8 = 0x1F;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stream {
    Gzip,
    Bzip2,
    Xz,
    Zstandard,
    /// Unix's `compress`.
    Compress,
}

impl Stream {
    pub fn of(head: &[u8]) -> Option<Stream> {
        match past_notes(head) {
            [0x1F, 0x8B, 8, ..] => Some(Stream::Gzip),
            [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', b'&', b'S', b'Y', ..] => Some(Stream::Bzip2),
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Some(Stream::Xz),
            [0x28, 0xB5, 0x2F, 0xFD, ..] => Some(Stream::Zstandard),
            [0x1F, 0x9D, 0x89..=0x90, ..] => Some(Stream::Compress),
            _ => None,
        }
    }

    /// What a message calls it, and the extension that it adds to a name.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Stream::Gzip => ("gzip file", "gz"),
            Stream::Bzip2 => ("bzip2 file", "bz2"),
            Stream::Xz => ("xz file", "xz"),
            Stream::Zstandard => ("Zstandard file", "zst"),
            Stream::Compress => ("compressed file", "Z"),
        }
    }

    /// The name of the file inside.
    pub fn inner_name(self, name: &str) -> &str {
        let split = name.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case(self.names().1));
        split.map_or(name, |(stem, _)| stem)
    }

    /// How much its decoder usually unpacks before it gives the first byte.
    pub fn look_ahead(self) -> u64 {
        match self {
            Stream::Bzip2 => 1 << 20,
            Stream::Zstandard => 8 << 20,
            Stream::Gzip | Stream::Xz | Stream::Compress => 0,
        }
    }

    /// Padding after the last stream is ignored.
    pub fn reader(self, packed: &[u8]) -> impl Read {
        Parts { stream: self, rest: packed, decoder: None, count: 0 }
    }

    /// Unpacks a file that is not in memory, though not all that [`reader`](Self::reader) can.
    pub fn skim<'a>(self, packed: impl BufRead + 'a) -> Option<Box<dyn Read + 'a>> {
        Some(match self {
            Stream::Gzip => Box::new(MultiGzDecoder::new(packed)),
            Stream::Bzip2 => Box::new(MultiBzDecoder::new(packed)),
            Stream::Xz => Box::new(XzReader::new_mem_limit(packed, true, (limits::DICTIONARY_BYTES >> 10) as u32)),
            Stream::Zstandard => Box::new(StreamingDecoder::new(packed).ok()?),
            Stream::Compress => return None,
        })
    }

    /// Writes out up to `limit` bytes, and says how many there were.
    pub fn unpack_to(self, packed: &[u8], out: &mut dyn Write, limit: u64) -> Result<u64, Error> {
        super::member::copy(&mut self.reader(packed), out, limit).map_err(|error| match error.kind() {
            io::ErrorKind::OutOfMemory => super::usage::dictionary_too_large(),
            _ => Error::cut_short(self.names().0),
        })
    }

    fn decoder<'a>(self, packed: &'a [u8]) -> io::Result<Box<dyn Decoder<'a> + 'a>> {
        Ok(match self {
            Stream::Gzip => Box::new(GzDecoder::new(packed)),
            Stream::Bzip2 => Box::new(BzDecoder::new(packed)),
            Stream::Xz => Box::new(XzReader::new_mem_limit(packed, false, (limits::DICTIONARY_BYTES >> 10) as u32)),
            Stream::Zstandard => Box::new(StreamingDecoder::new(packed).map_err(io::Error::other)?),
            Stream::Compress => Box::new(Lzw::new(&packed[3..], Dialect::Unix, packed[2] & COMPRESS_WIDTH)?),
        })
    }
}

/// Skips Zstandard's skippable frames, one of which `pzstd` puts before each stream.
fn past_notes(mut bytes: &[u8]) -> &[u8] {
    while let [0x50..=0x5F, 0x2A, 0x4D, 0x18, _, _, _, _, rest @ ..] = bytes {
        bytes = rest.get(word(bytes, 4) as usize..).unwrap_or_default();
    }
    bytes
}

/// Of one stream.
trait Decoder<'a>: Read {
    /// What follows the stream, once it has all been read.
    fn finish(self: Box<Self>) -> io::Result<&'a [u8]>;
}

impl<'a> Decoder<'a> for GzDecoder<&'a [u8]> {
    fn finish(self: Box<Self>) -> io::Result<&'a [u8]> {
        Ok(self.into_inner())
    }
}

impl<'a> Decoder<'a> for BzDecoder<&'a [u8]> {
    fn finish(self: Box<Self>) -> io::Result<&'a [u8]> {
        Ok(self.into_inner())
    }
}

impl<'a> Decoder<'a> for XzReader<&'a [u8]> {
    fn finish(self: Box<Self>) -> io::Result<&'a [u8]> {
        // Zeros may lie between streams.
        let rest = self.into_inner();
        Ok(&rest[rest.iter().take_while(|&&byte| byte == 0).count()..])
    }
}

impl<'a> Decoder<'a> for StreamingDecoder<&'a [u8], FrameDecoder> {
    fn finish(self: Box<Self>) -> io::Result<&'a [u8]> {
        // This decoder leaves the check to its user.
        let (rest, frame) = self.into_parts();
        match frame.get_checksum_from_data() {
            Some(stated) if Some(stated) != frame.get_calculated_checksum() => Err(io::ErrorKind::InvalidData.into()),
            _ => Ok(rest),
        }
    }
}

impl<'a> Decoder<'a> for Lzw<'a> {
    fn finish(self: Box<Self>) -> io::Result<&'a [u8]> {
        Ok(&[])
    }
}

struct Parts<'a> {
    stream: Stream,
    /// What is left to read while there is no decoder.
    rest: &'a [u8],
    decoder: Option<Box<dyn Decoder<'a> + 'a>>,
    count: usize,
}

impl Read for Parts<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !buffer.is_empty() {
            let Some(mut decoder) = self.decoder.take() else {
                let packed = past_notes(std::mem::take(&mut self.rest));
                if Stream::of(packed) != Some(self.stream) {
                    break;
                } else if self.count == MAX_PARTS {
                    return Err(io::ErrorKind::InvalidData.into());
                }
                self.count += 1;
                self.decoder = Some(self.stream.decoder(packed)?);
                continue;
            };
            let count = decoder.read(buffer)?;
            if count > 0 {
                self.decoder = Some(decoder);
                return Ok(count);
            }
            self.rest = decoder.finish()?;
        }
        Ok(0)
    }
}

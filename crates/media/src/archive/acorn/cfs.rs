//! Files of Computer Concepts' Compression (CFS): one file's length and addresses, and then blocks.
//!
//! A block starts on a word boundary, with a byte for its kind and three for its size.

use std::io::{self, Read, Write};
use std::sync::Arc;

use crate::Error;
use crate::archive::lzw::{Dialect, Lzw};
use crate::archive::member::copy;
use crate::archive::{ArchiveBytes, Member, Packed, Usage};
use crate::bytes::{number, word};

const HEADER_SIZE: usize = 16;
const MARK: u32 = 0x303;
const CODE_BITS: u8 = 12;

const END: u8 = 0;
/// Its size is in codes.
const COMPRESSED: u8 = 1;
const STORED: u8 = 2;
/// It has no data.
const ZEROS: u8 = 4;

pub(crate) fn is_cfs(head: &[u8]) -> bool {
    let starts_well = match head.get(HEADER_SIZE) {
        Some(&(COMPRESSED | STORED | ZEROS)) => word(head, 0) > 0,
        Some(&END) | None => word(head, 0) == 0 && (HEADER_SIZE..=HEADER_SIZE + 4).contains(&head.len()),
        Some(_) => false,
    };
    starts_well && word(head, 4) == MARK
}

pub(crate) fn members(host_name: &str, source: ArchiveBytes, usage: &mut Usage) -> Result<Vec<Member>, Error> {
    let [length, load, exec] = [0, 8, 12].map(|at| word(source.as_ref(), at));
    let data = Arc::new(CfsData { source, length: length.into() });
    super::lone_file(host_name, (load, exec), length, data, usage)
}

struct CfsData {
    source: ArchiveBytes,
    length: u64,
}

impl Packed for CfsData {
    fn unpack_to(&self, out: &mut dyn Write, limit: u64) -> Result<(), Error> {
        let blocks = &self.source.as_ref()[HEADER_SIZE..];
        unpack_blocks(blocks, out, limit.min(self.length)).map_err(|_| Error::cut_short("CFS file"))
    }
}

fn unpack_blocks(mut rest: &[u8], out: &mut dyn Write, mut wanted: u64) -> io::Result<()> {
    while wanted > 0 {
        let (header, data) = rest.split_at_checked(4).ok_or(io::ErrorKind::UnexpectedEof)?;
        let size = number(header, 1, 3) as usize;
        let (count, used) = match header[0] {
            COMPRESSED => {
                let mut reader = Lzw::new(data, Dialect::Cfs { codes: size }, CODE_BITS)?;
                (copy(&mut reader, out, wanted)?, reader.bytes_used())
            }
            STORED => (copy(&mut data.take(size as u64), out, wanted)?, size),
            ZEROS => (copy(&mut io::repeat(0).take(size as u64), out, wanted)?, 0),
            _ => return Err(io::ErrorKind::InvalidData.into()),
        };
        if count == 0 {
            return Err(io::ErrorKind::InvalidData.into());
        }
        wanted -= count;
        rest = data.get(used.next_multiple_of(4)..).unwrap_or_default();
    }
    Ok(())
}

//! Acorn's Squash: one file's length and addresses, and then what Unix's `compress` would make of it.

use std::io::Write;
use std::sync::Arc;

use crate::Error;
use crate::archive::stream::Stream;
use crate::archive::{ArchiveBytes, Member, Packed, Usage};
use crate::bytes::word;

const HEADER_SIZE: usize = 20;

pub(crate) fn is_squash(head: &[u8]) -> bool {
    let Some((header, packed)) = head.split_at_checked(HEADER_SIZE) else { return false };
    header.starts_with(b"SQSH") && (word(header, 4) == 0 || Stream::of(packed) == Some(Stream::Compress))
}

pub(crate) fn members(host_name: &str, source: ArchiveBytes, usage: &mut Usage) -> Result<Vec<Member>, Error> {
    let [length, load, exec] = [4, 8, 12].map(|at| word(source.as_ref(), at));
    let data = Arc::new(SquashData { source, length: length.into() });
    super::lone_file(host_name, (load, exec), length, data, usage)
}

struct SquashData {
    source: ArchiveBytes,
    length: u64,
}

impl Packed for SquashData {
    fn unpack_to(&self, out: &mut dyn Write, limit: u64) -> Result<(), Error> {
        // Nothing marks the end, so padding would unpack too.
        let wanted = limit.min(self.length);
        match Stream::Compress.unpack_to(&self.source.as_ref()[HEADER_SIZE..], out, wanted) {
            Ok(count) if count == wanted => Ok(()),
            _ => Err(Error::cut_short("Squash file")),
        }
    }
}

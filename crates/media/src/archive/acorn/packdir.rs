//! John Kortink's PackDir: a directory and all that is in it, each file's data after its entry. Nothing has a checksum.

use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use crate::Error;
use crate::archive::lzw::{Dialect, Lzw};
use crate::archive::member::copy_exactly;
use crate::archive::{ArchiveBytes, Member, Packed, Usage};
use crate::bytes::word;
use crate::volume::Entry;

const HEADER_SIZE: usize = 9;
/// The header says how much wider than this the widest code is.
const LEAST_CODE_BITS: u8 = 12;
const FILE: u32 = 0;
const DIRECTORY: u32 = 1;
/// In place of the packed length.
const STORED: u32 = u32::MAX;
const LONGEST_PATH: usize = 1024;

pub(crate) fn is_packdir(head: &[u8]) -> bool {
    matches!(head, [b'P', b'A', b'C', b'K', 0, 0..=4, 0, 0, 0, b'!'..=0xFF, ..])
}

pub(crate) fn members(source: ArchiveBytes, usage: &mut Usage) -> Result<Vec<Member>, Error> {
    let mut reader = PackDirReader { source: &source, at: HEADER_SIZE, usage, members: Vec::new() };
    // The first entry has no field for its kind, and is named by the whole path that it was packed from.
    let name = reader.name()?.rsplit(|byte| b".:".contains(byte)).next().unwrap_or_default();
    let (entry, count) = reader.details()?;
    let is_nameless = matches!(name, b"" | b"$" | b"@" | b"^" | b"&" | b"%" | b"\\");
    if is_nameless {
        reader.objects(&[], count)?;
    } else {
        reader.directory(vec![super::acorn_name(name)], entry, count)?;
    }
    Ok(reader.members)
}

fn damaged() -> Error {
    Error::cut_short("PackDir archive")
}

struct PackDirReader<'a> {
    source: &'a ArchiveBytes,
    at: usize,
    usage: &'a mut Usage,
    members: Vec<Member>,
}

impl<'a> PackDirReader<'a> {
    fn take(&mut self, length: usize) -> Result<Range<usize>, Error> {
        let start = self.at;
        self.at = start.checked_add(length).filter(|&end| end <= self.source.as_ref().len()).ok_or_else(damaged)?;
        Ok(start..self.at)
    }

    fn word(&mut self) -> Result<u32, Error> {
        Ok(word(self.source.as_ref(), self.take(4)?.start))
    }

    fn name(&mut self) -> Result<&'a [u8], Error> {
        let rest = &self.source.as_ref()[self.at..];
        let length = rest.iter().take(LONGEST_PATH).position(|&byte| byte == 0).ok_or_else(damaged)?;
        self.at += length + 1;
        Ok(&rest[..length])
    }

    /// With a file's length, or the number of objects in a directory.
    fn details(&mut self) -> Result<(Entry, u32), Error> {
        let [load, exec, size, attributes] = [self.word()?, self.word()?, self.word()?, self.word()?];
        Ok((Entry { load, exec, attributes: attributes as u8, ..Entry::default() }, size))
    }

    fn objects(&mut self, parent: &[String], count: u32) -> Result<(), Error> {
        for _ in 0..count {
            let path = [parent, &[super::acorn_name(self.name()?)]].concat();
            let (entry, size) = self.details()?;
            match self.word()? {
                FILE => self.file(path, entry, size)?,
                DIRECTORY => self.directory(path, entry, size)?,
                _ => return Err(damaged()),
            }
        }
        Ok(())
    }

    fn directory(&mut self, path: Vec<String>, entry: Entry, count: u32) -> Result<(), Error> {
        self.usage.count(&path, 0)?;
        let entry = Entry { is_directory: true, ..entry };
        self.members.push(Member::directory(path.clone(), entry));
        self.objects(&path, count)
    }

    fn file(&mut self, path: Vec<String>, entry: Entry, length: u32) -> Result<(), Error> {
        let packed_length = self.word()?;
        let is_stored = packed_length == STORED;
        let range = self.take(if is_stored { length } else { packed_length } as usize)?;
        self.usage.count(&path, length.into())?;
        // With no checksum to compare, two files of one name are taken to differ.
        let checksum = range.start as u32;
        let code_bits = (!is_stored).then(|| LEAST_CODE_BITS + self.source.as_ref()[5]);
        let data = PackDirData { source: self.source.clone(), range, code_bits, length: length.into() };
        self.members.push(Member::file(path, entry, length.into(), checksum, Arc::new(data)));
        Ok(())
    }
}

struct PackDirData {
    source: ArchiveBytes,
    range: Range<usize>,
    /// None if it is stored.
    code_bits: Option<u8>,
    length: u64,
}

impl Packed for PackDirData {
    fn unpack_to(&self, out: &mut dyn Write, limit: u64) -> Result<(), Error> {
        let mut packed = &self.source.as_ref()[self.range.clone()];
        let copied = match self.code_bits {
            Some(bits) => Lzw::new(packed, Dialect::Zoo, bits)
                .and_then(|mut reader| copy_exactly(&mut reader, out, self.length, limit)),
            None => copy_exactly(&mut packed, out, self.length, limit),
        };
        copied.map_err(|_| damaged())
    }
}

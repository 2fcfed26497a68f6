//! Spark archives: DOS's ARC format, with RISC OS's addresses in each header and directories as archives within.

use std::ops::Range;
use std::sync::Arc;

use super::methods::{self, Compressed};
use crate::archive::{ArchiveBytes, Member, Usage};
use crate::bytes::{number, word};
use crate::volume::{Entry, READ, WRITE};
use crate::{Error, file_type, names, text};

const MARKER: u8 = 0x1A;
/// Set in the method when the header has addresses and attributes.
const HAS_ADDRESSES: u8 = 0x80;
const END: u8 = 0;
const NAME: Range<usize> = 2..15;

pub(crate) fn is_spark(head: &[u8]) -> bool {
    let has_name = head.get(NAME).is_some_and(|name| name[0] > b' ' && name.iter().any(|&byte| byte < b' '));
    has_name && head[0] == MARKER && matches!(head[1] & !HAS_ADDRESSES, 1..=9 | methods::COMPRESSED)
}

pub(crate) fn members(source: ArchiveBytes, password: Option<&str>, usage: &mut Usage) -> Result<Vec<Member>, Error> {
    let mut reader = SparkReader { source: &source, password: password.map(Arc::from), usage, members: Vec::new() };
    reader.directory(0..source.as_ref().len(), &[])?;
    Ok(reader.members)
}

struct SparkReader<'a> {
    source: &'a ArchiveBytes,
    password: Option<Arc<str>>,
    usage: &'a mut Usage,
    members: Vec<Member>,
}

/// One member's place in the archive.
struct Header {
    start: usize,
    method: u8,
    /// These two are within the header.
    length_at: usize,
    addresses_at: Option<usize>,
    data: Range<usize>,
}

/// Takes the first member from `rest`, unless the directory ends there.
fn next_header(bytes: &[u8], rest: &mut Range<usize>) -> Result<Option<Header>, Error> {
    let (start, header) = (rest.start, &bytes[rest.clone()]);
    let (method, has_addresses) = match header {
        [] => return Ok(None),
        [MARKER, method, ..] if method & !HAS_ADDRESSES == END => return Ok(None),
        [MARKER, method, ..] => (method & !HAS_ADDRESSES, method & HAS_ADDRESSES != 0),
        _ => return Err(Error::cut_short("Spark archive")),
    };
    // The oldest kind of header has only one length.
    let (length_at, addresses_at) = if method == methods::STORED_OLD { (15, 25) } else { (25, 29) };
    let data_start = start + addresses_at + if has_addresses { 12 } else { 0 };
    let end = data_start.checked_add(word(header, 15) as usize).filter(|&end| end <= rest.end);
    rest.start = end.ok_or_else(|| Error::cut_short("Spark archive"))?;
    let addresses_at = has_addresses.then_some(addresses_at);
    Ok(Some(Header { start, method, length_at, addresses_at, data: data_start..rest.start }))
}

/// A stored file of an archive's type may only start like one.
fn is_directory(bytes: &[u8], mut rest: Range<usize>) -> bool {
    std::iter::from_fn(|| next_header(bytes, &mut rest).transpose()).all(|header| header.is_ok())
}

impl SparkReader<'_> {
    fn directory(&mut self, mut rest: Range<usize>, parent: &[String]) -> Result<(), Error> {
        let bytes = self.source.as_ref();
        while let Some(Header { start, method, length_at, addresses_at, data: range }) = next_header(bytes, &mut rest)?
        {
            let header = &bytes[start..range.start];
            let (name, mut entry) = describe(header, addresses_at);
            let path = [parent, &[name]].concat();
            entry.is_directory = entry.file_type() == Some(file_type::ARCHIVE)
                && method == methods::STORED
                && is_directory(bytes, range.clone());
            let length = if entry.is_directory { 0 } else { word(header, length_at) };
            self.usage.count(&path, length.into())?;
            if entry.is_directory {
                self.members.push(Member::directory(path.clone(), entry));
                self.directory(range, &path)?;
                continue;
            }
            let crc = number(header, 23, 2) as u16;
            let (source, password) = (self.source.clone(), self.password.clone());
            let data = Compressed { source, range, method, code_bits: None, length, crc: Some(crc), password };
            let checksum = crc.into();
            self.members.push(Member::file(path, entry, length.into(), checksum, Arc::new(data)));
        }
        Ok(())
    }
}

fn describe(header: &[u8], addresses_at: Option<usize>) -> (String, Entry) {
    let (name, (load, exec), attributes) = match addresses_at {
        Some(at) => (super::acorn_name(&header[NAME]), (word(header, at), word(header, at + 4)), header[at + 8]),
        None => {
            let (name, suffix) = names::from_host(&text::field(&header[NAME]));
            let date = file_type::date_from_dos(number(header, 19, 2) as u16, number(header, 21, 2) as u16);
            (name, suffix.unwrap_or(names::Suffix::Type(file_type::TEXT)).addresses(date), READ | WRITE)
        }
    };
    (name, Entry { load, exec, attributes, ..Entry::default() })
}

//! ArcFS archives: a table of entries, in which an end mark closes each directory, and then the data.

use std::sync::Arc;

use super::methods::Compressed;
use crate::Error;
use crate::archive::{ArchiveBytes, Member, Usage};
use crate::bytes::{slice, word};
use crate::volume::Entry;

const HEADER_SIZE: usize = 96;
const ENTRY_SIZE: usize = 36;
const END_OF_DIRECTORY: u8 = 0;
const DELETED: u8 = 1;
/// In the word that otherwise holds the data's offset.
const IS_DIRECTORY: u32 = 1 << 31;

pub(crate) fn is_arcfs(head: &[u8]) -> bool {
    head.starts_with(b"Archive\0")
}

pub(crate) fn members(source: ArchiveBytes, password: Option<&str>, usage: &mut Usage) -> Result<Vec<Member>, Error> {
    let (bytes, password) = (source.as_ref(), password.map(Arc::from));
    let cut_short = || Error::cut_short("ArcFS archive");
    let table = slice(bytes, HEADER_SIZE, word(bytes, 8) as usize).ok_or_else(cut_short)?;
    let (mut members, mut directory) = (Vec::new(), Vec::new());
    for raw in table.chunks_exact(ENTRY_SIZE).filter(|raw| raw[0] != DELETED) {
        if raw[0] == END_OF_DIRECTORY {
            match directory.pop() {
                Some(_) => continue,
                None => break,
            }
        }
        let [length, load, exec, details, packed_length, place] = [12, 16, 20, 24, 28, 32].map(|at| word(raw, at));
        let [attributes, code_bits, ..] = details.to_le_bytes();
        let entry = Entry { is_directory: place & IS_DIRECTORY != 0, load, exec, attributes, ..Entry::default() };
        let path = [&directory[..], &[super::acorn_name(&raw[1..12])]].concat();
        usage.count(&path, if entry.is_directory { 0 } else { length.into() })?;
        if entry.is_directory {
            directory.clone_from(&path);
            members.push(Member::directory(path, entry));
            continue;
        }
        let start = (word(bytes, 12) as usize).saturating_add(place as usize);
        let range = start..start + slice(bytes, start, packed_length as usize).ok_or_else(cut_short)?.len();
        let data = Compressed {
            source: source.clone(),
            range,
            method: raw[0] & 0x7F,
            code_bits: Some(code_bits),
            length,
            // ArcFS can be told not to work checksums out.
            crc: Some((details >> 16) as u16).filter(|&crc| crc != 0),
            password: password.clone(),
        };
        let checksum = data.crc.map_or(place, u32::from);
        members.push(Member::file(path, entry, length.into(), checksum, Arc::new(data)));
    }
    Ok(members)
}

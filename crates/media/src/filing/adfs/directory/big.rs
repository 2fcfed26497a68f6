//! Big directories: a header, entries, a heap of names, and at the far end a spare copy of each address and a tail.
//!
//! The layout is the one that Linux's `fs/adfs/dir_fplus.c` reads, and that real E+ and F+ discs show.

use super::{
    Directory, DirectoryKind, IS_DIRECTORY, Object, Reader, broken, check_byte, next_sequence, words_then_bytes,
};
use crate::bytes::{set_field, set_number, slice, word};
use crate::text;
use crate::volume::{Entry, VolumeError};

/// A version of zero, and then the mark.
const START_MARK: &[u8] = b"\0\0\0SBPr";
const END_MARK: &[u8] = b"oven";

// The header's words, which the directory's own name follows.
const OWN_NAME_LENGTH: usize = 8;
const SIZE: usize = 12;
const COUNT: usize = 16;
const HEAP_SIZE: usize = 20;
const PARENT: usize = 24;
const HEADER_SIZE: usize = 28;

const ENTRY_SIZE: usize = 28;
const SPARE_ADDRESS_SIZE: usize = 4;
const TAIL_SIZE: usize = 8;
const LONGEST_NAME: usize = 255;
/// A directory grows by this much at a time.
const STEP: usize = 0x800;
const LARGEST: usize = 4 << 20;

/// A name ends with a carriage return, and is padded to a word.
fn padded(length: usize) -> usize {
    (length + 1).next_multiple_of(4)
}

fn stored_length(name: &str) -> usize {
    padded(name.chars().count())
}

fn set_name(bytes: &mut [u8], name: &str) {
    let length = name.chars().count();
    set_field(&mut bytes[..=length], name, b'\r');
}

fn check(used: &[u8], tail: &[u8]) -> u8 {
    check_byte(words_then_bytes(used).chain(words_then_bytes(&tail[..TAIL_SIZE - 1])))
}

fn parse_object(bytes: &[u8], heap: &[u8]) -> Option<Object> {
    let (bits, name_length) = (bytes[16], word(bytes, 20) as usize);
    let name = slice(heap, word(bytes, 24) as usize, name_length).filter(|name| name.len() <= LONGEST_NAME)?;
    let entry = Entry {
        name: text::field(name),
        is_directory: bits & IS_DIRECTORY != 0,
        load: word(bytes, 0),
        exec: word(bytes, 4),
        length: word(bytes, 8),
        attributes: DirectoryKind::Big.attributes_in(bits),
    };
    Some(Object::new(entry, word(bytes, 12)))
}

/// Only what is in use is read, so the cost follows the number of entries whatever size is claimed.
pub(super) fn read(address: u32, read: Reader) -> Result<Directory, VolumeError> {
    let header = read(0, HEADER_SIZE as u32)?;
    let [name_length, size, count, heap_size] =
        [OWN_NAME_LENGTH, SIZE, COUNT, HEAP_SIZE].map(|offset| word(&header, offset) as usize);
    let is_plausible = header[1..].starts_with(START_MARK)
        && size <= LARGEST
        && size.is_multiple_of(STEP)
        && name_length <= LONGEST_NAME
        && count <= size / ENTRY_SIZE
        && heap_size <= count * padded(LONGEST_NAME) + STEP;
    if !is_plausible {
        return Err(broken());
    }
    let entries_start = HEADER_SIZE + padded(name_length);
    let heap_start = entries_start + count * ENTRY_SIZE;
    if heap_start + heap_size + TAIL_SIZE > size {
        return Err(broken());
    }
    let used = read(0, (heap_start + heap_size) as u32)?;
    let tail = read((size - TAIL_SIZE) as u32, TAIL_SIZE as u32)?;
    if !tail.starts_with(END_MARK) || tail[END_MARK.len()] != header[0] {
        return Err(broken());
    }
    let entries = used[entries_start..heap_start].chunks_exact(ENTRY_SIZE);
    let objects = entries.map(|entry| parse_object(entry, &used[heap_start..])).collect::<Option<_>>();
    Ok(Directory {
        kind: DirectoryKind::Big,
        address,
        size: size as u32,
        parent: word(&header, PARENT),
        name: text::field(&used[HEADER_SIZE..][..name_length]),
        objects: objects.ok_or_else(broken)?,
        has_good_check_byte: tail[TAIL_SIZE - 1] == check(&used, &tail),
        sequence: next_sequence(DirectoryKind::Big, header[0]),
        bytes: Vec::new(),
    })
}

fn cost_of(name: &str) -> usize {
    ENTRY_SIZE + stored_length(name) + SPARE_ADDRESS_SIZE
}

fn needed(directory: &Directory) -> usize {
    let objects: usize = directory.objects.iter().map(|object| cost_of(&object.entry.name)).sum();
    HEADER_SIZE + stored_length(&directory.name) + objects + TAIL_SIZE
}

/// Nothing, while the entries may all lie in the size that a directory starts with.
pub(super) fn least_growth(others: usize) -> u64 {
    let least = cost_of("x");
    if others * least < STEP { 0 } else { least as u64 }
}

pub(super) fn size_with(directory: &Directory, names: &[&str]) -> Option<u32> {
    let added: usize = names.iter().map(|name| cost_of(name)).sum();
    let size = (needed(directory) + added).next_multiple_of(STEP);
    (size <= LARGEST).then(|| directory.size.max(size as u32))
}

pub(super) fn encode(directory: &Directory) -> Result<Vec<u8>, VolumeError> {
    let (size, count) = (directory.size as usize, directory.objects.len());
    if needed(directory) > size {
        return Err(VolumeError::DirectoryFull);
    }
    let entries_start = HEADER_SIZE + stored_length(&directory.name);
    let heap_start = entries_start + count * ENTRY_SIZE;
    let tail_start = size - TAIL_SIZE;
    let spares_start = tail_start - count * SPARE_ADDRESS_SIZE;

    let (mut bytes, mut heap_size) = (vec![0; size], 0);
    for (index, Object { entry, address, .. }) in directory.objects.iter().enumerate() {
        let (bits, name_length) = (DirectoryKind::Big.bits_for(entry).into(), entry.name.chars().count() as u32);
        let fields = [entry.load, entry.exec, entry.length, *address, bits, name_length, heap_size as u32];
        for (field, value) in fields.into_iter().enumerate() {
            set_number(&mut bytes, entries_start + index * ENTRY_SIZE + field * 4, 4, value);
        }
        set_name(&mut bytes[heap_start + heap_size..], &entry.name);
        heap_size += stored_length(&entry.name);
        set_number(&mut bytes, spares_start + index * SPARE_ADDRESS_SIZE, 4, *address);
    }

    bytes[0] = directory.sequence;
    bytes[1..=START_MARK.len()].copy_from_slice(START_MARK);
    let name_length = directory.name.chars().count();
    for (offset, value) in [(OWN_NAME_LENGTH, name_length), (SIZE, size), (COUNT, count), (HEAP_SIZE, heap_size)] {
        set_number(&mut bytes, offset, 4, value as u32);
    }
    set_number(&mut bytes, PARENT, 4, directory.parent);
    set_name(&mut bytes[HEADER_SIZE..], &directory.name);

    bytes[tail_start..][..END_MARK.len()].copy_from_slice(END_MARK);
    bytes[tail_start + END_MARK.len()] = directory.sequence;
    bytes[size - 1] = check(&bytes[..heap_start + heap_size], &bytes[tail_start..]);
    Ok(bytes)
}

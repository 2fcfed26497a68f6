//! Old and new directories: a mark, entries of one size, and a tail.

use std::ops::Range;

use super::{Directory, DirectoryKind, IS_DIRECTORY, NAME_LENGTH, Object, broken, next_sequence, words_then_bytes};
use crate::bytes::{number, set_field, set_number, word};
use crate::text;
use crate::volume::{Entry, VolumeError};

/// The count of changes, and the mark. The same five bytes come again just before the check byte.
const HEADER_SIZE: usize = 5;
const ENTRY_SIZE: usize = 26;

/// Where the fields after the entries lie.
struct Tail {
    start: usize,
    name: Range<usize>,
    parent: usize,
    title: Range<usize>,
}

fn tail(kind: DirectoryKind) -> Tail {
    match kind {
        DirectoryKind::Old => Tail { start: 0x4CB, name: 0x4CC..0x4D6, parent: 0x4D6, title: 0x4D9..0x4EC },
        _ => Tail { start: 0x7D7, name: 0x7F0..0x7FA, parent: 0x7DA, title: 0x7DD..0x7F0 },
    }
}

pub(super) fn capacity(kind: DirectoryKind) -> usize {
    (tail(kind).start - HEADER_SIZE) / ENTRY_SIZE
}

pub(super) fn blank(kind: DirectoryKind, mark: &[u8; 4], name: &str) -> Vec<u8> {
    let mut bytes = vec![0; kind.size() as usize];
    for at in [1, bytes.len() - HEADER_SIZE] {
        bytes[at..at + 4].copy_from_slice(mark);
    }
    for field in [tail(kind).name, tail(kind).title] {
        let field = &mut bytes[field][..NAME_LENGTH];
        // HForm puts no carriage return after the name of a hard disc's root.
        if name == "$" { set_field(field, name, 0) } else { set_name(field, name) }
    }
    bytes
}

/// A name that leaves room ends with a carriage return.
fn set_name(field: &mut [u8], name: &str) {
    set_field(field, name, 0);
    if let Some(end) = field.get_mut(name.chars().count()) {
        *end = b'\r';
    }
}

fn parse_object(kind: DirectoryKind, bytes: &[u8]) -> Object {
    let (name, bits, sequence) = if kind == DirectoryKind::Old {
        let name: Vec<u8> = bytes[..NAME_LENGTH].iter().map(|byte| byte & 0x7F).collect();
        (text::field(&name), (0..8).map(|bit| bytes[bit] >> 7 << bit).sum(), bytes[25])
    } else {
        (text::field(&bytes[..NAME_LENGTH]), bytes[25], 0)
    };
    let entry = Entry {
        name,
        is_directory: bits & IS_DIRECTORY != 0,
        load: word(bytes, 10),
        exec: word(bytes, 14),
        length: word(bytes, 18),
        attributes: kind.attributes_in(bits),
    };
    Object { entry, address: number(bytes, 22, 3), sequence }
}

fn encode_object(kind: DirectoryKind, object: &Object, bytes: &mut [u8]) {
    let (entry, bits) = (&object.entry, kind.bits_for(&object.entry));
    set_name(&mut bytes[..NAME_LENGTH], &entry.name);
    set_number(bytes, 10, 4, entry.load);
    set_number(bytes, 14, 4, entry.exec);
    set_number(bytes, 18, 4, entry.length);
    set_number(bytes, 22, 3, object.address);
    if kind == DirectoryKind::Old {
        (0..8).for_each(|bit| bytes[bit] |= bits >> bit << 7);
    }
    bytes[25] = if kind == DirectoryKind::Old { object.sequence } else { bits };
}

/// Covers the entries in use, and the words of a tail of this kind but for the first byte and the last word.
fn check_byte(kind: DirectoryKind, bytes: &[u8], count: usize) -> u8 {
    let tail_size = kind.size() as usize - tail(kind).start;
    let used = &bytes[..HEADER_SIZE + count * ENTRY_SIZE];
    let tail = &bytes[bytes.len() - tail_size + 1..bytes.len() - 4];
    super::check_byte(words_then_bytes(used).chain(words_then_bytes(tail)))
}

/// `bytes` is as long as a directory of this kind.
pub(super) fn parse(kind: DirectoryKind, address: u32, bytes: Vec<u8>) -> Result<Directory, VolumeError> {
    let (tail, last) = (tail(kind), bytes.len() - 1);
    let (head, foot) = (&bytes[..HEADER_SIZE], &bytes[last - HEADER_SIZE..last]);
    if !matches!(&head[1..], b"Hugo" | b"Nick") || head != foot {
        return Err(broken());
    }
    let entries = bytes[HEADER_SIZE..tail.start].chunks_exact(ENTRY_SIZE).take_while(|entry| entry[0] != 0);
    let objects: Vec<_> = entries.map(|entry| parse_object(kind, entry)).collect();
    // The 8-bit machines leave the check byte zero, and RISC OS 3.10's *Format works it out as for a new directory.
    let is_unchecked =
        kind == DirectoryKind::Old && [0, check_byte(DirectoryKind::New, &bytes, objects.len())].contains(&bytes[last]);
    Ok(Directory {
        kind,
        address,
        size: kind.size(),
        parent: number(&bytes, tail.parent, 3),
        name: text::field(&bytes[tail.name]),
        has_good_check_byte: is_unchecked || bytes[last] == check_byte(kind, &bytes, objects.len()),
        objects,
        sequence: next_sequence(kind, bytes[0]),
        bytes,
    })
}

pub(super) fn encode(directory: &Directory) -> Vec<u8> {
    let (kind, count) = (directory.kind, directory.objects.len());
    let (tail, mut bytes) = (tail(kind), directory.bytes.clone());
    bytes[HEADER_SIZE..=tail.start].fill(0);
    for (object, bytes) in directory.objects.iter().zip(bytes[HEADER_SIZE..].chunks_exact_mut(ENTRY_SIZE)) {
        encode_object(kind, object, bytes);
    }
    if kind == DirectoryKind::New {
        // RISC OS repeats as many entries as fit in the unused end of the list, after one that is empty.
        let spare = count.min(capacity(kind).saturating_sub(count + 1)) * ENTRY_SIZE;
        bytes.copy_within(HEADER_SIZE..HEADER_SIZE + spare, tail.start - spare);
    }
    if text::field(&bytes[tail.name.clone()]) != directory.name {
        set_name(&mut bytes[tail.name], &directory.name);
    }
    set_number(&mut bytes, tail.parent, 3, directory.parent);
    let last = bytes.len() - 1;
    bytes[0] = directory.sequence;
    bytes[last - HEADER_SIZE] = directory.sequence;
    bytes[last] = check_byte(kind, &bytes, count);
    bytes
}

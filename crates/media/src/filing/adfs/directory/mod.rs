//! Directories: the old kind of 47 entries (S, M, L), the new kind of 77 (D, E, F, hard discs), and RISC OS 4's big
//! kind (E+, F+), which grows.

mod big;
mod fixed;

use crate::volume::{Entry, LOCKED, PUBLIC_READ, PUBLIC_WRITE, READ, VolumeError, WRITE, compare};

/// Of an object in a directory of fixed size, and of any disc.
pub(super) const NAME_LENGTH: usize = 10;

/// The 8-bit machines' "execute only".
const EXECUTE: u8 = 1 << 2;
/// OS_File's attribute for each of the disc's bits; bit 3 marks a directory.
const OLD_ATTRIBUTES: [u8; 8] = [READ, WRITE, LOCKED, 0, EXECUTE, PUBLIC_READ, PUBLIC_WRITE, 1 << 6];
const NEW_ATTRIBUTES: [u8; 8] = [READ, WRITE, LOCKED, 0, PUBLIC_READ, PUBLIC_WRITE, 0, 0];
const IS_DIRECTORY: u8 = 1 << 3;

/// Reads a part of a directory, by its offset and length.
pub(super) type Reader<'a> = &'a mut dyn FnMut(u32, u32) -> Result<Vec<u8>, VolumeError>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DirectoryKind {
    Old,
    New,
    Big,
}

impl DirectoryKind {
    /// Of an empty directory.
    pub fn size(self) -> u32 {
        match self {
            DirectoryKind::Old => 0x500,
            DirectoryKind::New | DirectoryKind::Big => 0x800,
        }
    }

    /// How many objects a directory holds, if that does not depend on their names.
    pub fn capacity(self) -> Option<usize> {
        (self != DirectoryKind::Big).then(|| fixed::capacity(self))
    }

    /// The least by which an entry makes a directory grow, taking one with another, when it holds so many `others`.
    pub fn least_growth(self, others: usize) -> u64 {
        if self == DirectoryKind::Big { big::least_growth(others) } else { 0 }
    }

    /// Old directories keep attributes in a name's top bits.
    pub fn holds_name(self, name: &str) -> bool {
        match self {
            DirectoryKind::Old => name.len() <= NAME_LENGTH && name.is_ascii(),
            DirectoryKind::New => name.chars().count() <= NAME_LENGTH,
            DirectoryKind::Big => true,
        }
    }

    /// What is left of attributes once RISC OS 3.10 has set them: a directory has no owner's access, and an old
    /// directory's entries have no public access.
    pub fn kept_attributes(self, attributes: u8, is_directory: bool) -> u8 {
        let owner = if is_directory { LOCKED } else { READ | WRITE | LOCKED };
        attributes & (owner | if self == DirectoryKind::Old { EXECUTE } else { PUBLIC_READ | PUBLIC_WRITE })
    }

    fn attribute_bits(self) -> impl Iterator<Item = (usize, u8)> {
        if self == DirectoryKind::Old { OLD_ATTRIBUTES } else { NEW_ATTRIBUTES }.into_iter().enumerate()
    }

    fn attributes_in(self, bits: u8) -> u8 {
        self.attribute_bits().filter(|(bit, _)| bits >> bit & 1 != 0).map(|(_, flag)| flag).sum()
    }

    fn bits_for(self, entry: &Entry) -> u8 {
        let flags = self.attribute_bits().filter(|(_, flag)| entry.attributes & flag != 0);
        flags.map(|(bit, _)| 1 << bit).sum::<u8>() | if entry.is_directory { IS_DIRECTORY } else { 0 }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Object {
    pub entry: Entry,
    /// With an old map, in units of 256 bytes; with a new one, a fragment's ID and a place within it.
    pub address: u32,
    /// The directory's count of changes when this last changed. Only old directories keep it.
    sequence: u8,
}

impl Object {
    pub fn new(entry: Entry, address: u32) -> Object {
        Object { entry, address, sequence: 0 }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Directory {
    kind: DirectoryKind,
    pub address: u32,
    pub size: u32,
    pub parent: u32,
    pub name: String,
    pub objects: Vec<Object>,
    pub has_good_check_byte: bool,
    /// The count of changes that it will next be written with.
    sequence: u8,
    /// A fixed directory as it was read, so that what we do not use is kept.
    bytes: Vec<u8>,
}

fn broken() -> VolumeError {
    VolumeError::Other("broken directory".into())
}

/// Each value is mixed into a rotating sum, whose bytes are then folded together.
fn check_byte(values: impl Iterator<Item = u32>) -> u8 {
    values.fold(0, |sum: u32, value| sum.rotate_right(13) ^ value).to_le_bytes().iter().fold(0, |a, b| a ^ b)
}

/// The whole words, and then the bytes that are left over.
fn words_then_bytes(bytes: &[u8]) -> impl Iterator<Item = u32> {
    let (words, odd) = bytes.as_chunks();
    words.iter().map(|&word| u32::from_le_bytes(word)).chain(odd.iter().map(|&byte| byte.into()))
}

impl Directory {
    /// `mark` is `Hugo` or `Nick`, for a directory of fixed size.
    pub fn new(kind: DirectoryKind, address: u32, name: &str, parent: u32, mark: &[u8; 4]) -> Directory {
        let bytes = if kind == DirectoryKind::Big { Vec::new() } else { fixed::blank(kind, mark, name) };
        let (name, size, objects) = (name.to_owned(), kind.size(), Vec::new());
        Directory { kind, address, size, parent, name, objects, has_good_check_byte: true, sequence: 0, bytes }
    }

    pub fn read(kind: DirectoryKind, address: u32, read: Reader) -> Result<Directory, VolumeError> {
        if kind == DirectoryKind::Big {
            big::read(address, read)
        } else {
            fixed::parse(kind, address, read(0, kind.size())?)
        }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        let order = |object: &Object| compare(&object.entry.name, name);
        // Another territory, or a careless tool, may have put the names in another order.
        let by_search = || self.objects.iter().position(|object| order(object).is_eq());
        self.objects.binary_search_by(order).ok().or_else(by_search)
    }

    /// The size that it needs to hold these names too. None if it can never be that large.
    pub fn size_with(&self, names: &[&str]) -> Option<u32> {
        match self.kind.capacity() {
            Some(capacity) => (self.objects.len() + names.len() <= capacity).then_some(self.size),
            None => big::size_with(self, names),
        }
    }

    pub fn has_room_for(&self, name: &str) -> bool {
        self.size_with(&[name]) == Some(self.size)
    }

    pub fn insert(&mut self, object: Object) -> Result<(), VolumeError> {
        if !self.has_room_for(&object.entry.name) {
            return Err(VolumeError::DirectoryFull);
        }
        let place = self.objects.partition_point(|other| compare(&other.entry.name, &object.entry.name).is_lt());
        self.objects.insert(place, Object { sequence: self.sequence, ..object });
        Ok(())
    }

    /// It must have room for them.
    pub fn insert_all(&mut self, objects: Vec<Object>) {
        let sequence = self.sequence;
        self.objects.extend(objects.into_iter().map(|object| Object { sequence, ..object }));
        self.objects.sort_by(|a, b| compare(&a.entry.name, &b.entry.name));
    }

    /// The directory as it should now be written.
    pub fn encode(&mut self) -> Result<Vec<u8>, VolumeError> {
        let bytes = if self.kind == DirectoryKind::Big { big::encode(self)? } else { fixed::encode(self) };
        self.sequence = next_sequence(self.kind, self.sequence);
        Ok(bytes)
    }
}

/// Directories of fixed size count in binary-coded decimal.
fn next_sequence(kind: DirectoryKind, sequence: u8) -> u8 {
    let count = (sequence / 16 * 10 + sequence % 16 + 1) % 100;
    if kind == DirectoryKind::Big { sequence.wrapping_add(1) } else { count / 10 * 16 + count % 10 }
}

//! What a directory says of one object.

use serde::{Deserialize, Serialize};

use crate::apps::runtime::kit::file_type;

pub mod attribute {
    pub const READ: u32 = 1;
    pub const WRITE: u32 = 1 << 1;
    pub const LOCKED: u32 = 1 << 3;
    pub const PUBLIC_READ: u32 = 1 << 4;
    pub const PUBLIC_WRITE: u32 = 1 << 5;
}

const DIRECTORY: u32 = 2;
/// A file that a filing system shows as a directory too.
const IMAGE: u32 = 3;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub load: u32,
    pub exec: u32,
    pub length: u32,
    pub attributes: u32,
    kind: u32,
}

impl Entry {
    /// The type that the Filer's messages give a file that has none.
    pub const UNTYPED: u32 = 0x3000;

    /// From the words that OS_GBPB 10 gives.
    pub fn new(name: &str, [load, exec, length, attributes, kind]: [u32; 5]) -> Self {
        Self { name: name.into(), load, exec, length, attributes, kind }
    }

    pub fn is_directory(&self) -> bool {
        self.kind == DIRECTORY
    }

    pub fn is_image(&self) -> bool {
        self.kind == IMAGE
    }

    pub fn is_application(&self) -> bool {
        self.is_directory() && self.name.starts_with('!')
    }

    pub fn is_locked(&self) -> bool {
        self.attributes & attribute::LOCKED != 0
    }

    /// Whether the two could be one file, unchanged.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.load, self.exec, self.length) == (other.load, other.exec, other.length)
    }

    /// In centiseconds since 1900.
    pub fn date(&self) -> Option<u64> {
        (self.load >> 20 == 0xFFF).then_some(u64::from(self.load & 0xFF) << 32 | u64::from(self.exec))
    }

    /// As messages have it.
    pub fn file_type(&self) -> u32 {
        match self.date() {
            _ if self.is_application() => file_type::APPLICATION,
            _ if self.is_directory() => file_type::DIRECTORY,
            Some(_) => self.load >> 8 & 0xFFF,
            None => Self::UNTYPED,
        }
    }
}

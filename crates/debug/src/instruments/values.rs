//! Numbers in memory, as a search or a frozen value takes them.

use std::fmt;

use syracuse_machine::Machine;

use crate::error::{Result, refuse};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Width {
    Byte = 1,
    Half = 2,
    #[default]
    Word = 4,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ValueKind {
    pub width: Width,
    pub is_signed: bool,
}

impl Width {
    pub const ALL: [Self; 3] = [Self::Word, Self::Half, Self::Byte];

    pub fn name(self) -> &'static str {
        match self {
            Self::Byte => "byte",
            Self::Half => "half",
            Self::Word => "word",
        }
    }

    pub fn bytes(self) -> usize {
        self as usize
    }

    /// The bytes of a number that fits, either as signed or as unsigned.
    pub(crate) fn encode(self, number: i64) -> Result<Vec<u8>> {
        let bits = 8 * self.bytes();
        if !(-(1 << (bits - 1))..1 << bits).contains(&number) {
            refuse!("{number} does not fit in a {}: choose a larger size", self.name());
        }
        Ok(number.to_le_bytes()[..self.bytes()].to_vec())
    }
}

impl ValueKind {
    /// The number that the bytes start with.
    pub fn decode(self, bytes: &[u8]) -> i64 {
        match (self.width, self.is_signed) {
            (Width::Byte, false) => bytes[0].into(),
            (Width::Byte, true) => bytes[0].cast_signed().into(),
            (Width::Half, false) => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            (Width::Half, true) => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            (Width::Word, false) => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            (Width::Word, true) => i32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }

    /// The number at an address, unless nothing is mapped there.
    pub fn read(self, machine: &Machine, address: u32) -> Option<i64> {
        let mut bytes = [0; 4];
        machine.peek_bytes(address, &mut bytes[..self.width.bytes()]).then(|| self.decode(&bytes))
    }
}

/// As the `search start` command takes it.
impl fmt::Display for ValueKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", self.width.name(), if self.is_signed { " signed" } else { "" })
    }
}

/// A write to a frozen value would be undone at once.
pub(crate) fn refuse_if_frozen(machine: &Machine, address: u32, length: usize) -> Result<()> {
    match machine.frozen().iter().find(|frozen| frozen.overlaps(address, length as u32)) {
        Some(frozen) => refuse!("&{:08X} is frozen: 'freeze' it at another value, or 'unfreeze' it", frozen.address),
        None => Ok(()),
    }
}

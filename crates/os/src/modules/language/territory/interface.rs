//! What the manager and a territory agree on.

use std::ops::RangeInclusive;

use syracuse_kernel::Error;
use syracuse_riscos::swi;

use super::super::international;

pub const UK: u32 = international::UK as u32;

/// The SWIs that a territory's own entries answer, in the order of its table.
pub const FORWARDED: RangeInclusive<u32> = swi::Territory_ReadTimeZones..=swi::Territory_TransformString;
pub const ENTRIES: usize = (*FORWARDED.end() - *FORWARDED.start() + 1) as usize;

/// All of the territory manager's errors have the number 0.
pub fn error(message: &str) -> Error {
    Error::new(0, message)
}

//! Blocks of the relocatable module area.

use syracuse_riscos::error;

use super::areas::{Area, area_size, grow_area};
use super::heap::Heap;
use crate::layout::RMA;
use crate::{Error, Os, Result};

/// Claims a block of the RMA, enlarging it if need be. Every block's address ends in 4.
pub fn claim_rma(os: &mut Os, bytes: u32) -> Result<u32> {
    let size = bytes.min(1 << 26).saturating_add(4).next_multiple_of(16);
    in_rma(os, size, |os| Heap(RMA).claim(os, size - 4))
}

pub fn free_rma(os: &mut Os, block: u32) -> Result {
    Heap(RMA).free(os, block)
}

pub fn in_rma(os: &mut Os, size: u32, attempt: impl Fn(&mut Os) -> Result<u32>) -> Result<u32> {
    match attempt(os) {
        Err(error) if error.number == error::HEAP_FULL => {
            let spare = area_size(os, Area::Rma).saturating_sub(Heap(RMA).used(os)?);
            let grown = grow_area(os, Area::Rma, size.saturating_sub(spare));
            grown.and_then(|_| attempt(os)).map_err(|_| Error::new(error::RMA_FULL, "Not enough memory in module area"))
        }
        outcome => outcome,
    }
}

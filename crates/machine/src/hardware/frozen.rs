//! Values in RAM that stores cannot change.

use serde::{Deserialize, Serialize};

use super::Hardware;
use super::memory::{Memory, PAGE};

/// Bytes that are put back at once after any store to them. The store takes the time that it would have taken.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frozen {
    /// Logical.
    pub address: u32,
    pub bytes: Vec<u8>,
    /// Where they are in RAM. Another task's page at the same address is left alone.
    offset: u32,
}

impl Frozen {
    pub fn overlaps(&self, address: u32, length: u32) -> bool {
        address < self.address.saturating_add(self.bytes.len() as u32) && self.address < address.saturating_add(length)
    }
}

impl Hardware {
    /// Replaces any frozen values that it overlaps. It does nothing unless the bytes are in one page of RAM.
    pub fn freeze(&mut self, address: u32, bytes: Vec<u8>) {
        let Some(offset) = self.offset_in_ram(address, bytes.len()) else { return };
        self.chips.frozen.retain(|frozen| !frozen.overlaps(address, bytes.len() as u32));
        self.memory.set_bytes(offset, &bytes);
        self.chips.frozen.push(Frozen { address, bytes, offset: offset as u32 });
        self.map_memory();
    }

    pub fn unfreeze(&mut self, address: u32) {
        self.chips.frozen.retain(|frozen| frozen.address != address);
        self.map_memory();
    }

    /// Makes the page tables afresh, so that stores to a page with a frozen value take the slow path.
    pub(super) fn map_memory(&mut self) {
        self.memory.frozen_pages = self.chips.frozen.iter().map(|frozen| frozen.address & !(PAGE - 1)).collect();
        self.memory.map_all(&self.chips.memc, &self.probes.stops.watches);
    }

    /// Undoes what a store has done to frozen values.
    pub fn keep_frozen(&mut self, address: u32, length: u32) {
        for frozen in self.chips.frozen.iter().filter(|frozen| frozen.overlaps(address, length)) {
            if self.offset_in_ram(frozen.address, frozen.bytes.len()) == Some(frozen.offset as usize) {
                self.memory.set_bytes(frozen.offset as usize, &frozen.bytes);
            }
        }
    }

    fn offset_in_ram(&self, address: u32, length: usize) -> Option<usize> {
        let (offset, _) = Memory::locate_ram(&self.chips.memc, address)?;
        (length <= (PAGE - address % PAGE) as usize).then_some(offset)
    }
}

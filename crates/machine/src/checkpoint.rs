//! A moment that the same machine can return to, far more cheaply than by a snapshot.

use std::sync::Arc;

use syracuse_arm::Cache;
use syracuse_chips::vidc::{Screen, Speaker};

use crate::hardware::Chips;
use crate::{Cpu, Firmware, Machine, Podule};

const PAGE: usize = 4096;
/// A guess at all that is neither RAM nor pixels.
const SMALL_PARTS: usize = 64 << 10;

/// Shares the pages of RAM that have not changed with the checkpoint before it.
pub struct Checkpoint {
    cpu: Cpu,
    chips: Chips,
    rom: Arc<[u8]>,
    firmware: Option<Box<dyn Firmware>>,
    podules: [Option<Box<dyn Podule>>; 4],
    screen: Screen,
    speaker: Option<Speaker>,
    pages: Vec<Arc<[u8]>>,
}

impl Checkpoint {
    /// About how much memory it takes, leaving out what it shares with an earlier one.
    pub fn bytes_beyond(&self, earlier: Option<&Self>) -> usize {
        let is_own = |index: &usize| {
            let sharers = [earlier.and_then(|earlier| earlier.pages.get(*index)), self.pages[..*index].last()];
            !sharers.into_iter().flatten().any(|page| Arc::ptr_eq(page, &self.pages[*index]))
        };
        // The screen is two frames, each with up to a byte a pixel of the data that it was drawn from.
        let screen = 2 * 5 * self.screen.frame().pixels.len();
        (0..self.pages.len()).filter(is_own).count() * PAGE + size_of_val(&self.pages[..]) + screen + SMALL_PARTS
    }
}

impl Machine {
    pub fn checkpoint(&self, earlier: Option<&Checkpoint>) -> Checkpoint {
        let mut pages: Vec<Arc<[u8]>> = Vec::with_capacity(self.ram().len() / PAGE);
        for (index, bytes) in self.ram().chunks(PAGE).enumerate() {
            // Memory that has never been used is page after page of the same.
            let candidates = [earlier.and_then(|earlier| earlier.pages.get(index)), pages.last()];
            let same = candidates.into_iter().flatten().find(|page| page[..] == *bytes).cloned();
            pages.push(same.unwrap_or_else(|| bytes.into()));
        }
        let hardware = &self.hardware;
        Checkpoint {
            cpu: self.cpu.clone(),
            chips: hardware.chips.clone(),
            rom: self.rom.clone(),
            firmware: self.firmware.clone(),
            podules: hardware.podules.clone(),
            screen: hardware.screen.clone(),
            speaker: hardware.speaker.clone(),
            pages,
        }
    }

    /// Returns to a checkpoint of this machine. The engine, and what it has translated, the stops, drawing and
    /// listening stay as they are.
    ///
    /// # Panics
    /// If the checkpoint is of a machine with more memory.
    pub fn revert(&mut self, checkpoint: &Checkpoint) {
        if !Arc::ptr_eq(&self.rom, &checkpoint.rom) {
            self.replace_rom(checkpoint.rom.clone());
        }
        let hardware = &mut self.hardware;
        for (offset, page) in (0..).step_by(PAGE).zip(&checkpoint.pages) {
            if hardware.memory.ram()[offset..][..PAGE] != page[..] {
                hardware.memory.set_bytes(offset, page);
            }
        }
        let cache_setup =
            |chips: &Chips| chips.cache.as_ref().map(|cache| [2, 3, 4, 5].map(|n| cache.read_register(n)));
        hardware.memory.changes.setup |= cache_setup(&hardware.chips) != cache_setup(&checkpoint.chips);
        // Translated code takes it that no line will appear from memory that is not cacheable.
        hardware.memory.changes.setup |= checkpoint.chips.cache.as_ref().is_some_and(Cache::holds_uncacheable_line);
        hardware.flush_cache();
        hardware.chips = checkpoint.chips.clone();
        hardware.podules = checkpoint.podules.clone();
        hardware.screen = checkpoint.screen.clone();
        hardware.notices.clear();
        hardware.rewire();
        let is_listening = std::mem::replace(&mut hardware.speaker, checkpoint.speaker.clone()).is_some();
        self.cpu = checkpoint.cpu.clone();
        self.firmware = checkpoint.firmware.clone();
        self.set_drawing(self.hardware.drawing);
        self.set_listening(is_listening);
    }
}

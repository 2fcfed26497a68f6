//! RAM and ROM behind page tables, which are MEMC's translation worked out in advance.

use syracuse_arm::Cache;
use syracuse_chips::memc::Memc;

use crate::{Config, Processor, Watch};

pub(crate) const PHYSICAL_RAM: u32 = 0x200_0000;
pub(crate) const IO: u32 = 0x300_0000;
/// Written, this is VIDC.
pub(crate) const LOW_ROM: u32 = 0x340_0000;
pub(crate) const MEMC_REGISTERS: u32 = 0x360_0000;
/// Written, this is the CAM.
pub(crate) const HIGH_ROM: u32 = 0x380_0000;
pub(crate) const ADDRESS_SPACE: u32 = 1 << 26;

/// The tables' own page size, which is MEMC's smallest.
pub(crate) const PAGE: u32 = 4096;
const PAGES: usize = (ADDRESS_SPACE / PAGE) as usize;

/// A page table's entry is zero where the access must take the slow path. Otherwise an address plus its entry is its
/// offset into the store plus this, so the sum's sign tells the two apart.
pub(crate) const BIAS: u32 = 1 << 31;
/// A page table is followed by an entry that is always zero, for a block transfer that runs off the end.
const TABLE_BYTES: usize = (PAGES + 1) * 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    /// As `Read`, but blind to watchpoints.
    Fetch,
    Read,
    Write,
}

/// What has happened that bears on code which an engine has translated.
#[derive(Debug, Default)]
pub(crate) struct Changes {
    /// Prices, cacheable areas or stops.
    pub setup: bool,
    pub all_remapped: bool,
    /// Numbers of logical pages.
    pub remapped: Vec<u32>,
    /// Offsets of marked words that have a new value.
    pub rewritten: Vec<u32>,
}

impl Changes {
    /// With no engine to take them, a list would grow without end.
    const LIST_LIMIT: usize = 1024;

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn any(&self) -> bool {
        self.setup | self.all_remapped | (self.remapped.len() | self.rewritten.len() != 0)
    }
}

/// Where the parts of [`Memory`] start. The store, which is RAM and then ROM, starts at zero.
#[derive(Clone, Copy)]
pub(crate) struct Parts {
    rom: usize,
    /// By use, then user mode and privileged.
    tables: usize,
    /// A byte for each word of RAM, which an engine sets to hear of writes there. A change clears it.
    pub marks: usize,
    /// Sixteen words for an engine's own use.
    pub spare: usize,
    /// With an ARM3, a byte for each line of the address space, set while the cache holds it.
    pub cached_lines: usize,
}

impl Parts {
    #[inline(always)]
    pub fn table(&self, purpose: Use, privileged: bool) -> usize {
        self.tables + (purpose as usize * 2 + usize::from(privileged)) * TABLE_BYTES
    }
}

/// The parts share one allocation, so that generated code reaches them all from one register.
pub(crate) struct Memory {
    bytes: Vec<u8>,
    pub parts: Parts,
    pub changes: Changes,
    /// Logical pages whose stores take the slow path, as those of a watched page do.
    pub frozen_pages: Vec<u32>,
}

/// A copy has no engine listening to it.
impl Clone for Memory {
    fn clone(&self) -> Self {
        let frozen_pages = self.frozen_pages.clone();
        let mut copy = Self { bytes: self.bytes.clone(), parts: self.parts, changes: Changes::default(), frozen_pages };
        copy.marks().fill(0);
        copy
    }
}

impl Memory {
    /// ROM repeats through its area at the next power of two.
    pub fn new(config: &Config, image: &[u8]) -> Self {
        let rom = config.ram as usize;
        let tables = rom + image.len().next_power_of_two().max(PAGE as usize);
        let marks = tables + 6 * TABLE_BYTES;
        let spare = marks + rom / 4;
        let parts = Parts { rom, tables, marks, spare, cached_lines: spare + 64 };
        let lines = if matches!(config.processor(), Processor::Arm3 { .. }) { Cache::NO_LINE + 1 } else { 0 };
        let mut bytes = vec![0; parts.cached_lines + lines as usize];
        bytes[rom..][..image.len()].copy_from_slice(image);
        bytes[rom + image.len()..tables].fill(0xFF);
        Self { bytes, parts, changes: Changes::default(), frozen_pages: Vec::new() }
    }

    #[inline(always)]
    pub fn ram(&self) -> &[u8] {
        &self.bytes[..self.parts.rom]
    }

    #[inline(always)]
    fn marks(&mut self) -> &mut [u8] {
        &mut self.bytes[self.parts.marks..self.parts.spare]
    }

    /// The address's offset into the store, unless it needs the slow path.
    #[inline(always)]
    pub fn translate(&self, address: u32, purpose: Use, privileged: bool) -> Option<usize> {
        let entry = self.word(self.parts.table(purpose, privileged) + (address / PAGE) as usize % PAGES * 4);
        (entry != 0).then_some(entry.wrapping_add(address).wrapping_sub(BIAS) as usize)
    }

    /// The offset of a byte of ROM.
    pub fn rom_offset(&self, address: u32) -> usize {
        self.parts.rom + address as usize % (self.parts.tables - self.parts.rom)
    }

    #[inline(always)]
    pub fn is_line_cached(&self, line: u32) -> bool {
        self.bytes[self.parts.cached_lines + line as usize] != 0
    }

    #[inline(always)]
    pub fn set_line_cached(&mut self, line: u32, cached: bool) {
        self.bytes[self.parts.cached_lines + line as usize] = cached.into();
    }

    /// The word that holds an offset.
    #[inline(always)]
    pub fn word(&self, offset: usize) -> u32 {
        u32::from_le_bytes(self.bytes.as_chunks().0[offset / 4])
    }

    #[inline(always)]
    pub fn set_word(&mut self, offset: usize, value: u32) {
        let old = std::mem::replace(&mut self.bytes.as_chunks_mut().0[offset / 4], value.to_le_bytes());
        if self.bytes[self.parts.marks + offset / 4] != 0 && old != value.to_le_bytes() {
            self.note_rewritten(offset);
        }
    }

    #[inline(always)]
    pub fn set_byte(&mut self, offset: usize, value: u8) {
        if std::mem::replace(&mut self.bytes[offset], value) != value && self.bytes[self.parts.marks + offset / 4] != 0
        {
            self.note_rewritten(offset);
        }
    }

    #[inline]
    pub fn bytes(&self, offset: usize, length: usize) -> &[u8] {
        &self.bytes[offset..][..length]
    }

    /// Writes to RAM.
    #[inline]
    pub fn set_bytes(&mut self, offset: usize, bytes: &[u8]) {
        if self.marks()[offset / 4..(offset + bytes.len()).div_ceil(4)].iter().fold(0, |any, mark| any | mark) == 0 {
            self.bytes[offset..][..bytes.len()].copy_from_slice(bytes);
        } else {
            self.set_marked_bytes(offset, bytes);
        }
    }

    #[cold]
    fn set_marked_bytes(&mut self, offset: usize, bytes: &[u8]) {
        bytes.iter().zip(offset..).for_each(|(byte, offset)| self.set_byte(offset, *byte));
    }

    #[cold]
    fn note_rewritten(&mut self, offset: usize) {
        self.marks()[offset / 4] = 0;
        self.changes.rewritten.push(offset as u32 & !3);
    }

    /// Where MEMC sends an address in RAM, and whether user mode may read it and write it.
    pub fn locate_ram(memc: &Memc, address: u32) -> Option<(usize, (bool, bool))> {
        let (physical, user) = if address < PHYSICAL_RAM {
            let mapping = memc.lookup(address)?;
            (mapping.physical + (address - mapping.logical), memc.user_access(mapping.ppl))
        } else {
            (address, (false, false))
        };
        (address < IO).then(|| (memc.ram_offset(physical) as usize, user))
    }

    /// While the ROM overlay lasts the tables are empty, so that the slow path can end it.
    pub fn map_all(&mut self, memc: &Memc, watches: &[Watch]) {
        self.bytes[self.parts.tables..self.parts.marks].fill(0);
        self.changes.all_remapped = true;
        if memc.rom_overlay() {
            return;
        }
        for mapping in memc.mappings() {
            self.map_logical(memc, mapping.logical, watches);
        }
        for page in (PHYSICAL_RAM..IO).step_by(PAGE as usize) {
            self.map(page, Some(memc.ram_offset(page) as usize), [[false; 2], [true; 2]], watches);
        }
        for page in (HIGH_ROM..ADDRESS_SPACE).step_by(PAGE as usize) {
            self.map(page, Some(self.rom_offset(page)), [[true, false]; 2], watches);
        }
    }

    /// Updates the tables for one of MEMC's logical pages.
    pub fn map_logical(&mut self, memc: &Memc, logical: u32, watches: &[Watch]) {
        let mapping = memc.lookup(logical).filter(|_| !memc.rom_overlay());
        let (read, write) = mapping.map_or((false, false), |mapping| memc.user_access(mapping.ppl));
        for part in (0..memc.control().page_size()).step_by(PAGE as usize) {
            let offset = mapping.map(|mapping| memc.ram_offset(mapping.physical + part) as usize);
            self.map(logical + part, offset, [[read, write], [true; 2]], watches);
            self.changes.all_remapped |= self.changes.remapped.len() == Changes::LIST_LIMIT;
            if !self.changes.all_remapped {
                self.changes.remapped.push((logical + part) / PAGE);
            }
        }
    }

    /// `allowed` is read and write permission for user mode, then for the privileged modes.
    #[inline]
    fn map(&mut self, page: u32, offset: Option<usize>, allowed: [[bool; 2]; 2], watches: &[Watch]) {
        let entry = offset.map_or(0, |offset| offset as u32 + BIAS - page);
        let [reads_watched, writes_watched] =
            [false, true].map(|write| watches.iter().any(|w| w.covers(page, PAGE, write)));
        let writes_watched = writes_watched || self.frozen_pages.contains(&page);
        for (privileged, [read, write]) in [false, true].into_iter().zip(allowed) {
            let uses =
                [(Use::Fetch, read), (Use::Read, read && !reads_watched), (Use::Write, write && !writes_watched)];
            for (purpose, fast) in uses {
                let slot = self.parts.table(purpose, privileged) / 4 + (page / PAGE) as usize;
                self.bytes.as_chunks_mut().0[slot] = (if fast { entry } else { 0 }).to_le_bytes();
            }
        }
    }
}

/// For generated code.
#[cfg(target_arch = "x86_64")]
impl Memory {
    /// The offset of an instruction, and the words from there to the end of its page.
    #[inline(always)]
    pub fn code_from(&self, address: u32, privileged: bool) -> Option<(usize, &[[u8; 4]])> {
        let offset = self.translate(address, Use::Fetch, privileged)?;
        Some((offset, self.bytes(offset, (PAGE - address % PAGE) as usize).as_chunks().0))
    }

    /// ROM needs no marks, and has none.
    pub fn mark(&mut self, offset: usize, words: usize, marked: bool) {
        if let Some(marks) = self.marks().get_mut(offset / 4..offset / 4 + words) {
            marks.fill(marked.into());
        }
    }

    /// Pages that were never marked are not written, so they need take up no host memory.
    pub fn clear_marks(&mut self) {
        let marked = |page: &&mut [u8]| page.iter().fold(0, |any, mark| any | mark) != 0;
        self.marks().chunks_mut(PAGE as usize).filter(marked).for_each(|page| page.fill(0));
    }

    #[inline(always)]
    pub fn set_spare(&mut self, value: u32) {
        self.bytes.as_chunks_mut().0[self.parts.spare / 4] = value.to_le_bytes();
    }

    #[inline(always)]
    pub fn as_mut_ptr(&mut self) -> *mut u8 {
        self.bytes.as_mut_ptr()
    }
}

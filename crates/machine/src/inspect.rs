//! Looking into a machine and changing it from outside. None of this takes emulated time.

use std::ops::Range;
use std::sync::Arc;

use syracuse_arm::psr;
use syracuse_chips::ioc::Ioc;
use syracuse_chips::keyboard::Keyboard;
use syracuse_chips::memc::Memc;
use syracuse_chips::vidc::Vidc;

use crate::hardware::memory::{ADDRESS_SPACE, IO, LOW_ROM, PAGE, Use};
use crate::{Board, Cmos, Config, Cpu, Frozen, Machine, Time};

/// The three instructions that the processor holds.
const PIPELINE_BYTES: u32 = 12;

/// The operating system's first byte is the chip's &40, and its last 48 wrap round to the chip's &10.
fn cmos_address(index: u8) -> usize {
    (usize::from(index) + 0x30) % 240 + 0x10
}

/// Cuts `length` bytes from `address` at page boundaries, giving each piece's address and its place in the whole.
fn pieces(address: u32, length: usize) -> impl Iterator<Item = (u32, Range<usize>)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let (start, at) = (done, address.saturating_add(done as u32));
        done = length.min(done + (PAGE - at % PAGE) as usize);
        (start < length).then_some((at, start..done))
    })
}

impl Machine {
    pub fn config(&self) -> &Config {
        &self.hardware.chips.config
    }

    pub fn has_firmware(&self) -> bool {
        self.hardware.has_firmware
    }

    pub fn rom(&self) -> &Arc<[u8]> {
        &self.rom
    }

    #[inline]
    pub fn now(&self) -> Time {
        self.hardware.now()
    }

    /// Since power-on, whether or not their conditions passed.
    #[inline]
    pub fn instructions(&self) -> u64 {
        self.hardware.chips.clock.instructions
    }

    /// Vertical syncs since power-on.
    #[inline]
    pub fn frames(&self) -> u64 {
        self.hardware.chips.frames
    }

    /// How long the processor has waited for DMA and refresh since power-on.
    pub fn dma_time(&self) -> Time {
        self.hardware.chips.clock.dma_time
    }

    /// The beam's pixel and line, from horizontal and vertical sync.
    pub fn beam(&self) -> (u32, u32) {
        let beam = self.vidc().beam();
        (beam.pixel_at(self.now()), beam.line)
    }

    pub fn cpu(&self) -> &Cpu {
        &self.cpu
    }

    pub fn cpu_mut(&mut self) -> &mut Cpu {
        &mut self.cpu
    }

    /// Whether there is an ARM3's cache, and it is switched on.
    pub fn cache_is_on(&self) -> bool {
        self.hardware.chips.cache.as_ref().is_some_and(|cache| cache.is_on())
    }

    /// Physical memory.
    pub fn ram(&self) -> &[u8] {
        self.hardware.memory.ram()
    }

    /// The values that stores cannot change, in the order that they were frozen.
    pub fn frozen(&self) -> &[Frozen] {
        &self.hardware.chips.frozen
    }

    pub fn memc(&self) -> &Memc {
        &self.hardware.chips.memc
    }

    pub fn vidc(&self) -> &Vidc {
        &self.hardware.chips.vidc
    }

    pub fn ioc(&self) -> &Ioc {
        &self.hardware.chips.ioc
    }

    pub fn keyboard(&self) -> &Keyboard {
        &self.hardware.chips.keyboard
    }

    pub fn board(&self) -> &Board {
        &self.hardware.chips.board
    }

    pub fn board_mut(&mut self) -> &mut Board {
        &mut self.hardware.chips.board
    }

    pub fn cmos(&self) -> Cmos {
        std::array::from_fn(|index| self.hardware.chips.rtc.memory()[cmos_address(index as u8)])
    }

    /// `index` is the operating system's, 0 to 239. The checksum is the caller's to keep.
    pub fn set_cmos_byte(&mut self, index: u8, value: u8) {
        self.hardware.chips.rtc.memory_mut()[cmos_address(index)] = value;
    }

    /// The real-time clock, in centiseconds since 1970.
    pub fn clock(&self) -> i64 {
        self.hardware.chips.rtc.centiseconds(self.now())
    }

    /// Where in RAM, or after it in ROM, an address now leads.
    pub fn offset_of(&self, address: u32) -> Option<usize> {
        (address < ADDRESS_SPACE).then(|| self.hardware.locate(address, true))?
    }

    /// The word that holds an address, as a privileged mode would read it; `None` where that would abort.
    pub fn peek(&self, address: u32) -> Option<u32> {
        match address {
            IO..LOW_ROM => Some(self.hardware.peek_io(address).into()),
            ..ADDRESS_SPACE => self.hardware.instruction_at(address, true),
            _ => None,
        }
    }

    /// The offset of a run of bytes that lies in one page, which the page tables let a privileged mode use.
    #[inline(always)]
    fn offset_in_one_page(&self, address: u32, length: usize, purpose: Use) -> Option<usize> {
        let fits = address < ADDRESS_SPACE && length <= (PAGE - address % PAGE) as usize;
        self.hardware.memory.translate(address, purpose, true).filter(|_| fits)
    }

    /// Bytes of RAM or ROM where they lie, unless they run over the end of a page.
    #[inline]
    pub fn bytes_in_one_page(&self, address: u32, length: usize) -> Option<&[u8]> {
        self.offset_in_one_page(address, length, Use::Fetch).map(|offset| self.hardware.memory.bytes(offset, length))
    }

    /// Whether a read in user mode would not abort.
    #[inline]
    pub fn user_may_read(&self, address: u32) -> bool {
        address < ADDRESS_SPACE && self.hardware.instruction_at(address, false).is_some()
    }

    /// False if any of it cannot be read.
    #[inline]
    pub fn peek_bytes(&self, address: u32, bytes: &mut [u8]) -> bool {
        let Some(found) = self.bytes_in_one_page(address, bytes.len()) else {
            return self.peek_pieces(address, bytes);
        };
        bytes.copy_from_slice(found);
        true
    }

    fn peek_pieces(&self, address: u32, bytes: &mut [u8]) -> bool {
        pieces(address, bytes.len()).all(|(at, range)| {
            let piece = &mut bytes[range];
            if let Some(offset) = self.offset_of(at) {
                piece.copy_from_slice(self.hardware.memory.bytes(offset, piece.len()));
                return true;
            }
            let byte_at = |at: u32| self.peek(at & !3).map(|word| word.to_le_bytes()[at as usize % 4]);
            piece
                .iter_mut()
                .zip(0..)
                .all(|(byte, n)| byte_at(at.saturating_add(n)).map(|value| *byte = value).is_some())
        })
    }

    /// Writes the word that holds an address; false unless it is in RAM.
    pub fn poke(&mut self, address: u32, value: u32) -> bool {
        self.poke_bytes(address & !3, &value.to_le_bytes())
    }

    /// Writes nothing, and returns false, unless all of it is in RAM. Prefetched instructions change too.
    #[inline]
    pub fn poke_bytes(&mut self, address: u32, bytes: &[u8]) -> bool {
        match self.offset_in_one_page(address, bytes.len(), Use::Write) {
            Some(offset) => self.hardware.memory.set_bytes(offset, bytes),
            None if self.poke_pieces(address, bytes) => {}
            None => return false,
        }
        let (pc, end) = (self.cpu.pc(), address.saturating_add(bytes.len() as u32));
        if pc < end && address < pc + PIPELINE_BYTES {
            self.prefetch_again(address..end);
        }
        true
    }

    fn poke_pieces(&mut self, address: u32, bytes: &[u8]) -> bool {
        let ram_offset = |machine: &Self, at: u32| machine.offset_of(at).filter(|offset| *offset < machine.ram().len());
        if !pieces(address, bytes.len()).all(|(at, _)| ram_offset(self, at).is_some()) {
            return false;
        }
        let end = address.saturating_add(bytes.len() as u32);
        let watches = self.hardware.probes.stops.watches.iter();
        let firsts = watches.filter(|it| it.covers(address, end - address, true)).map(|it| it.start.max(address));
        let watched: Vec<_> = firsts.filter_map(|at| Some((at, self.peek(at)?))).collect();
        for (at, range) in pieces(address, bytes.len()) {
            if let Some(offset) = ram_offset(self, at) {
                self.hardware.memory.set_bytes(offset, &bytes[range]);
            }
        }
        self.hardware.keep_frozen(address, end - address);
        // Firmware writes this way, and a debugger wants to hear of it.
        for (at, old) in watched {
            self.hardware.check_watches(at, 1, true, old, self.peek(at).unwrap_or(old));
        }
        true
    }

    #[cold]
    fn prefetch_again(&mut self, changed: Range<u32>) {
        let (pc, privileged) = (self.cpu.pc(), self.cpu.is_privileged());
        let mut pipeline: [Option<u32>; 3] = (*self.cpu.pipeline_mut()).into();
        for (word, at) in pipeline.iter_mut().zip((pc..).step_by(4)) {
            if at < changed.end && changed.start < at + 4 {
                *word = self.hardware.instruction_at(at & psr::PC, privileged);
            }
        }
        *self.cpu.pipeline_mut() = pipeline.into();
    }
}

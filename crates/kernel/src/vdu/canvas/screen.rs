//! Pixels in guest memory. Nothing here fails: what is not mapped reads as zero and is not written.

use syracuse_machine::{Machine, Processor};

use super::colour::{Brush, Effect};
use super::cost::{self, Cost};
use super::state::Vdu;
use crate::Os;
use crate::runtime::Rom;
use crate::vdu::geometry::points::{Point, Rectangle, point};
use crate::vdu::geometry::shapes::Span;

/// The drivers' state together with the memory that they draw in.
pub struct Screen<'a> {
    pub vdu: &'a mut Vdu,
    pub machine: &'a mut Machine,
    cycles: &'a mut u32,
    processor: Processor,
    rom: &'a Rom,
}

impl<'a> Screen<'a> {
    pub fn of(os: &'a mut Os) -> Self {
        let processor = os.machine.config().processor();
        Self { vdu: os.modules.get_mut(), machine: os.machine, cycles: &mut os.frame.cycles, processor, rom: os.rom }
    }

    pub fn charge(&mut self, cycles: u32) {
        *self.cycles = self.cycles.saturating_add(cycles);
    }

    /// Charges for doing something a number of times.
    pub fn spend(&mut self, cost: Cost, times: i32) {
        self.charge(cost.cycles(self.processor, self.rom).saturating_mul(times.max(0) as u32));
    }

    /// Charges a cost that is given for 16 bytes, for this many pixels.
    pub fn spend_on_pixels(&mut self, cost: Cost, pixels: i32) {
        let bytes = (pixels.max(0) as u32) << self.vdu.context.mode.log2_bpc >> 3;
        self.charge(cost.cycles(self.processor, self.rom).saturating_mul(bytes) / 16);
    }

    pub fn read(&self, address: u32, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        if is_in_reach(address, length) {
            self.machine.peek_bytes(address, &mut bytes);
        }
        bytes
    }

    pub fn write(&mut self, address: u32, bytes: &[u8]) {
        if is_in_reach(address, bytes.len()) {
            self.machine.poke_bytes(address, bytes);
        }
    }

    /// Notes that part of the picture has changed, for OS_ChangedBox.
    pub fn touch(&mut self, area: Rectangle) {
        if self.vdu.is_noting_changes {
            let old = self.vdu.changed.unwrap_or(area);
            let min = point(old.min.x.min(area.min.x), old.min.y.min(area.min.y));
            self.vdu.changed =
                Some(Rectangle { min, max: point(old.max.x.max(area.max.x), old.max.y.max(area.max.y)) });
        }
    }

    /// Applies an effect to pixels `left..=right` of a line, whatever the window.
    pub fn fill_unclipped(&mut self, y: i32, left: i32, right: i32, effect: Effect) {
        self.apply(y, left, right, effect);
        self.spend(cost::SPAN, 1);
        self.spend_on_pixels(if effect.or == !0 { cost::STORED } else { cost::COMBINED }, right - left + 1);
    }

    /// The same, for a caller that charges for it.
    pub fn apply(&mut self, y: i32, left: i32, right: i32, effect: Effect) {
        let log2_bpc = self.vdu.context.mode.log2_bpc;
        let (first_bit, last_bit) = ((left as usize) << log2_bpc, ((right as usize + 1) << log2_bpc) - 1);
        let (first, last) = (first_bit / 8, last_bit / 8);
        let address = self.vdu.context.line_address(y).wrapping_add(first as u32);
        let length = last - first + 1;
        let is_whole_bytes = first_bit % 8 == 0 && last_bit % 8 == 7;
        if is_whole_bytes && effect.or == !0 {
            // Each line that scrolls in is cleared in this way, and what was there does not matter.
            let words = effect.apply(0, !0).to_le_bytes().repeat(length / 4 + 2);
            self.write(address, &words[first % 4..][..length]);
        } else {
            let mut bytes = self.read(address, length);
            for (index, byte) in (first..).zip(&mut bytes) {
                let from = if index == first { 0xFF << (first_bit % 8) } else { 0xFF };
                let to = if index == last { 0xFF >> (7 - last_bit % 8) } else { 0xFF };
                let shift = index % 4 * 8;
                *byte = (effect.apply(u32::from(*byte) << shift, (from & to) << shift) >> shift) as u8;
            }
            self.write(address, &bytes);
        }
        self.touch(Rectangle { min: point(left, y), max: point(right, y) });
    }

    /// Fills what the graphics window shows of a horizontal line.
    pub fn span(&mut self, y: i32, left: i32, right: i32, brush: &Brush) {
        if let Some(area) = self.vdu.context.window.overlap(&Rectangle { min: point(left, y), max: point(right, y) }) {
            self.fill_unclipped(y, area.min.x, area.max.x, brush.at(y));
        }
    }

    /// Plots a pixel if the window shows it. The caller charges for that.
    pub fn dot(&mut self, p: Point, brush: &Brush) {
        if self.vdu.context.window.contains(p) {
            self.apply(p.y, p.x, p.x, brush.at(p.y));
        }
    }

    pub fn rectangle(&mut self, area: Rectangle, brush: &Brush) {
        if let Some(area) = self.vdu.context.window.overlap(&area) {
            (area.min.y..=area.max.y).for_each(|y| self.fill_unclipped(y, area.min.x, area.max.x, brush.at(y)));
        }
    }

    /// The values of pixels `left..=right` of a line, whatever the window.
    pub fn pixels(&self, y: i32, left: i32, right: i32) -> Vec<u8> {
        let mode = &self.vdu.context.mode;
        let first = (left as usize) << mode.log2_bpc >> 3;
        let end = ((right as usize + 1) << mode.log2_bpc).div_ceil(8);
        let bytes = self.read(self.vdu.context.line_address(y).wrapping_add(first as u32), end - first);
        let bits = (left as usize..=right as usize).map(|x| x << mode.log2_bpc);
        bits.map(|bit| bytes[bit / 8 - first] >> (bit % 8) & mode.pixel_mask() as u8).collect()
    }

    pub fn pixel(&self, p: Point) -> Option<u8> {
        self.vdu.context.window.contains(p).then(|| self.pixels(p.y, p.x, p.x)[0])
    }

    /// Gives each of pixels `left..=right` of a line the effect that `choose` picks for its x, whatever the window.
    pub fn paint_line(&mut self, y: i32, left: i32, right: i32, choose: impl FnMut(i32) -> Option<Effect>) {
        self.apply_each(y, left, right, choose);
        self.spend(cost::BLOCK_ROW, 1);
        self.spend_on_pixels(cost::COPIED, right - left + 1);
    }

    /// The same, for a caller that charges for it.
    pub fn apply_each(&mut self, y: i32, left: i32, right: i32, choose: impl FnMut(i32) -> Option<Effect>) {
        self.apply_to_each_part(self.vdu.context.mode.log2_bpc, y, (left, right), choose);
    }

    /// The same, where x counts parts of `1 << log2_bpc` bits: pixels, or the halves of those that are stored twice.
    pub fn apply_to_each_part(
        &mut self,
        log2_bpc: u32,
        y: i32,
        (left, right): Span,
        mut choose: impl FnMut(i32) -> Option<Effect>,
    ) {
        let first = (left as usize) << log2_bpc >> 5;
        let end = ((right as usize + 1) << log2_bpc).div_ceil(32);
        let address = self.vdu.context.line_address(y).wrapping_add(4 * first as u32);
        let mut bytes = self.read(address, 4 * (end - first));
        let words = bytes.as_chunks_mut().0;
        for x in left..=right {
            if let Some(effect) = choose(x) {
                let bit = (x as usize) << log2_bpc;
                let word = &mut words[bit / 32 - first];
                let mask = ((1 << (1 << log2_bpc)) - 1) << (bit % 32);
                *word = effect.apply(u32::from_le_bytes(*word), mask).to_le_bytes();
            }
        }
        self.write(address, &bytes);
        let doubling = self.vdu.context.mode.log2_bpc - log2_bpc;
        self.touch(Rectangle { min: point(left >> doubling, y), max: point(right >> doubling, y) });
    }
}

/// Drawing never strays into I/O space, however a program has described its mode or its sprite.
fn is_in_reach(address: u32, length: usize) -> bool {
    u64::from(address) + length as u64 <= 0x0300_0000
}

//! MEMC's DMA address generators. All hold byte offsets into the first 512K of physical memory.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// How much of memory DMA can reach.
pub const DMA_MEMORY: u32 = 512 << 10;
/// DMA moves four words at a time.
const QUADWORD: u32 = 16;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pointers {
    pub vinit: u32,
    pub vstart: u32,
    pub vend: u32,
    /// The next byte that VIDC will show, which is a FIFO's length behind the real counter.
    pub vptr: u32,
    pub cinit: u32,
    pub cptr: u32,
    pub sstart: u32,
    pub send_next: u32,
    pub send_current: u32,
    pub sptr: u32,
    /// Clear from a buffer swap until Sstart is written; the sound interrupt is its inverse.
    pub next_buffer_valid: bool,
}

impl Pointers {
    pub(super) fn write(&mut self, register: u32, offset: u32) {
        match register {
            0 => self.vinit = offset,
            1 => self.vstart = offset,
            2 => self.vend = offset,
            3 => self.cinit = offset,
            4 => {
                self.sstart = offset;
                self.next_buffer_valid = true;
            }
            5 => self.send_next = offset,
            _ => {
                self.next_buffer_valid = true;
                self.swap_sound_buffers();
            }
        }
    }

    /// The unbroken run of at most `length` bytes from `vptr`, and the pointer after it. The buffer is circular.
    #[inline]
    pub fn video_run(&self, vptr: u32, length: u32) -> (Range<u32>, u32) {
        let (start, wrap) = (vptr % DMA_MEMORY, self.vend % DMA_MEMORY + QUADWORD);
        let end = (start + length).min(if start < wrap { wrap } else { DMA_MEMORY });
        (start..end, if end == wrap { self.vstart } else { end % DMA_MEMORY })
    }

    #[inline]
    pub fn advance_video(&mut self, mut length: u32) {
        while length > 0 {
            let (run, next) = self.video_run(self.vptr, length);
            length -= run.end - run.start;
            self.vptr = next;
        }
    }

    /// The offset of the next sixteen samples. Fetching a buffer's last ones swaps the buffers.
    #[inline]
    pub fn fetch_sound(&mut self) -> u32 {
        let offset = self.sptr % DMA_MEMORY / QUADWORD * QUADWORD;
        if self.sptr == self.send_current {
            self.swap_sound_buffers();
        } else {
            self.sptr = (offset + QUADWORD) % DMA_MEMORY;
        }
        offset
    }

    /// How many fetches come before the one that swaps the buffers.
    #[inline]
    pub fn sound_fetches_before_swap(&self) -> u32 {
        self.send_current.wrapping_sub(self.sptr) % DMA_MEMORY / QUADWORD
    }

    /// With no new buffer, the old one plays again.
    fn swap_sound_buffers(&mut self) {
        self.sptr = self.sstart;
        if std::mem::take(&mut self.next_buffer_valid) {
            std::mem::swap(&mut self.send_current, &mut self.send_next);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn video_wraps_after_the_quadword_at_vend() {
        let mut pointers = Pointers { vstart: 0x100, vend: 0x1F0, vptr: 0x1E0, ..Pointers::default() };
        assert_eq!(pointers.video_run(0x1E0, 80), (0x1E0..0x200, 0x100));
        pointers.advance_video(80);
        assert_eq!(pointers.vptr, 0x130);
    }

    #[test]
    fn video_past_vend_runs_round_all_of_dma_memory() {
        let mut pointers = Pointers { vend: 0x1F0, vptr: DMA_MEMORY - 16, ..Pointers::default() };
        pointers.advance_video(48);
        assert_eq!(pointers.vptr, 32);
    }

    #[test]
    fn sound_swaps_buffers_and_repeats_the_last() {
        let mut pointers = Pointers::default();
        for (register, offset) in [(4, 0x100), (5, 0x110), (6, 0)] {
            pointers.write(register, offset);
        }
        assert!(!pointers.next_buffer_valid, "forcing a swap asks for the next buffer");
        pointers.write(4, 0x200);
        pointers.write(5, 0x220);
        assert_eq!(pointers.sound_fetches_before_swap(), 1);
        assert_eq!([(); 7].map(|()| pointers.fetch_sound()), [0x100, 0x110, 0x200, 0x210, 0x220, 0x200, 0x210]);
        assert!(!pointers.next_buffer_valid);
    }
}

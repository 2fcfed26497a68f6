//! VIDC (VL86C310, VIDC1a): the raster's counters, the palette, the cursor and the sound converter.
//!
//! The chip's state is [`Vidc`]. What it puts out is gathered apart, by [`Screen`] and [`Speaker`], so that a run is
//! the same whether or not anyone is looking. Not modelled: the test modes, the supremacy bit and FIFO underrun.

mod beam;
mod frame;
mod paint;
mod screen;
mod speaker;
#[cfg_attr(not(target_arch = "x86_64"), path = "no_vector.rs")]
mod vector;

use serde::{Deserialize, Serialize};

pub use beam::{Beam, LineEvents, Requests};
pub use frame::{Frame, Rect};
pub use screen::{LineData, Screen};
pub use speaker::{AUDIO_RATE, Speaker};

use crate::Time;

/// Register numbers: the address in a write's top byte, divided by four.
pub mod register {
    pub const BORDER_COLOUR: usize = 0x10;
    /// Colour 1; 2 and 3 follow.
    pub const CURSOR_COLOUR: usize = 0x11;
    /// Channel 7; 0 to 6 follow.
    pub const STEREO_IMAGE: usize = 0x18;
    pub const HCR: usize = 0x20;
    pub const HSWR: usize = 0x21;
    pub const HBSR: usize = 0x22;
    pub const HDSR: usize = 0x23;
    pub const HDER: usize = 0x24;
    pub const HBER: usize = 0x25;
    pub const HCSR: usize = 0x26;
    pub const HIR: usize = 0x27;
    pub const VCR: usize = 0x28;
    pub const VSWR: usize = 0x29;
    pub const VBSR: usize = 0x2A;
    pub const VDSR: usize = 0x2B;
    pub const VDER: usize = 0x2C;
    pub const VBER: usize = 0x2D;
    pub const VCSR: usize = 0x2E;
    pub const VCER: usize = 0x2F;
    pub const SFR: usize = 0x30;
    pub const CR: usize = 0x38;
}
use register::*;

/// Where things lie along a line, in pixels from the start of horizontal sync, or down a frame, in lines from the
/// start of vertical sync.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Axis {
    pub total: u32,
    pub sync_end: u32,
    pub border_start: u32,
    pub display_start: u32,
    pub display_end: u32,
    pub border_end: u32,
    pub cursor_start: u32,
    pub cursor_end: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Vidc {
    /// The low 24 bits of the last write to each register, in two halves because serde's arrays stop at 32.
    registers: [[u32; 32]; 2],
    clock_hz: u32,
    beam: Beam,
    /// When the sound FIFO next asks for sixteen samples.
    next_sound_fetch: Time,
}

impl Default for Vidc {
    /// A real chip's registers are undefined at power-on. These give a black 50 Hz frame with no display area.
    fn default() -> Self {
        let mut vidc =
            Self { registers: [[0; 32]; 2], clock_hz: 24_000_000, beam: Beam::default(), next_sound_fetch: Time::ZERO };
        for (register, value) in
            [(HCR, 255), (HBSR, 54), (HBER, 214), (VCR, 311), (VBSR, 34), (VBER, 290), (VDSR, 1023)]
        {
            vidc.write((register as u32) << 26 | value << 14);
        }
        vidc.write((SFR as u32) << 26 | 4);
        vidc.start_line();
        vidc
    }
}

impl Vidc {
    #[inline]
    pub fn write(&mut self, data: u32) {
        let register = (data >> 26) as usize;
        self.registers[register / 32][register % 32] = data & 0xFF_FFFF;
    }

    /// The low 24 bits of the last write to a [`register`].
    #[inline]
    pub fn register(&self, register: usize) -> u32 {
        self.registers[register / 32 % 2][register % 32]
    }

    /// The board's choice of oscillator.
    pub fn set_clock(&mut self, hz: u32) {
        self.clock_hz = hz;
    }

    #[inline]
    pub fn clock_hz(&self) -> u32 {
        self.clock_hz.clamp(8_000_000, 64_000_000)
    }

    #[inline]
    pub fn pixel_rate_hz(&self) -> u32 {
        self.clock_hz() * [2, 3, 4, 6][self.register(CR) as usize & 3] / 6
    }

    #[inline]
    pub fn bits_per_pixel(&self) -> u32 {
        1 << (self.register(CR) >> 2 & 3)
    }

    pub fn interlaced(&self) -> bool {
        self.register(CR) & 1 << 6 != 0
    }

    #[inline]
    fn count(&self, register: usize) -> u32 {
        self.register(register) >> 14 & 0x3FF
    }

    /// Horizontal registers count pairs of pixels, and the display's are early by the serialiser's delay.
    #[inline]
    pub fn horizontal(&self) -> Axis {
        let at = |register: usize, offset: u32| self.count(register) * 2 + offset;
        let delay = [19, 11, 7, 5][self.register(CR) as usize >> 2 & 3];
        let cursor_start = (self.register(HCSR) >> 13 & 0x7FF) + 6;
        Axis {
            total: at(HCR, 2),
            sync_end: at(HSWR, 2),
            border_start: at(HBSR, 1),
            display_start: at(HDSR, delay),
            display_end: at(HDER, delay),
            border_end: at(HBER, 1),
            cursor_start,
            cursor_end: cursor_start + 32,
        }
    }

    #[inline]
    pub fn vertical(&self) -> Axis {
        let at = |register: usize| self.count(register) + 1;
        Axis {
            total: at(VCR),
            sync_end: at(VSWR),
            border_start: at(VBSR),
            display_start: at(VDSR),
            display_end: at(VDER),
            border_end: at(VBER),
            cursor_start: at(VCSR),
            cursor_end: at(VCER),
        }
    }

    #[inline]
    pub fn beam(&self) -> &Beam {
        &self.beam
    }

    /// How long sixteen samples last. Each takes SFR + 2 cycles of the clock divided by 24.
    #[inline]
    pub fn sound_fetch_interval(&self) -> Time {
        Time(u64::from((self.register(SFR) & 0xFF) + 2) * 16 * 24 * Time::TICKS_PER_SECOND / u64::from(self.clock_hz()))
    }

    #[inline]
    pub fn next_sound_fetch(&self) -> Time {
        self.next_sound_fetch
    }

    /// Moves the sample clock past every fetch due by `now`. Returns the first one's time and how many there were.
    pub fn take_sound_fetches(&mut self, now: Time) -> (Time, u64) {
        let (first, interval) = (self.next_sound_fetch, self.sound_fetch_interval());
        let count = if first <= now { (now - first).0 / interval.0 + 1 } else { 0 };
        self.next_sound_fetch += interval * count;
        (first, count)
    }

    /// For channels 0 to 7: from 1, full left, to 7, full right.
    pub fn stereo_image(&self) -> [u8; 8] {
        std::array::from_fn(|channel| self.register(STEREO_IMAGE + (channel + 1) % 8) as u8 & 7)
    }
}

#[cfg(test)]
mod tests;

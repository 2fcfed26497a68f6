//! Colours, tints, patterns and the ways in which they combine with what is on the screen.

use serde::{Deserialize, Serialize};

use super::context::Context;
use crate::vdu::video::mode::Mode;

/// An extended colour fill: a byte of pixels for each of eight lines, from the top.
pub type Pattern = [u8; 8];

pub const FOREGROUND: usize = 0;
pub const BACKGROUND: usize = 1;
/// In a GCOL action: pixels of the background colour are left alone.
pub const TRANSPARENT: u8 = 8;
const INVERT: u8 = 4;

/// A colour as a program chose it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Ink {
    /// GCOL's first parameter: the operation in bits 0 to 3, and a pattern's number above.
    pub action: u8,
    pub colour: u8,
    pub tint: u8,
    /// Eight words of pixels from OS_SetColour, in place of all else.
    pub words: Option<[u32; 8]>,
}

impl Ink {
    pub fn plain(colour: u8, tint: u8) -> Self {
        Self { action: 0, colour, tint, words: None }
    }

    pub fn from_pixel(mode: &Mode, pixel: u32) -> Self {
        let gcol = pixel_to_gcol(pixel as u8);
        if mode.is_256_colour() {
            Self::plain(gcol >> 2, gcol << 6)
        } else {
            Self::plain((pixel & mode.last_colour) as u8, 0)
        }
    }

    pub fn pixel(&self, mode: &Mode) -> u32 {
        if mode.is_256_colour() {
            gcol_to_pixel(self.colour << 2 | self.tint >> 6).into()
        } else {
            u32::from(self.colour) & mode.last_colour
        }
    }
}

/// Where each bit of a 256-colour GCOL number (blue, green, red and tint, two bits each) lies in a pixel.
const PIXEL_BITS: [u8; 8] = [0, 1, 2, 4, 5, 6, 3, 7];

pub fn gcol_to_pixel(gcol: u8) -> u8 {
    (0..8).map(|bit| (gcol >> bit & 1) << PIXEL_BITS[bit]).sum()
}

pub fn pixel_to_gcol(pixel: u8) -> u8 {
    (0..8).map(|bit| (pixel >> PIXEL_BITS[bit] & 1) << bit).sum()
}

/// Any GCOL operation with any colour comes to `(screen | or) ^ eor`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effect {
    pub or: u32,
    pub eor: u32,
}

impl Effect {
    pub fn new(action: u8, colour: u32) -> Self {
        let (or, eor) = match action & 7 {
            0 => (!0, !colour),
            1 => (colour, 0),
            2 => (!colour, !colour),
            3 => (0, colour),
            4 => (0, !0),
            5 => (0, 0),
            6 => (colour, colour),
            _ => (!colour, 0),
        };
        Self { or, eor }
    }

    /// Changes only the bits in `mask`.
    pub fn apply(self, screen: u32, mask: u32) -> u32 {
        (screen | self.or & mask) ^ self.eor & mask
    }
}

/// An ink made ready for the screen: its effect on each line, by the line's height modulo 8.
#[derive(Clone, Copy, Debug, Default)]
pub struct Brush(pub [Effect; 8]);

impl Brush {
    pub fn solid(action: u8, colour: u32) -> Self {
        Self([Effect::new(action, colour); 8])
    }

    pub fn inverse() -> Self {
        Self::solid(INVERT, 0)
    }

    pub fn at(&self, y: i32) -> Effect {
        self.0[y as usize & 7]
    }
}

impl Context {
    /// An ink's pixels on one of eight lines, from the top.
    fn ink_word(&self, ink: &Ink, line: usize) -> u32 {
        match (ink.words, ink.action >> 4) {
            (Some(words), _) => words[line],
            (None, 0) => self.mode.solid(ink.pixel(&self.mode)),
            (None, number @ 1..=4) => {
                widen(&self.mode, u32::from_le_bytes([self.patterns[usize::from(number) - 1][line]; 4]))
            }
            (None, _) => u32::from_le_bytes(self.patterns.map(|pattern| pattern[line])),
        }
    }

    /// An ink's pixels at one height, in step with the pattern origin.
    pub fn pattern_word(&self, which: usize, y: i32) -> u32 {
        let word = self.ink_word(&self.inks[which], (self.pattern_origin.y - 1 - y) as usize & 7);
        word.rotate_left((self.pattern_origin.x as u32) << self.mode.log2_bpc & 31)
    }

    pub fn brush(&self, which: usize) -> Brush {
        let (action, mode) = (self.inks[which].action, &self.mode);
        let clear = mode.solid(self.inks[BACKGROUND].pixel(mode));
        Brush(std::array::from_fn(|y| {
            let word = self.pattern_word(which, y as i32);
            let Effect { or, eor } = Effect::new(action, word);
            let mask = if action & TRANSPARENT == 0 { !0 } else { differing_pixels(mode, word, clear) };
            Effect { or: or & mask, eor: eor & mask }
        }))
    }

    /// The background's colour or pattern, whatever its action.
    pub fn background_brush(&self) -> Brush {
        Brush(std::array::from_fn(|y| Effect::new(0, self.pattern_word(BACKGROUND, y as i32))))
    }

    /// VDU 23,2 to 5. The BBC Micro interleaved its pixels' bits, with the leftmost pixel's highest.
    pub fn define_pattern(&mut self, index: usize, bytes: Pattern) {
        let bits = 1 << self.mode.log2_bpp;
        let pixels = 8 / bits;
        let from_bbc =
            |byte: u8| (0..8).map(|bit| (byte >> bit & 1) << ((pixels - 1 - bit % pixels) * bits + bit / pixels)).sum();
        self.patterns[index] = if self.has_native_patterns { bytes } else { bytes.map(from_bbc) };
    }

    /// VDU 23,12 to 15: two colours for each of four lines.
    pub fn define_simple_pattern(&mut self, index: usize, colours: [u8; 8]) {
        let mode = self.mode;
        self.patterns[index] = std::array::from_fn(|line| {
            if mode.is_256_colour() {
                return gcol_to_pixel(colours[line].rotate_left(2));
            }
            let [left, right] = [0, 1].map(|side| mode.solid(colours[line % 4 * 2 + side].into()) as u8);
            let is_fine = mode.log2_bpc == 0 && mode.x_eig < mode.y_eig;
            let left_pixels = [0x55, 0x33, 0x0F][mode.log2_bpp as usize + usize::from(is_fine)];
            left & left_pixels | right & !left_pixels
        });
    }
}

/// Stores each pixel twice, in the modes that do so.
fn widen(mode: &Mode, word: u32) -> u32 {
    if mode.log2_bpc == mode.log2_bpp {
        return word;
    }
    let bits = 1 << mode.log2_bpp;
    (0..32 / bits).map(|index| (word >> (index / 2 * bits) & mode.pixel_mask()) << (index * bits)).sum()
}

fn differing_pixels(mode: &Mode, a: u32, b: u32) -> u32 {
    let bits = 1 << mode.log2_bpc;
    let masks = (0..32).step_by(bits).map(|shift| ((1 << bits) - 1) << shift);
    masks.filter(|mask| (a ^ b) & mask != 0).sum()
}

pub fn default_patterns(mode: &Mode) -> [Pattern; 4] {
    let pair = |a, b| [a, b, a, b];
    let lines = match mode.log2_bpp {
        0 if mode.x_eig < mode.y_eig => [pair(0x33, 0), pair(0x33, 0xCC), pair(0xFF, 0xCC), [0xC0, 0x30, 0x0C, 0x03]],
        0 => [pair(0x55, 0), pair(0x55, 0xAA), pair(0xFF, 0xAA), [0x88, 0x44, 0x22, 0x11]],
        1 => [pair(0x66, 0x55), pair(0x66, 0x99), pair(0xAA, 0x99), pair(0xEE, 0xBB)],
        2 => [pair(0x13, 0x31), pair(0x15, 0x51), pair(0x23, 0x32), pair(0x73, 0x37)],
        _ => [[0xFC, 0xFD, 0xFE, 0xFF], [3, 2, 1, 0], [0x23, 0x22, 0x21, 0x20], [0xDC, 0xDD, 0xDE, 0xDF]],
    };
    lines.map(|four| std::array::from_fn(|line| four[line % 4]))
}

//! Whole palettes, and tables that translate from one to another.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Continuation, Error, Os, Result, Routine, registers, vdu};
use syracuse_riscos::error;

use crate::palette::{CURRENT, Colours, mode_numbered};

// The flags of a table.
const IS_POINTER: u32 = 1;
const PREFER_CURRENT_PALETTE: u32 = 1 << 1;
const HAS_TRANSFER_FUNCTION: u32 = 1 << 2;
/// The table holds colours, in place of pixel values.
const AS_PALETTE: u32 = 1 << 24;
/// In the flags of a palette.
const BOTH_FLASH_STATES: u32 = 1 << 1;

const RESERVED_FLAGS: u32 = 0xA05;
/// In place of an area: the sprite is given by its address alone.
const NO_AREA: u32 = 256;
const CYCLES_PER_ENTRY: u32 = 300;

fn is_mode(source: u32) -> bool {
    source < NO_AREA || source == CURRENT
}

/// R0 and R1 give a mode and a palette, or else an area and a sprite. `fallback` is for a sprite with no palette.
fn source_colours(os: &Os, is_pointer: bool, fallback: u32) -> Result<Colours> {
    let [source, palette, ..] = os.frame.r;
    if is_mode(source) {
        return Colours::read(os, source, palette);
    }
    match vdu::sprite_colours(os, source, palette, is_pointer || source == NO_AREA)? {
        (number, colours) if colours.is_empty() => Colours::read(os, number, fallback),
        (number, colours) => Ok(Colours::listed(os, mode_numbered(os, number)?, colours)),
    }
}

/// The older calls only look at their flags for a sprite.
fn flags_for_sprite(os: &Os) -> u32 {
    if is_mode(os.reg(0)) { 0 } else { os.reg(5) }
}

pub fn select_table(os: &mut Os) -> Result {
    make_table(os, flags_for_sprite(os), false)
}

pub fn select_gcol_table(os: &mut Os) -> Result {
    make_table(os, flags_for_sprite(os) & (IS_POINTER | PREFER_CURRENT_PALETTE), true)
}

pub fn generate_table(os: &mut Os) -> Result {
    if os.reg(5) & !(IS_POINTER | PREFER_CURRENT_PALETTE | HAS_TRANSFER_FUNCTION | AS_PALETTE) != 0 {
        return Err(Error::new(RESERVED_FLAGS, "Reserved fields must be zero"));
    }
    make_table(os, os.reg(5), false)
}

fn make_table(os: &mut Os, flags: u32, is_gcol: bool) -> Result {
    let fallback = if flags & PREFER_CURRENT_PALETTE == 0 { 0 } else { CURRENT };
    let colours = source_colours(os, flags & IS_POINTER != 0, fallback)?.colours;
    let is_palette = flags & AS_PALETTE != 0;
    if os.reg(4) == 0 {
        target_colours(os)?;
        os.set_reg(4, colours.len() as u32 * if is_palette { 4 } else { 1 });
        return Ok(());
    }
    let done = if flags & HAS_TRANSFER_FUNCTION == 0 { colours.len() } else { 0 };
    Transfer { colours, done, is_gcol, is_palette }.go_on(os)
}

fn target_colours(os: &Os) -> Result<Colours> {
    Colours::read(os, os.reg(2), os.reg(3))
}

/// The source's colours, of which `done` have been through the caller's transfer function.
#[derive(Clone, Serialize, Deserialize)]
pub struct Transfer {
    colours: Vec<u32>,
    done: usize,
    is_gcol: bool,
    is_palette: bool,
}

impl Continuation for Transfer {
    const NAME: &str = "colour transfer";

    fn resume(mut self, os: &mut Os) -> Result {
        if let Some(colour) = self.colours.get_mut(self.done) {
            *colour = os.returned().r[0];
            self.done += 1;
        }
        self.go_on(os)
    }
}

impl Transfer {
    fn go_on(self, os: &mut Os) -> Result {
        let [_, _, _, _, buffer, _, workspace, function, ..] = os.frame.r;
        if let Some(&colour) = self.colours.get(self.done) {
            os.enter(os.gate(Routine { address: function, r12: workspace }, registers(&[colour])));
            os.then(self);
            return Ok(());
        }
        let target = target_colours(os)?;
        os.charge(CYCLES_PER_ENTRY * self.colours.len() as u32);
        if self.is_palette {
            return os.write_words(buffer, &self.colours);
        }
        let pixels = self.colours.iter().map(|&colour| target.nearest(colour));
        let table: Vec<u8> = pixels.map(|pixel| if self.is_gcol { target.gcol(pixel) } else { pixel } as u8).collect();
        os.write_bytes(buffer, &table)
    }
}

pub fn read_palette(os: &mut Os) -> Result {
    let [_, _, buffer, size, flags, ..] = os.frame.r;
    let copies = if flags & BOTH_FLASH_STATES == 0 { 1 } else { 2 };
    let colours = source_colours(os, flags & IS_POINTER != 0, 0)?.colours;
    let words: Vec<u32> = colours.iter().flat_map(|&colour| vec![colour; copies]).collect();
    let length = 4 * words.len() as u32;
    if buffer == 0 {
        os.set_reg(3, length);
        return Ok(());
    }
    let spare = size
        .checked_sub(length)
        .ok_or_else(|| Error::new(error::PALETTE_BUFFER_TOO_SMALL, "Buffer too small to read palette into"))?;
    os.frame.r[2..4].copy_from_slice(&[buffer.wrapping_add(length), spare]);
    os.write_words(buffer, &words)
}

pub fn write_palette(os: &mut Os) -> Result {
    let [target, sprite, list, _, flags, ..] = os.frame.r;
    let (stride, second_state) = if flags & BOTH_FLASH_STATES == 0 { (4, 0) } else { (8, 4) };
    if target == CURRENT {
        for logical in 0..(vdu::screen_mode(os).pixel_mask() + 1).min(16) {
            vdu::set_palette_colour(os, logical as u8, os.read_word(list.wrapping_add(stride * logical))?);
        }
        return Ok(());
    }
    let is_pointer = flags & IS_POINTER != 0;
    let mode = mode_numbered(os, vdu::sprite_colours(os, target, sprite, is_pointer)?.0)?;
    let offsets = (0..=mode.pixel_mask()).flat_map(|logical| [stride * logical, stride * logical + second_state]);
    let words: Result<Vec<u32>> = offsets.map(|offset| os.read_word(list.wrapping_add(offset))).collect();
    vdu::set_sprite_colours(os, target, sprite, is_pointer, &words?)
}

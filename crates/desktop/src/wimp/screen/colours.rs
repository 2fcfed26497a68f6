//! The Wimp's sixteen colours, and what stands for them in each depth of mode.

use syracuse_graphics::{Colours, dithered};
use syracuse_kernel::{Module, Os, Result, vdu};
use syracuse_riscos::swi;

use crate::wimp::state::Wimp;

pub const WHITE: u8 = 0;
pub const PALE_GREY: u8 = 1;
pub const LIGHT_GREY: u8 = 2;
pub const MID_GREY: u8 = 3;
pub const GREY: u8 = 4;
pub const BLACK: u8 = 7;
pub const RED: u8 = 11;
pub const CREAM: u8 = 12;
pub const ORANGE: u8 = 14;

pub const COUNT: usize = 16;
/// The sixteen, the border, and the pointer's three, as &BBGGRR00.
pub type Palette = [u32; COUNT + 4];
pub const USUAL_PALETTE: Palette = [
    0xFFFFFF00, 0xDDDDDD00, 0xBBBBBB00, 0x99999900, 0x77777700, 0x55555500, 0x33333300, 0x00000000, 0x99440000,
    0x00EEEE00, 0x00CC0000, 0x0000DD00, 0xBBEEEE00, 0x00885500, 0x00BBFF00, 0xFFBB0000, 0x77777700, 0xFFFF0000,
    0x99000000, 0x0000FF00,
];

/// GCOL's actions.
pub mod action {
    pub const OVERWRITE: u8 = 0;
    pub const AND: u8 = 2;
    pub const EXCLUSIVE_OR: u8 = 3;
}

// The kinds of VDU 19.
pub const STEADY: u8 = 16;
pub const BORDER_COLOUR: u8 = 24;
pub const POINTER_COLOUR: u8 = 25;
pub const SET_PALETTE: u8 = 19;

const BACKGROUND_BIT: u32 = 0x80;

pub fn palette(os: &Os) -> Palette {
    Wimp::of(os).screen.palette.unwrap_or(USUAL_PALETTE)
}

/// What a Wimp colour looks like, as &BBGGRR00.
pub fn true_colour(os: &Os, colour: u8) -> u32 {
    let index = usize::from(colour) % COUNT;
    Wimp::of(os).screen.stand_in_palette.map_or(palette(os)[index], |stand_in| stand_in[index])
}

/// The Wimp colours that a mode's pixels usually stand for, if it has at most sixteen.
pub fn usual_meanings(log2_bpp: u32) -> &'static [u8] {
    match log2_bpp {
        0 => &[0, 7],
        1 => &[0, 2, 5, 7],
        _ => &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
    }
}

/// The pixel that stands for a Wimp colour in the mode being drawn in.
pub fn pixel_of(os: &Os, colour: u8) -> u8 {
    if vdu::drawing_mode(os).log2_bpp == 2 && Wimp::of(os).screen.stand_in_palette.is_none() {
        return colour % COUNT as u8;
    }
    Colours::current(os).map_or(0, |shown| shown.nearest(true_colour(os, colour)) as u8)
}

/// With only two colours to draw in, the greys are stipples.
pub fn set_graphics_colour(os: &mut Os, colour: u8, action: u8, is_background: bool) {
    let is_stippled = vdu::drawing_mode(os).log2_bpp == 0 && colour % COUNT as u8 <= BLACK;
    if is_stippled && let Ok(shown) = Colours::current(os) {
        let pattern = dithered(&shown, true_colour(os, colour));
        return vdu::set_graphics_pattern(os, is_background, action, pattern);
    }
    let pixel = pixel_of(os, colour);
    vdu::set_graphics_pixel(os, is_background, action, pixel.into());
}

fn program_one(os: &mut Os, number: u8, kind: u8, colour: u32) -> Result {
    let [_, red, green, blue] = colour.to_le_bytes();
    vdu::show_bytes(os, &[SET_PALETTE, number, kind, red, green, blue])
}

pub fn program_pointer(os: &mut Os) -> Result {
    let palette = palette(os);
    (1..).zip(&palette[COUNT + 1..]).try_for_each(|(number, &colour)| program_one(os, number, POINTER_COLOUR, colour))
}

/// Gives the screen, the border and the pointer the Wimp's colours.
pub fn program(os: &mut Os) -> Result {
    let (mode, palette) = (vdu::screen_mode(os), palette(os));
    let meanings = if mode.is_256_colour() { &[] } else { usual_meanings(mode.log2_bpp) };
    for (pixel, &colour) in (0..).zip(meanings) {
        program_one(os, pixel, STEADY, palette[usize::from(colour)])?;
    }
    program_one(os, 0, BORDER_COLOUR, palette[COUNT])?;
    os.try_swi(swi::ColourTrans_InvalidateCache, &[]);
    program_pointer(os)
}

/// Wimp_SetColour.
pub fn set_colour(os: &mut Os) {
    let code = os.reg(0);
    set_graphics_colour(os, code as u8 & 15, code as u8 >> 4 & 7, code & BACKGROUND_BIT != 0);
}

pub fn set_text_colour(os: &mut Os, colour: u8, is_background: bool) {
    let pixel = pixel_of(os, colour);
    vdu::set_text_pixel(os, is_background, pixel.into());
}

/// Wimp_TextColour.
pub fn text_colour(os: &mut Os) {
    set_text_colour(os, os.reg(0) as u8, os.reg(0) & BACKGROUND_BIT != 0);
}

/// Schedules the choice of an outline font's colours. Font 0 is the current one.
pub fn choose_font_colours(os: &mut Os, font: u32, background: u8, foreground: u8) {
    const MOST_SHADES: u32 = 14;
    let [background, foreground] = [background, foreground].map(|colour| true_colour(os, colour));
    os.try_swi(swi::ColourTrans_SetFontColours, &[font, background, foreground, MOST_SHADES]);
}

/// Wimp_SetFontColours.
pub fn set_font_colours(os: &mut Os) {
    choose_font_colours(os, 0, os.reg(1) as u8, os.reg(2) as u8);
}

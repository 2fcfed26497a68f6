//! The Wimp's sixteen colours, and what stands for them in each depth of mode.

use syracuse_kernel::vdu::{self, Mode};
use syracuse_kernel::{Module, Os, Result, modules};
use syracuse_riscos::{service, swi};

use crate::wimp::state::Wimp;

pub const WHITE: u8 = 0;
pub const PALE_GREY: u8 = 1;
pub const LIGHT_GREY: u8 = 2;
pub const MID_GREY: u8 = 3;
pub const GREY: u8 = 4;
pub const BLACK: u8 = 7;
pub const RED: u8 = 11;
pub const CREAM: u8 = 12;

/// As &BBGGRR00: the sixteen, the border, and the pointer's three.
const USUAL_PALETTE: [u32; 20] = [
    0xFFFFFF00, 0xDDDDDD00, 0xBBBBBB00, 0x99999900, 0x77777700, 0x55555500, 0x33333300, 0x00000000, 0x99440000,
    0x00EEEE00, 0x00CC0000, 0x0000DD00, 0xBBEEEE00, 0x00885500, 0x00BBFF00, 0xFFBB0000, 0x77777700, 0xFFFF0000,
    0x99000000, 0x0000FF00,
];
const BORDER: usize = 16;
const BACKGROUND_BIT: u32 = 0x80;

pub fn palette(os: &Os) -> [u32; 20] {
    Wimp::of(os).screen.palette.unwrap_or(USUAL_PALETTE)
}

/// The Wimp colours that a mode's or a sprite's pixels stand for, if it has at most sixteen.
pub fn meanings(log2_bpp: u32) -> &'static [u8] {
    match log2_bpp {
        0 => &[0, 7],
        1 => &[0, 2, 5, 7],
        _ => &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
    }
}

fn distance(a: u32, b: u32) -> u32 {
    let [a, b] = [a, b].map(u32::to_le_bytes);
    [(1, 2), (2, 4), (3, 1)].iter().map(|&(gun, weight)| u32::from(a[gun].abs_diff(b[gun])).pow(2) * weight).sum()
}

/// The pixel of the mode being drawn in that comes nearest to a colour.
pub fn nearest_pixel(os: &Os, colour: u32) -> u8 {
    let (mode, palette) = (vdu::drawing_mode(os), palette(os));
    let entries = vdu::default_entries(&mode);
    let shown = |pixel: u32| match mode.is_256_colour() {
        true => vdu::pixel_colour(&mode, &entries, pixel, 0),
        false => palette[usize::from(meanings(mode.log2_bpp)[pixel as usize])],
    };
    (0..=mode.pixel_mask()).min_by_key(|&pixel| distance(shown(pixel), colour)).unwrap_or(0) as u8
}

pub fn pixel_of(os: &Os, colour: u8) -> u8 {
    match vdu::drawing_mode(os).log2_bpp {
        2 => colour & 15,
        _ => nearest_pixel(os, palette(os)[usize::from(colour & 15)]),
    }
}

/// Eight lines of a pattern of black on white that is about as dark as a colour.
fn stipple(colour: u32) -> [u32; 8] {
    const ORDER: [[u32; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
    let [_, red, green, blue] = colour.to_le_bytes().map(u32::from);
    let darkness = 16 - (3 * red + 6 * green + blue + 80) / 160;
    std::array::from_fn(|y| (0..32).filter(|&x| ORDER[y % 4][x % 4] < darkness).map(|x| 1 << x).sum())
}

pub fn set_graphics_colour(os: &mut Os, colour: u8, action: u8, is_background: bool) {
    if vdu::drawing_mode(os).log2_bpp == 0 && !matches!(colour, WHITE | BLACK) {
        let pattern = stipple(palette(os)[usize::from(colour & 15)]);
        return vdu::set_graphics_pattern(os, is_background, action, pattern);
    }
    let pixel = pixel_of(os, colour);
    vdu::set_graphics_pixel(os, is_background, action, pixel.into());
}

/// Gives the screen, the border and the pointer the Wimp's colours.
pub fn program(os: &mut Os) -> Result {
    const SET_PALETTE: u8 = 19;
    const STEADY: u8 = 16;
    const BORDER_COLOUR: u8 = 24;
    const POINTER_COLOUR: u8 = 25;
    let (mode, palette): (Mode, _) = (vdu::screen_mode(os), palette(os));
    let meanings = if mode.is_256_colour() { &[] } else { meanings(mode.log2_bpp) };
    let pixels = (0..).zip(meanings).map(|(pixel, &colour)| (pixel, STEADY, palette[usize::from(colour)]));
    let pointer = (1..).zip(&palette[BORDER + 1..]).map(|(number, &colour)| (number, POINTER_COLOUR, colour));
    for (number, kind, colour) in pixels.chain([(0, BORDER_COLOUR, palette[BORDER])]).chain(pointer) {
        let [_, red, green, blue] = colour.to_le_bytes();
        vdu::show_bytes(os, &[SET_PALETTE, number, kind, red, green, blue])?;
    }
    os.try_swi(swi::ColourTrans_InvalidateCache, &[]);
    Ok(())
}

pub fn change_palette(os: &mut Os, palette: [u32; 20]) -> Result {
    Wimp::of_mut(os).screen.palette = Some(palette.map(|colour| colour & !0xFF));
    program(os)?;
    modules::service_call(os, &[0, service::WIMP_PALETTE]);
    Ok(())
}

pub fn set_palette(os: &mut Os) -> Result {
    change_palette(os, os.read_words(os.reg(1))?)
}

pub fn read_palette(os: &mut Os) -> Result {
    const TRUE_COLOURS: u32 = 0x4555_5254;
    let precision = if os.reg(2) == TRUE_COLOURS { 0xFFFF_FF00 } else { 0xF0F0_F000 };
    let mut words = palette(os).map(|colour| colour & precision);
    for (colour, word) in (0..16).zip(&mut words) {
        let pixel = pixel_of(os, colour);
        *word |= u32::from(if vdu::drawing_mode(os).is_256_colour() { vdu::pixel_to_gcol(pixel) } else { pixel });
    }
    os.write_words(os.reg(1), &words)
}

pub fn set_colour(os: &mut Os) {
    let code = os.reg(0);
    set_graphics_colour(os, code as u8 & 15, code as u8 >> 4 & 7, code & BACKGROUND_BIT != 0);
}

pub fn set_text_colour(os: &mut Os, colour: u8, is_background: bool) {
    let pixel = pixel_of(os, colour);
    vdu::set_text_pixel(os, is_background, pixel.into());
}

pub fn text_colour(os: &mut Os) {
    set_text_colour(os, os.reg(0) as u8, os.reg(0) & BACKGROUND_BIT != 0);
}

/// Schedules the choice of an outline font's colours. Font 0 is the current one.
pub fn choose_font_colours(os: &mut Os, font: u32, background: u8, foreground: u8) {
    const MOST_SHADES: u32 = 14;
    let [background, foreground] = [background, foreground].map(|colour| palette(os)[usize::from(colour & 15)]);
    os.try_swi(swi::ColourTrans_SetFontColours, &[font, background, foreground, MOST_SHADES]);
}

pub fn set_font_colours(os: &mut Os) {
    choose_font_colours(os, 0, os.reg(1) as u8, os.reg(2) as u8);
}

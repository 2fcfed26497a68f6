//! The calls that match one colour, or a font's two.

use syracuse_kernel::{Os, Result, vdu};

use crate::fonts;
use crate::palette::{Colours, dithered};
use crate::services::{charge, give};

// A call's flags.
const IS_BACKGROUND: u32 = 1 << 7;
const DITHER: u32 = 1 << 8;

const CYCLES_PER_MATCH: u32 = 500;
const CYCLES_PER_PATTERN: u32 = 10_000;

/// What is done with a colour that has been matched.
#[derive(Clone, Copy)]
pub enum Purpose {
    Gcol,
    Pixel,
    GcolForMode,
    PixelForMode,
    SetGraphics,
    SetText,
}

pub fn nearest(os: &mut Os, purpose: Purpose) -> Result {
    let [wanted, _, _, flags, action, ..] = os.frame.r;
    let colours = colours_for(os, purpose)?;
    use_match(os, purpose, &colours, colours.nearest(wanted));
    if matches!(purpose, Purpose::SetGraphics) && flags & DITHER != 0 {
        charge(os, CYCLES_PER_PATTERN);
        os.set_reg(3, flags);
        vdu::set_graphics_pattern(os, flags & IS_BACKGROUND != 0, action as u8, dithered(&colours, wanted));
    }
    Ok(())
}

pub fn furthest(os: &mut Os, purpose: Purpose) -> Result {
    let colours = colours_for(os, purpose)?;
    use_match(os, purpose, &colours, colours.furthest(os.reg(0)));
    Ok(())
}

fn colours_for(os: &Os, purpose: Purpose) -> Result<Colours> {
    match purpose {
        Purpose::GcolForMode | Purpose::PixelForMode => Colours::read(os, os.reg(1), os.reg(2)),
        _ => Colours::current(os),
    }
}

fn use_match(os: &mut Os, purpose: Purpose, colours: &Colours, pixel: u32) {
    let [_, _, _, flags, action, ..] = os.frame.r;
    os.charge(CYCLES_PER_MATCH);
    os.set_reg(0, colours.gcol(pixel));
    match purpose {
        Purpose::Gcol | Purpose::GcolForMode => {}
        Purpose::Pixel | Purpose::PixelForMode => os.set_reg(0, pixel),
        Purpose::SetGraphics => {
            vdu::set_graphics_pixel(os, flags & IS_BACKGROUND != 0, action as u8, pixel);
            os.frame.r[2..4].copy_from_slice(&[colours.mode.log2_bpp, flags & IS_BACKGROUND]);
        }
        Purpose::SetText => vdu::set_text_pixel(os, flags & IS_BACKGROUND != 0, pixel),
    }
}

pub fn gcol_to_colour_number(os: &mut Os) -> Result {
    os.set_reg(0, vdu::gcol_to_pixel(os.reg(0) as u8).into());
    Ok(())
}

pub fn colour_number_to_gcol(os: &mut Os) -> Result {
    os.set_reg(0, vdu::pixel_to_gcol(os.reg(0) as u8).into());
    Ok(())
}

pub fn set_colour(os: &mut Os) -> Result {
    let [gcol, _, _, flags, action, ..] = os.frame.r;
    let pixel = if vdu::drawing_mode(os).is_256_colour() { vdu::gcol_to_pixel(gcol as u8).into() } else { gcol };
    vdu::set_graphics_pixel(os, flags & IS_BACKGROUND != 0, action as u8, pixel);
    Ok(())
}

pub fn return_font_colours(os: &mut Os) -> Result {
    font_colours(os, false)
}

pub fn set_font_colours(os: &mut Os) -> Result {
    font_colours(os, true)
}

fn font_colours(os: &mut Os, is_to_be_set: bool) -> Result {
    let [handle, background, foreground, most, ..] = os.frame.r;
    let wanted = fonts::TrueColours { background, foreground, most };
    let logical = fonts::match_colours(os, wanted)?;
    if is_to_be_set {
        fonts::choose_colours(os, handle, logical, Some(wanted))?;
    }
    if !vdu::drawing_mode(os).is_256_colour() {
        os.set_reg(1, logical.background.into());
    }
    give(os, 2, &[logical.foreground.into(), logical.offset.into()]);
    Ok(())
}

//! The calls that change and describe the Wimp's palette.

use syracuse_graphics::from_top_bits;
use syracuse_kernel::{Error, Module, Os, Result, first_word, layout, modules, vdu};
use syracuse_riscos::service;

use super::colours::{self, BORDER_COLOUR, COUNT, POINTER_COLOUR, Palette, SET_PALETTE, STEADY, USUAL_PALETTE};
use crate::wimp::state::{NONE, Wimp, errors};

fn change(os: &mut Os, mut palette: Palette) -> Result {
    palette = palette.map(|colour| colour & !0xFF);
    palette[..COUNT].iter_mut().for_each(|colour| *colour = from_top_bits(*colour));
    let screen = &mut Wimp::of_mut(os).screen;
    screen.palette = Some(palette);
    screen.stand_in_palette = None;
    colours::program(os)?;
    modules::service_call(os, &[0, service::WIMP_PALETTE]);
    Ok(())
}

/// Wimp_SetPalette.
pub fn set(os: &mut Os) -> Result {
    change(os, os.read_words(os.reg(1))?)
}

/// Wimp_ReadPalette.
pub fn read(os: &mut Os) -> Result {
    const TRUE_COLOURS: u32 = u32::from_le_bytes(*b"TRUE");
    if os.reg(1) < layout::APPLICATION {
        return Err(errors::bad_r1());
    }
    let precision = if os.reg(2) == TRUE_COLOURS { 0xFFFF_FF00 } else { 0xF0F0_F000 };
    let mut words = colours::palette(os).map(|colour| colour & precision);
    for (colour, word) in (0..).zip(&mut words[..COUNT]) {
        let pixel = colours::pixel_of(os, colour);
        let gcol = if vdu::drawing_mode(os).is_256_colour() { vdu::pixel_to_gcol(pixel) } else { pixel };
        *word = colours::true_colour(os, colour) & precision | u32::from(gcol);
    }
    os.write_words(os.reg(1), &words)
}

/// A palette file is exactly the twenty VDU sequences that set the colours, in order.
fn parse(file: &[u8]) -> Option<Palette> {
    let sixteen = (0..COUNT as u8).map(|number| (number, STEADY));
    let places = sixteen.chain([(0, BORDER_COLOUR)]).chain((1..=3).map(|number| (number, POINTER_COLOUR)));
    let (sequences, []) = file.as_chunks() else { return None };
    let colour = |(&[code, number, kind, red, green, blue], place): (&[u8; 6], (u8, u8))| {
        (code == SET_PALETTE && (number, kind) == place).then(|| u32::from_le_bytes([0, red, green, blue]))
    };
    let colours: Vec<u32> = sequences.iter().zip(places).map(colour).collect::<Option<_>>()?;
    colours.try_into().ok().filter(|_| sequences.len() == USUAL_PALETTE.len())
}

/// `*WimpPalette`.
pub fn load(os: &mut Os, tail: &str) -> Result {
    let file = super::sprites::read_file(os, first_word(tail).0)?;
    change(os, parse(&file).ok_or_else(|| Error::new(0x294, "Error in palette file"))?)
}

/// Wimp_SetColourMapping. For each table, -1 brings back the usual one and 0 keeps what there is.
pub fn set_mapping(os: &mut Os) -> Result {
    let [_, palette, tables @ .., _, _, _, _, _] = os.frame.r;
    for (log2_bpp, table) in (0..).zip(tables) {
        let meanings = match table {
            0 => continue,
            NONE => Vec::new(),
            _ => os.read_bytes(table, colours::usual_meanings(log2_bpp).len() as u32)?,
        };
        Wimp::of_mut(os).screen.sprite_meanings[log2_bpp as usize] = meanings;
    }
    if palette == NONE {
        let mut usual = colours::palette(os);
        usual[..COUNT].copy_from_slice(&USUAL_PALETTE[..COUNT]);
        return change(os, usual);
    }
    let stand_in = (palette != 0).then(|| os.read_words(palette)).transpose()?;
    Wimp::of_mut(os).screen.stand_in_palette = stand_in.map(|words| words.map(|colour| colour & !0xFF));
    Ok(())
}

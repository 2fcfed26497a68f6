//! ColourTrans: the nearest that a mode and its palette can come to a colour. There is no calibration or dithering.

use serde::{Deserialize, Serialize};
use syracuse_kernel::vdu::Mode;
use syracuse_kernel::{Calls, Error, Module, Os, Result, vdu};
use syracuse_riscos::{error, swi};

const CURRENT: u32 = u32::MAX;
/// In a call's flags: the colour is for the background.
const IS_BACKGROUND: u32 = 1 << 7;
/// How much an error in red, green and blue counts.
const LOADINGS: [u32; 3] = [2, 4, 1];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ColourTrans;

impl Module for ColourTrans {
    const TITLE: &str = "ColourTrans";
    const VERSION: Option<&str> = Some("1.07");

    fn register(calls: &mut Calls) {
        calls.swi(swi::ColourTrans_SelectTable, |os| select_table(os, false));
        calls.swi(swi::ColourTrans_GenerateTable, |os| select_table(os, false));
        calls.swi(swi::ColourTrans_SelectGCOLTable, |os| select_table(os, true));
        for (nearest, opposite, purpose) in MATCHING_CALLS {
            calls.swi(nearest, move |os| match_colour(os, purpose, false));
            calls.swi(opposite, move |os| match_colour(os, purpose, true));
        }
        calls.swi(swi::ColourTrans_GCOLToColourNumber, |os| os.set_reg(0, vdu::gcol_to_pixel(os.reg(0) as u8).into()));
        calls.swi(swi::ColourTrans_ColourNumberToGCOL, |os| os.set_reg(0, vdu::pixel_to_gcol(os.reg(0) as u8).into()));
        calls.swi(swi::ColourTrans_ReadPalette, read_palette);
        calls.swi(swi::ColourTrans_WritePalette, write_palette);
        calls.swi(swi::ColourTrans_SetColour, set_colour);
        // There is no cache.
        calls.swi(swi::ColourTrans_InvalidateCache, |_| {});
    }
}

/// What is done with a colour that has been matched.
#[derive(Clone, Copy)]
enum Purpose {
    Gcol,
    Pixel,
    GcolForMode,
    PixelForMode,
    SetGraphics,
    SetText,
}

/// The call for the nearest colour, and the call for the furthest.
const MATCHING_CALLS: [(u32, u32, Purpose); 6] = [
    (swi::ColourTrans_ReturnGCOL, swi::ColourTrans_ReturnOppGCOL, Purpose::Gcol),
    (swi::ColourTrans_ReturnColourNumber, swi::ColourTrans_ReturnOppColourNumber, Purpose::Pixel),
    (swi::ColourTrans_ReturnGCOLForMode, swi::ColourTrans_ReturnOppGCOLForMode, Purpose::GcolForMode),
    (swi::ColourTrans_ReturnColourNumberForMode, swi::ColourTrans_ReturnOppColourNumberForMode, Purpose::PixelForMode),
    (swi::ColourTrans_SetGCOL, swi::ColourTrans_SetOppGCOL, Purpose::SetGraphics),
    (swi::ColourTrans_SetTextColour, swi::ColourTrans_SetOppTextColour, Purpose::SetText),
];

/// A mode, and the colour of each of its pixel values as &BBGGRR00.
struct Colours {
    mode: Mode,
    colours: Vec<u32>,
}

impl Colours {
    fn current(os: &Os) -> Result<Self> {
        Self::read(os, CURRENT, CURRENT)
    }

    /// From a mode's number and a palette, which is the current one, the mode's default (0) or a list of words.
    fn read(os: &Os, number: u32, address: u32) -> Result<Self> {
        let mode = mode_numbered(os, number)?;
        let count = (mode.pixel_mask() + 1).min(16);
        let entries = match address {
            CURRENT => vdu::palette_entries(os),
            0 => vdu::default_entries(&mode).to_vec(),
            _ => {
                let words: Result<Vec<u32>> = (0..count).map(|n| os.read_word(address.wrapping_add(4 * n))).collect();
                return Ok(Self::listed(mode, words?));
            }
        };
        let colours = (0..=mode.pixel_mask()).map(|pixel| vdu::pixel_colour(&mode, &entries, pixel, 0));
        Ok(Self { mode, colours: colours.collect() })
    }

    /// A 256-colour palette may list only the sixteen entries that VIDC has.
    fn listed(mode: Mode, mut colours: Vec<u32>) -> Self {
        if mode.is_256_colour() && colours.len() < 256 {
            colours.resize(16, 0);
            let to_vidc = |word: &u32| [(word >> 12 & 0xF | word >> 16 & 0xF0 | word >> 20 & 0xF00) as u16; 2];
            let entries: Vec<[u16; 2]> = colours.iter().map(to_vidc).collect();
            colours = (0..256).map(|pixel| vdu::pixel_colour(&mode, &entries, pixel, 0)).collect();
        }
        colours.resize(mode.pixel_mask() as usize + 1, 0);
        Self { mode, colours }
    }

    /// The pixel value that is nearest to a colour, or furthest from it.
    fn pick(&self, wanted: u32, is_opposite: bool) -> u32 {
        let distance = |&pixel: &usize| -> i64 {
            let guns = self.colours[pixel].to_le_bytes().into_iter().zip(wanted.to_le_bytes()).skip(1);
            let sum: i64 =
                guns.zip(LOADINGS).map(|((a, b), loading)| i64::from(a.abs_diff(b)).pow(2) * i64::from(loading)).sum();
            sum
        };
        let pixels = 0..self.colours.len();
        if is_opposite { pixels.max_by_key(distance) } else { pixels.min_by_key(distance) }.unwrap_or(0) as u32
    }

    fn gcol(&self, pixel: u32) -> u32 {
        if self.mode.is_256_colour() { vdu::pixel_to_gcol(pixel as u8).into() } else { pixel }
    }
}

fn mode_numbered(os: &Os, number: u32) -> Result<Mode> {
    let mode = if number == CURRENT { Some(vdu::drawing_mode(os)) } else { vdu::numbered_mode(os, number) };
    mode.ok_or_else(|| Error::new(error::BAD_COLOUR_MODE, "Bad MODE"))
}

/// R0 and R1 give a mode and a palette, or else an area and a sprite.
fn source_colours(os: &Os, is_pointer: bool) -> Result<Colours> {
    let [source, palette, ..] = os.frame.r;
    if source < 256 || source == CURRENT {
        return Colours::read(os, source, palette);
    }
    match vdu::sprite_colours(os, source, palette, is_pointer || source == 256)? {
        (number, colours) if colours.is_empty() => Colours::read(os, number, 0),
        (number, colours) => Ok(Colours::listed(mode_numbered(os, number)?, colours)),
    }
}

fn select_table(os: &mut Os, is_gcol: bool) -> Result {
    let [_, _, mode, palette, buffer, flags, ..] = os.frame.r;
    let (source, target) = (source_colours(os, flags & 1 != 0)?, Colours::read(os, mode, palette)?);
    if buffer == 0 {
        os.set_reg(4, source.colours.len() as u32);
        return Ok(());
    }
    let pixels = source.colours.iter().map(|&colour| target.pick(colour, false));
    let table: Vec<u8> = pixels.map(|pixel| if is_gcol { target.gcol(pixel) } else { pixel } as u8).collect();
    os.charge(300 * table.len() as u32);
    os.write_bytes(buffer, &table)
}

fn set_graphics_colour(os: &mut Os, pixel: u32) {
    let [_, _, _, flags, action, ..] = os.frame.r;
    vdu::set_graphics_pixel(os, flags & IS_BACKGROUND != 0, action as u8, pixel);
}

fn read_palette(os: &mut Os) -> Result {
    const BOTH_FLASH_STATES: u32 = 2;
    let [_, _, buffer, size, flags, ..] = os.frame.r;
    let copies = if flags & BOTH_FLASH_STATES == 0 { 1 } else { 2 };
    let words: Vec<u32> = source_colours(os, flags & 1 != 0)?.colours.iter().flat_map(|&it| vec![it; copies]).collect();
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

/// Only the screen's palette can be written.
fn write_palette(os: &mut Os) -> Result {
    let [target, _, list, _, flags, ..] = os.frame.r;
    if target != CURRENT {
        return Err(Error::unsupported("ColourTrans_WritePalette on a sprite"));
    }
    let stride = if flags & 2 == 0 { 4 } else { 8 };
    for logical in 0..(vdu::screen_mode(os).pixel_mask() + 1).min(16) {
        vdu::set_palette_colour(os, logical as u8, os.read_word(list.wrapping_add(stride * logical))?);
    }
    Ok(())
}

fn match_colour(os: &mut Os, purpose: Purpose, is_opposite: bool) -> Result {
    let [wanted, mode, palette, flags, ..] = os.frame.r;
    let is_for_mode = matches!(purpose, Purpose::GcolForMode | Purpose::PixelForMode);
    let colours = if is_for_mode { Colours::read(os, mode, palette)? } else { Colours::current(os)? };
    let pixel = colours.pick(wanted, is_opposite);
    os.charge(500);
    os.set_reg(0, colours.gcol(pixel));
    match purpose {
        Purpose::Gcol | Purpose::GcolForMode => {}
        Purpose::Pixel | Purpose::PixelForMode => os.set_reg(0, pixel),
        Purpose::SetGraphics => {
            set_graphics_colour(os, pixel);
            os.frame.r[2..4].copy_from_slice(&[colours.mode.log2_bpp, flags & IS_BACKGROUND]);
        }
        Purpose::SetText => vdu::set_text_pixel(os, flags & IS_BACKGROUND != 0, pixel),
    }
    Ok(())
}

fn set_colour(os: &mut Os) {
    let gcol = os.reg(0);
    let pixel = if vdu::drawing_mode(os).is_256_colour() { vdu::gcol_to_pixel(gcol as u8).into() } else { gcol };
    set_graphics_colour(os, pixel);
}

//! The palette and the inks, as the drivers and other modules change them.

use syracuse_riscos::os_byte::variable;

use crate::vdu::canvas::colour::Ink;
use crate::vdu::canvas::state::Vdu;
use crate::vdu::video::display::Display;
use crate::vdu::video::mode::Mode;
use crate::vdu::video::palette::{BORDER, ENTRIES, STEADY, default_entries};
use crate::{Module, Os, Result};

/// The frames for which each of the two colours shows; with 0, for ever.
pub const FLASH_PERIODS: [u8; 2] = [variable::FIRST_FLASH_PERIOD, variable::SECOND_FLASH_PERIOD];

/// VDU 20.
pub fn reset(os: &mut Os) {
    let Vdu { palette, display: Display { mode, .. }, .. } = os.modules.get_mut();
    palette.entries[..BORDER].copy_from_slice(&default_entries(mode));
    palette.entries[BORDER] = [0; 2];
    (0..ENTRIES).for_each(|index| palette.program(os.machine, mode, index));
}

pub fn set(os: &mut Os, parameters: [u8; 5]) {
    os.charge(250);
    let vdu = os.modules.get_mut::<Vdu>();
    vdu.palette.set(os.machine, &vdu.display.mode, parameters);
}

pub fn show_phase(os: &mut Os, phase: usize) {
    os.set_byte_variable(variable::FLASH_COUNTER, os.byte_variable(FLASH_PERIODS[phase]));
    let Vdu { palette, display: Display { mode, .. }, .. } = os.modules.get_mut();
    palette.phase = phase;
    // Only flashing entries are rewritten: programs set the others in VIDC behind our back.
    for index in (0..ENTRIES).filter(|&index| palette.entries[index][0] != palette.entries[index][1]) {
        palette.program(os.machine, mode, index);
    }
}

pub fn flash(os: &mut Os) {
    match os.byte_variable(variable::FLASH_COUNTER) {
        0 => {}
        1 => show_phase(os, Vdu::of(os).palette.phase ^ 1),
        count => os.set_byte_variable(variable::FLASH_COUNTER, count - 1),
    }
}

/// OS_Byte 9 and 10, and VDU 23,9 and 10. Gives the old period.
pub fn set_flash_period(os: &mut Os, phase: usize, frames: u8) -> u8 {
    let old = os.byte_variable(FLASH_PERIODS[phase]);
    os.set_byte_variable(FLASH_PERIODS[phase], frames);
    if os.byte_variable(variable::FLASH_COUNTER) == 0 {
        show_phase(os, phase);
    }
    old
}

/// OS_Word 11.
pub fn read_to_block(os: &mut Os) -> Result {
    let logical = os.read_byte(os.reg(1))?;
    let [first, _] = Vdu::of(os).palette.read(&Vdu::of(os).display.mode, logical.into(), STEADY);
    os.write_word(os.reg(1).wrapping_add(1), first)
}

/// The default owner of PaletteV: R4 is 1 to read an entry or 2 to set one, and comes back 0.
pub fn own_palette_vector(os: &mut Os) {
    let [logical, kind, colour, _, reason, ..] = os.frame.r;
    let [supremacy, red, green, blue] = colour.to_le_bytes();
    match reason {
        1 => {
            let colours = Vdu::of(os).palette.read(&Vdu::of(os).display.mode, logical, kind as u8);
            os.frame.r[2..4].copy_from_slice(&colours.map(|colour| colour & !0x7F));
        }
        2 => set(os, [logical as u8, kind as u8 | supremacy & 0x80, red, green, blue]),
        _ => return,
    }
    os.set_reg(4, 0);
}

/// The mode of whatever is drawn in: the screen, or a sprite.
pub fn drawing_mode(os: &Os) -> Mode {
    Vdu::of(os).context.mode
}

pub fn screen_mode(os: &Os) -> Mode {
    Vdu::of(os).display.mode
}

/// A standard mode, or one that a module has described.
pub fn numbered_mode(os: &Os, number: u32) -> Option<Mode> {
    Vdu::of(os).known_mode(number)
}

/// The two colours of each of VIDC's entries.
pub fn palette_entries(os: &Os) -> Vec<[u16; 2]> {
    Vdu::of(os).palette.entries.to_vec()
}

/// Gives a logical colour a steady &BBGGRR00.
pub fn set_palette_colour(os: &mut Os, logical: u8, colour: u32) {
    let [_, red, green, blue] = colour.to_le_bytes();
    set(os, [logical, STEADY, red, green, blue]);
}

/// Makes graphics' foreground or background this pixel value, with a GCOL action.
pub fn set_graphics_pixel(os: &mut Os, is_background: bool, action: u8, pixel: u32) {
    let context = &mut Vdu::of_mut(os).context;
    context.inks[usize::from(is_background)] = Ink { action, ..Ink::from_pixel(&context.mode, pixel) };
}

pub fn set_text_pixel(os: &mut Os, is_background: bool, pixel: u32) {
    let context = &mut Vdu::of_mut(os).context;
    context.text_inks[usize::from(is_background)] = Ink::from_pixel(&context.mode, pixel);
}

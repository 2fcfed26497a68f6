//! The palette, with its flashing colours.

use serde::{Deserialize, Serialize};
use syracuse_machine::Machine;

use super::display::write_vidc;
use super::mode::{BBC_GAP, HIGH_RES_MONO, Mode, TELETEXT};

pub const BORDER: usize = 16;
pub const ENTRIES: usize = 20;
const SUPREMACY: u16 = 1 << 12;

// The kinds of VDU 19, beyond the sixteen physical colours.
pub const STEADY: u8 = 16;
pub const FIRST_FLASH: u8 = 17;
pub const SECOND_FLASH: u8 = 18;
pub const BORDER_COLOUR: u8 = 24;
pub const POINTER_COLOUR: u8 = 25;
/// Added to a kind, or set in a colour's low byte: VIDC's supremacy bit.
pub const SUPREME: u8 = 0x80;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Palette {
    /// The two colours of each of VIDC's entries, as VIDC takes them: sixteen, the border, then the pointer's three.
    pub entries: [[u16; 2]; ENTRIES],
    /// Which of the two is showing.
    pub phase: usize,
}

/// One of the eight colours of the BBC Micro.
fn primary(number: u8) -> u16 {
    (0..3).map(|gun| u16::from(number >> gun & 1) * (0xF << (4 * gun))).sum()
}

fn physical(number: u8) -> [u16; 2] {
    [primary(number), primary(if number & 8 == 0 { number } else { !number })]
}

/// VIDC's entries as a mode starts with them.
pub fn default_entries(mode: &Mode) -> [[u16; 2]; 16] {
    std::array::from_fn(|index| {
        let n = index as u16;
        match mode.log2_bpp {
            _ if mode.has(TELETEXT) => [primary(index as u8) | if n < 8 { 0 } else { SUPREMACY }; 2],
            _ if mode.has(BBC_GAP) => physical([0, 7][index & 1]),
            0 => physical([0, 7][index & 1]),
            1 => physical([0, 1, 3, 7][index & 3]),
            2 => physical(index as u8),
            _ => [((n & 3) * 0x111) | n & 4 | (n & 8) << 7; 2],
        }
    })
}

/// The colour of a pixel, as &BBGGRR00. In 256 colours its top four bits override the top bits of the guns.
pub fn pixel_colour(mode: &Mode, entries: &[[u16; 2]], pixel: u32, phase: usize) -> u32 {
    let mut colour = u32::from(entries[(pixel & mode.pixel_mask() & 15) as usize][phase]);
    if mode.is_256_colour() {
        colour = colour & 0x1737 | pixel >> 1 & 8 | pixel << 1 & 0xC0 | pixel << 4 & 0x800;
    }
    expand(colour as u16)
}

/// An entry's two colours as OS_ReadPalette gives them, each with the kind of VDU 19 that would set it.
pub fn with_kinds(kind: u8, [first, second]: [u32; 2]) -> [u32; 2] {
    let kinds = match kind {
        BORDER_COLOUR | POINTER_COLOUR => [kind; 2],
        _ if first == second => [STEADY; 2],
        _ => [FIRST_FLASH, SECOND_FLASH],
    };
    [first | u32::from(kinds[0]), second | u32::from(kinds[1])]
}

/// A colour given as &BBGGRR00, as VIDC takes it.
pub fn reduce(colour: u32) -> u16 {
    let [_, red, green, blue] = colour.to_le_bytes().map(|gun| u16::from(gun >> 4));
    red | green << 4 | blue << 8
}

fn expand(colour: u16) -> u32 {
    let colour = u32::from(colour);
    (0..3).map(|gun| ((colour >> (4 * gun) & 15) * 0x1100) << (8 * gun)).sum::<u32>() | colour >> 5 & 0x80
}

impl Palette {
    pub fn is_valid(&self) -> bool {
        self.phase < 2
    }

    pub fn program(&self, machine: &mut Machine, mode: &Mode, index: usize) {
        let mut colour = u32::from(self.entries[index][self.phase]);
        if mode.has(HIGH_RES_MONO) && index < BORDER {
            // Each entry stands for four pixels, which leave VIDC on the bits of the red gun.
            let is_lit = |bit: usize| self.entries[index >> bit & 1][self.phase] & 0x888 != 0;
            colour = (0..4).map(|bit| u32::from(is_lit(bit)) << bit).sum::<u32>() * 0x111;
        } else if mode.has(HIGH_RES_MONO) && index > BORDER {
            // The pointer's two bits leave on the green gun.
            colour = ((index - BORDER) as u32) << 4;
        }
        write_vidc(machine, (index as u32) << 26 | colour);
    }

    /// VDU 19 and OS_Word 12.
    pub fn set(&mut self, machine: &mut Machine, mode: &Mode, [logical, kind, red, green, blue]: [u8; 5]) {
        let supremacy = u16::from(kind >> 7) << 12;
        let colour = reduce(u32::from_le_bytes([0, red, green, blue])) | supremacy;
        let index = usize::from(logical) & mode.last_colour as usize & 15;
        let [first, second] = self.entries[index];
        let (index, colours) = match kind & 0x7F {
            number @ 0..16 => (index, physical(number).map(|colour| colour | supremacy)),
            STEADY => (index, [colour; 2]),
            FIRST_FLASH => (index, [colour, second]),
            SECOND_FLASH => (index, [first, colour]),
            BORDER_COLOUR => (BORDER, [colour; 2]),
            POINTER_COLOUR if logical & 3 != 0 => (BORDER + usize::from(logical & 3), [colour; 2]),
            _ => return,
        };
        self.entries[index] = colours;
        self.program(machine, mode, index);
        if mode.has(HIGH_RES_MONO) {
            (0..BORDER).for_each(|index| self.program(machine, mode, index));
        } else if mode.has(BBC_GAP) && index == BORDER {
            // The gaps between rows, and the cursor where it crosses them.
            self.entries[2..4].copy_from_slice(&[colours, colours.map(|colour| colour ^ 0xFFF)]);
            (2..4).for_each(|index| self.program(machine, mode, index));
        }
    }

    /// An entry's two colours, as &BBGGRR00 and the supremacy bit.
    pub fn read(&self, mode: &Mode, logical: u32, kind: u8) -> [u32; 2] {
        let special = |index: usize| self.entries[index].map(expand);
        match kind {
            BORDER_COLOUR => special(BORDER),
            POINTER_COLOUR => special(BORDER + (logical as usize & 3)),
            _ => {
                let pixel = if mode.is_256_colour() { logical } else { logical & mode.last_colour };
                [0, 1].map(|phase| pixel_colour(mode, &self.entries, pixel, phase))
            }
        }
    }
}

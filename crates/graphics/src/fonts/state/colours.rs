//! From a pixel's level of coverage, 0 to 15, to its value on the screen.

use serde::{Deserialize, Serialize};
use syracuse_kernel::Result;
use syracuse_kernel::vdu::Mode;

use super::errors;
use crate::palette::{Colours, blend, logical_ramp};

pub const LEVELS: usize = 16;
pub const GREATEST_OFFSET: u8 = 14;
const TABLES: usize = 16;

/// For each offset from 1 upwards, a bit for each level at which the next colour starts, as RISC OS has them.
const THRESHOLDS: [u16; GREATEST_OFFSET as usize] =
    [0x0210, 0x1110, 0x1248, 0x2528, 0x5528, 0x5554, 0xAB54, 0x6DB4, 0xEDB4, 0xFBB4, 0xFDDC, 0xFEFC, 0xFFFC, 0xFFFE];

/// Letters take the colours from `foreground` to `foreground + offset`. In 256 colours, `foreground` names a table.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct LogicalColours {
    pub background: u8,
    pub foreground: u8,
    pub offset: i8,
}

impl Default for LogicalColours {
    fn default() -> Self {
        Self { background: 0, foreground: 1, offset: 0 }
    }
}

/// Colours as &BBGGRR00, and the greatest offset to use.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct TrueColours {
    pub background: u32,
    pub foreground: u32,
    pub most: u32,
}

/// A pixel value for each level.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Table {
    pub pixels: [u8; LEVELS],
    pub offset: i8,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Shades {
    /// The level from which a pixel is inked when there is no anti-aliasing.
    pub plain_threshold: u8,
    /// For 256-colour modes.
    tables: [Option<Table>; TABLES],
    /// The one that will be matched next.
    next_table: u8,
}

impl Default for Shades {
    fn default() -> Self {
        Self { plain_threshold: 5, tables: [None; TABLES], next_table: 0 }
    }
}

impl LogicalColours {
    pub fn new(background: u32, foreground: u32, offset: u32) -> Result<Self> {
        let offset = offset as i8;
        if offset.unsigned_abs() > GREATEST_OFFSET {
            return Err(errors::bad_offset());
        }
        Ok(Self { background: background as u8, foreground: foreground as u8, offset })
    }
}

impl Shades {
    /// The level at which each colour after the background starts.
    pub fn thresholds(&self, offset: i8) -> Vec<u8> {
        match usize::from(offset.unsigned_abs().min(GREATEST_OFFSET)) {
            0 => vec![self.plain_threshold],
            count => (0..LEVELS as u8).filter(|level| THRESHOLDS[count - 1] >> level & 1 != 0).collect(),
        }
    }

    /// `pixel` is given the steps that a level is from the background.
    fn spread(&self, offset: i8, pixel: impl Fn(i32) -> u8) -> Table {
        let thresholds = self.thresholds(offset);
        let steps = |level: usize| thresholds.iter().filter(|&&threshold| usize::from(threshold) <= level).count();
        Table { pixels: std::array::from_fn(|level| pixel(steps(level) as i32)), offset }
    }

    pub fn table(&self, mode: &Mode, colours: LogicalColours) -> Result<Table> {
        let LogicalColours { background, foreground, offset } = colours;
        if mode.is_256_colour() {
            return self.tables[usize::from(foreground) % TABLES].ok_or_else(errors::undefined_colour);
        }
        let first = i32::from(foreground);
        let is_in_mode = |colour: i32| (0..=mode.pixel_mask() as i32).contains(&colour);
        if ![background.into(), first, first + i32::from(offset)].into_iter().all(is_in_mode) {
            return Err(errors::invalid_colour());
        }
        let inked = |steps: i32| (first + (steps - 1) * i32::from(offset.signum())) as u8;
        Ok(self.spread(offset, |steps| if steps == 0 { background } else { inked(steps) }))
    }

    /// Fills one of the tables for 256 colours.
    pub fn define_table(&mut self, number: u8, palette: &Colours, wanted: TrueColours) {
        let offset = wanted.most.min(GREATEST_OFFSET.into()) as i8;
        let shade = |steps| blend(wanted.background, wanted.foreground, steps, i32::from(offset) + 1);
        self.tables[usize::from(number) % TABLES] = Some(self.spread(offset, |it| palette.nearest(shade(it)) as u8));
    }

    /// The best that a palette can do. In 256 colours this takes the oldest table.
    pub fn match_colours(&mut self, palette: &Colours, wanted: TrueColours) -> LogicalColours {
        let most = wanted.most.min(GREATEST_OFFSET.into());
        if !palette.mode.is_256_colour() {
            let (background, foreground, offset) = logical_ramp(palette, wanted.background, wanted.foreground, most);
            return LogicalColours { background, foreground, offset };
        }
        let number = self.next_table % TABLES as u8;
        self.next_table = number + 1;
        self.define_table(number, palette, wanted);
        LogicalColours { background: 0, foreground: number, offset: most as i8 }
    }
}

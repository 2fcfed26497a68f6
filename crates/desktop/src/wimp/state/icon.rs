//! Icons, as their blocks describe them.

use serde::{Deserialize, Serialize};

use super::geometry::Rect;

pub mod flag {
    pub const TEXT: u32 = 1 << 0;
    pub const SPRITE: u32 = 1 << 1;
    pub const BORDER: u32 = 1 << 2;
    pub const CENTRED_ACROSS: u32 = 1 << 3;
    pub const CENTRED_DOWN: u32 = 1 << 4;
    pub const FILLED: u32 = 1 << 5;
    pub const OUTLINE_FONT: u32 = 1 << 6;
    pub const NEEDS_HELP: u32 = 1 << 7;
    pub const INDIRECTED: u32 = 1 << 8;
    pub const RIGHT_JUSTIFIED: u32 = 1 << 9;
    pub const ADJUST_KEEPS_OTHERS: u32 = 1 << 10;
    pub const HALF_SIZE: u32 = 1 << 11;
    pub const BUTTON_TYPE: u32 = 15 << 12;
    pub const GROUP: u32 = 15 << 16;
    /// Its text runs from left to right, whichever way the desktop's does.
    pub const NUMERIC: u32 = 1 << 20;
    pub const SELECTED: u32 = 1 << 21;
    pub const SHADED: u32 = 1 << 22;
    pub const DELETED: u32 = 1 << 23;
}

pub const BLOCK_WORDS: usize = 8;
/// The two button types that take the caret are this and the next.
const FIRST_WRITABLE_TYPE: u32 = 14;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Icon {
    /// In the work area.
    pub bounds: Rect,
    pub flags: u32,
    pub data: [u32; 3],
    /// The handle of the task in whose memory its indirected data is.
    pub owner: u32,
}

pub fn button_type(flags: u32) -> u32 {
    (flags & flag::BUTTON_TYPE) >> flag::BUTTON_TYPE.trailing_zeros()
}

/// The flags' top byte, for two Wimp colours.
pub fn colour_flags(foreground: u8, background: u8) -> u32 {
    u32::from(foreground & 15) << 24 | u32::from(background & 15) << 28
}

impl Icon {
    pub fn from_words([x0, y0, x1, y1, flags, data @ ..]: [u32; BLOCK_WORDS], owner: u32) -> Self {
        Self { bounds: Rect::from_words([x0, y0, x1, y1]), flags, data, owner }
    }

    pub fn words(&self) -> Vec<u32> {
        [&self.bounds.words()[..], &[self.flags], &self.data].concat()
    }

    pub fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    pub fn is_writable(&self) -> bool {
        button_type(self.flags) >= FIRST_WRITABLE_TYPE && !self.has(flag::DELETED | flag::SHADED)
    }
}

//! Icons, as their blocks describe them.

use serde::{Deserialize, Serialize};

use super::geometry::Rect;
pub use crate::numbers::icon_flag as flag;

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

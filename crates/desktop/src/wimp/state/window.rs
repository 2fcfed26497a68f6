//! Windows, as their blocks describe them.

use serde::{Deserialize, Serialize};

use super::geometry::{Point, Rect, point};
use super::icon::Icon;
pub use crate::numbers::window_flag as flag;

/// The places of a window's colours.
pub mod colour {
    pub const FRAME: usize = 0;
    pub const TITLE_BACKGROUND: usize = 1;
    pub const FOREGROUND: usize = 2;
    pub const BACKGROUND: usize = 3;
    pub const SCROLL_WELL: usize = 4;
    pub const SCROLL_SLIDER: usize = 5;
    pub const FOCUS: usize = 6;
    /// For the frame or the background: it is not drawn.
    pub const TRANSPARENT: u8 = 0xFF;
}

pub const ICON_BAR: u32 = -2_i32 as u32;
/// In place of the handle that a window is opened behind.
pub const TOP: u32 = -1_i32 as u32;
pub const BOTTOM: u32 = -2_i32 as u32;
pub const HIDDEN: u32 = -3_i32 as u32;
/// Before the icons' blocks.
pub const HEADER_WORDS: usize = 22;
/// In place of a sprite area.
pub const WIMP_POOL: u32 = 1;

/// Where a window is, as Wimp_OpenWindow is told.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placing {
    pub visible: Rect,
    pub scroll: Point,
    pub behind: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Window {
    pub handle: u32,
    /// A task's handle, or 0 for the Wimp itself.
    pub owner: u32,
    pub placing: Placing,
    /// Where the toggle icon takes it back to.
    pub before_toggle: Placing,
    pub flags: u32,
    pub colours: [u8; 8],
    pub extent: Rect,
    /// Its bounds mean nothing.
    pub title: Icon,
    /// Only the button type counts.
    pub work_flags: u32,
    pub sprite_area: u32,
    pub least_size: [u16; 2],
    /// How much wider and taller than usual its tools are, and so how much deeper its bars.
    pub tool_excess: Point,
    pub icons: Vec<Icon>,
    /// For one that the Wimp has made to show a menu: the heights of its dotted lines.
    pub menu_lines: Option<Vec<i32>>,
    /// It is open as a menu, or as a dialogue box that hangs from one.
    pub is_in_menu_tree: bool,
    /// For the icon bar: the icons on the left and on the right, each from the edge inwards, with their priorities.
    pub sides: [Vec<(u32, i32)>; 2],
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct IconBar {
    /// Where the icons on the left end, in its work area.
    pub end_of_left: i32,
    /// The monotonic time at which it last scrolled.
    pub scrolled_at: u32,
}

impl Placing {
    pub fn from_words([x0, y0, x1, y1, x, y, behind]: [u32; 7]) -> Self {
        Self { visible: Rect::from_words([x0, y0, x1, y1]), scroll: Point::from_words([x, y]), behind }
    }

    pub fn words(&self) -> Vec<u32> {
        [&self.visible.words()[..], &self.scroll.words(), &[self.behind]].concat()
    }

    /// Where on the screen the work area's origin is.
    pub fn origin(&self) -> Point {
        point(self.visible.x0 - self.scroll.x, self.visible.y1 - self.scroll.y)
    }
}

fn part<const N: usize>(words: &[u32], start: usize) -> [u32; N] {
    std::array::from_fn(|index| words[start + index])
}

/// Furniture is asked for by the top byte of the flags, or in an older way by these bits.
const OLD_TITLE_BAR: u32 = 1 << 0;
const OLD_VERTICAL_BAR: u32 = 1 << 2;
const OLD_HORIZONTAL_BAR: u32 = 1 << 3;
const OLD_NO_BACK_OR_CLOSE: u32 = 1 << 7;
const FURNITURE: u32 = 0x7F00_0000;

fn furniture_of_old_style(flags: u32) -> u32 {
    let given = |old: u32, new: u32| if flags & old != 0 { new } else { 0 };
    let furniture = given(OLD_TITLE_BAR, flag::TITLE_BAR | flag::BACK_ICON | flag::CLOSE_ICON)
        | given(OLD_VERTICAL_BAR, flag::VERTICAL_BAR | flag::TOGGLE_ICON | flag::SIZE_ICON)
        | given(OLD_HORIZONTAL_BAR, flag::HORIZONTAL_BAR | flag::SIZE_ICON);
    furniture & !given(OLD_NO_BACK_OR_CLOSE, flag::BACK_ICON | flag::CLOSE_ICON)
}

/// The flags with the furniture in the top byte, but for any piece that has no bar or frame to sit in.
fn with_possible_furniture(flags: u32, has_frame: bool) -> u32 {
    let (furniture, others) = match flags & flag::NEW_STYLE {
        0 => (furniture_of_old_style(flags), flags),
        _ => (flags, flags & !(OLD_TITLE_BAR | OLD_VERTICAL_BAR | OLD_HORIZONTAL_BAR | OLD_NO_BACK_OR_CLOSE)),
    };
    let held_by = |bar: u32, tools: u32| if has_frame && furniture & bar != 0 { bar | tools } else { 0 };
    let possible = held_by(flag::TITLE_BAR, flag::BACK_ICON | flag::CLOSE_ICON | flag::TOGGLE_ICON)
        | held_by(flag::VERTICAL_BAR, flag::TOGGLE_ICON | flag::SIZE_ICON)
        | held_by(flag::HORIZONTAL_BAR, flag::SIZE_ICON);
    others & !FURNITURE | furniture & possible
}

impl Window {
    pub fn from_header(words: [u32; HEADER_WORDS], owner: u32) -> Self {
        const STATUS: u32 = flag::OPEN | flag::ON_TOP | flag::FULL_SIZE | flag::TOGGLING | flag::HAS_FOCUS;
        let placing = Placing { behind: TOP, ..Placing::from_words(part(&words, 0)) };
        Self {
            owner,
            placing,
            before_toggle: placing,
            flags: with_possible_furniture(words[7], words[8] as u8 != colour::TRANSPARENT) & !STATUS,
            colours: (u64::from(words[9]) << 32 | u64::from(words[8])).to_le_bytes(),
            extent: Rect::from_words(part(&words, 10)),
            title: Icon { bounds: Rect::default(), flags: words[14], data: part(&words, 18), owner },
            work_flags: words[15],
            sprite_area: words[16],
            least_size: [words[17] as u16, (words[17] >> 16) as u16],
            ..Self::default()
        }
    }

    /// The header's words after the placing and the flags.
    pub fn rest_of_header(&self) -> Vec<u32> {
        let colours = u64::from_le_bytes(self.colours);
        let least_size = u32::from(self.least_size[0]) | u32::from(self.least_size[1]) << 16;
        [
            &[colours as u32, (colours >> 32) as u32][..],
            &self.extent.words(),
            &[self.title.flags, self.work_flags, self.sprite_area, least_size],
            &self.title.data,
            &[self.icons.len() as u32],
        ]
        .concat()
    }

    pub fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    pub fn set(&mut self, flag: u32, is_set: bool) {
        self.flags = self.flags & !flag | if is_set { flag } else { 0 };
    }
}

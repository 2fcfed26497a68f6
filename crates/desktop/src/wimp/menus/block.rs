//! A menu as a task describes it.

use syracuse_kernel::{Os, Result};

use crate::wimp::state::errors;
use crate::wimp::state::geometry::coordinate;
use crate::wimp::state::icon::Icon;
use crate::wimp::state::menu::Item;

pub mod item_flag {
    pub const TICKED: u32 = 1 << 0;
    pub const DOTTED_LINE: u32 = 1 << 1;
    pub const WRITABLE: u32 = 1 << 2;
    pub const WARNS: u32 = 1 << 3;
    pub const OPENS_WHEN_SHADED: u32 = 1 << 4;
    pub const LAST: u32 = 1 << 7;
    /// Only in the first item.
    pub const INDIRECTED_TITLE: u32 = 1 << 8;
}

const HEADER_SIZE: u32 = 28;
const ITEM_SIZE: u32 = 24;
const MOST_ITEMS: u32 = 2048;
/// No item's width, height or gap is taken to be more.
const LARGEST_MEASURE: i32 = 0x4000;

pub struct Block {
    pub title: [u32; 3],
    /// The title's foreground and background, then the work area's.
    pub colours: [u8; 4],
    pub width: i32,
    pub height: i32,
    pub gap: i32,
    /// At least one. The icons have no bounds or owner yet.
    pub items: Vec<(Item, Icon)>,
}

/// Whether what stands for a menu is a window's handle, and not the address of a block.
pub fn is_window(source: u32) -> bool {
    !source.is_multiple_of(4)
}

/// Whether it stands for anything.
pub fn is_given(source: u32) -> bool {
    source.cast_signed() > 0
}

pub fn read_items(os: &Os, address: u32) -> Result<Vec<(Item, Icon)>> {
    let mut items = Vec::new();
    for index in 0..MOST_ITEMS {
        let place = address.wrapping_add(HEADER_SIZE + ITEM_SIZE * index);
        let [flags, submenu, icon_flags, data @ ..] = os.read_words::<6>(place)?;
        items.push((Item { flags, submenu }, Icon { flags: icon_flags, data, ..Icon::default() }));
        if flags & item_flag::LAST != 0 {
            return Ok(items);
        }
    }
    Err(errors::too_big())
}

pub fn read(os: &Os, address: u32) -> Result<Block> {
    let [title @ .., colours, width, height, gap] = os.read_words::<7>(address)?;
    let [width, height, gap] = [width, height, gap].map(|size| coordinate(size).clamp(0, LARGEST_MEASURE));
    Ok(Block { title, colours: colours.to_le_bytes(), width, height, gap, items: read_items(os, address)? })
}

impl Block {
    pub fn has_indirected_title(&self) -> bool {
        self.items[0].0.flags & item_flag::INDIRECTED_TITLE != 0
    }

    /// A backslash at the start of the title asks for a reversed menu, and is shown as a space.
    pub fn take_reversal(&mut self) -> bool {
        let [first, rest @ ..] = self.title[0].to_le_bytes();
        let is_reversed = first == b'\\' && !self.has_indirected_title();
        if is_reversed {
            self.title[0] = u32::from_le_bytes([b' ', rest[0], rest[1], rest[2]]);
        }
        is_reversed
    }
}

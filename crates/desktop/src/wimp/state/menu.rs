//! The tree of menus that is open.

use serde::{Deserialize, Serialize};

use super::Caret;

pub const MOST_LEVELS: usize = 8;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Menus {
    pub owner: u32,
    /// The root first.
    pub levels: Vec<Level>,
    /// Submenus open to the left.
    pub is_reversed: bool,
    /// A choice has been made, so the tree closes at the next poll unless its task opens it again.
    pub is_finished: bool,
    /// Message_MenuWarning was sent at the last reading of the mouse.
    pub has_just_warned: bool,
    pub borrowed_caret: Option<BorrowedCaret>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Level {
    /// The menu's block, or a dialogue box's handle.
    pub source: u32,
    pub window: u32,
    /// Empty for a dialogue box.
    pub items: Vec<Item>,
    /// The item that the pointer is on, or that it left by.
    pub chosen: Option<usize>,
    /// The monotonic times at which it opened, and at which that item was reached.
    pub opened_at: u32,
    pub chosen_at: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Item {
    pub flags: u32,
    pub submenu: u32,
}

/// A writable item or a dialogue box has the caret only for a while.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct BorrowedCaret {
    /// The window that has it.
    pub by: u32,
    pub from: Option<Caret>,
}

impl Menus {
    pub fn depth_of(&self, window: u32) -> Option<usize> {
        self.levels.iter().position(|level| level.window == window)
    }

    /// The chosen item of each level before this one.
    pub fn path_to(&self, depth: usize) -> Vec<u32> {
        self.levels.iter().take(depth).map_while(|level| level.chosen).map(|item| item as u32).collect()
    }
}

impl Level {
    pub fn is_dialogue_box(&self) -> bool {
        self.items.is_empty()
    }
}

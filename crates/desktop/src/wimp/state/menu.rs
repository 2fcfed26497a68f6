//! The tree of menus that is open.

use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Menus {
    pub owner: u32,
    /// The root first.
    pub levels: Vec<Level>,
    /// A choice has been made, so the tree closes at the next poll unless its task opens it again.
    pub is_finished: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Level {
    /// The menu's block, or a dialogue box's handle.
    pub source: u32,
    pub window: u32,
    /// Empty for a dialogue box.
    pub items: Vec<Item>,
    pub highlighted: Option<usize>,
    /// The highlighted item's submenu has been opened, or asked for.
    pub has_followed_arrow: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Item {
    pub flags: u32,
    pub submenu: u32,
}

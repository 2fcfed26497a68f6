//! The mouse as the Wimp last saw it, and what it is in the middle of.

use serde::{Deserialize, Serialize};

use super::geometry::{Point, Rect};

pub mod button {
    pub const ADJUST: u32 = 1;
    pub const MENU: u32 = 2;
    pub const SELECT: u32 = 4;
}

/// The parts of a window that are not icons of its own, by the handles that stand for them.
pub mod part {
    pub const WORK_AREA: u32 = -1_i32 as u32;
    pub const BACK: u32 = -2_i32 as u32;
    pub const CLOSE: u32 = -3_i32 as u32;
    pub const TITLE: u32 = -4_i32 as u32;
    pub const TOGGLE: u32 = -5_i32 as u32;
    pub const UP: u32 = -6_i32 as u32;
    pub const VERTICAL_BAR: u32 = -7_i32 as u32;
    pub const DOWN: u32 = -8_i32 as u32;
    pub const SIZE: u32 = -9_i32 as u32;
    pub const LEFT: u32 = -10_i32 as u32;
    pub const HORIZONTAL_BAR: u32 = -11_i32 as u32;
    pub const RIGHT: u32 = -12_i32 as u32;
    pub const FRAME: u32 = -13_i32 as u32;
}

/// A window, and an icon or a part of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    pub window: u32,
    pub icon: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Pointer {
    pub at: Point,
    pub buttons: u32,
    pub time: u32,
    /// The window whose work area it is in.
    pub inside: Option<u32>,
    /// What it was over when last seen.
    pub over: Target,
    /// An icon has given it a shape of its own.
    pub has_icon_shape: bool,
    /// The last press of Select or Adjust, until it can no longer become a double click or a drag.
    pub press: Option<Press>,
    pub drag: Option<Drag>,
    /// The piece of furniture that is drawn pressed.
    pub pressed_tool: Option<Target>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Press {
    pub target: Target,
    pub at: Point,
    pub buttons: u32,
    pub time: u32,
    pub is_held: bool,
    pub may_drag: bool,
    pub next_repeat: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Drag {
    /// Wimp_DragBox's type.
    pub kind: u32,
    pub owner: u32,
    pub window: u32,
    /// The mouse, the box and the scroll offsets when it began.
    pub from: Point,
    pub first_box: Rect,
    pub first_scroll: Point,
    /// The box now.
    pub present: Rect,
    /// Where the box is on the screen, if it is.
    pub shown: Option<Rect>,
    /// R12, and the routines that draw, remove and move a task's own box.
    pub routines: [u32; 4],
    pub brings_to_front: bool,
}

impl Target {
    pub fn is_furniture(self) -> bool {
        (part::FRAME..part::WORK_AREA).contains(&self.icon)
    }
}

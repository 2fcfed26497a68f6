//! The mouse as the Wimp last saw it, and what it is in the middle of.

use serde::{Deserialize, Serialize};

use super::clicks::Clicks;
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

/// Wimp_DragBox's types.
pub mod drag_type {
    pub const POSITION: u32 = 1;
    pub const SIZE: u32 = 2;
    pub const HORIZONTAL_SCROLL: u32 = 3;
    pub const VERTICAL_SCROLL: u32 = 4;
    pub const FIXED_BOX: u32 = 5;
    pub const RUBBER_BOX: u32 = 6;
    pub const POINT: u32 = 7;
    pub const OWN_FIXED_BOX: u32 = 8;
    pub const OWN_RUBBER_BOX: u32 = 9;
    pub const LASTING_FIXED_BOX: u32 = 10;
    pub const LASTING_RUBBER_BOX: u32 = 11;
    pub const BOTH_SCROLLS: u32 = 12;

    pub fn is_of_window(kind: u32) -> bool {
        kind <= VERTICAL_SCROLL || kind == BOTH_SCROLLS
    }

    pub fn is_rubber(kind: u32) -> bool {
        matches!(kind, RUBBER_BOX | OWN_RUBBER_BOX | LASTING_RUBBER_BOX)
    }

    /// It goes on with no button down, and clicks are reported meanwhile.
    pub fn is_lasting(kind: u32) -> bool {
        matches!(kind, LASTING_FIXED_BOX | LASTING_RUBBER_BOX)
    }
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
    /// The window whose work area it is in, and that window's task.
    pub inside: Option<(u32, u32)>,
    pub clicks: Clicks,
    pub drag: Option<Drag>,
    /// What is left of the wheel's turns, right and up.
    pub lines_to_scroll: [i32; 2],
    /// The piece of furniture that is drawn pressed.
    pub pressed_tool: Option<Target>,
    /// When the scroll arrow that is held is next to act.
    pub next_scroll: Option<u32>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Drag {
    /// Wimp_DragBox's type.
    pub kind: u32,
    pub owner: u32,
    pub window: u32,
    /// When it began: the mouse, the box or the visible area, and how far along its track each slider was.
    pub from: Point,
    pub first: Rect,
    pub first_sliders: Point,
    /// The box now.
    pub present: Rect,
    /// Where the box is on the screen, if it is.
    pub shown: Option<Rect>,
    pub look: DragLook,
    pub brings_to_front: bool,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub enum DragLook {
    #[default]
    Nothing,
    Dashes,
    /// The task has routines that draw, remove and move it.
    Own {
        r12: u32,
        draw: u32,
        remove: u32,
        shift: u32,
    },
}

impl Target {
    pub fn is_furniture(self) -> bool {
        (part::FRAME..part::WORK_AREA).contains(&self.icon)
    }
}

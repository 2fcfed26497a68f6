//! What has been chosen for the pointer, and where output has been switched to.

use serde::{Deserialize, Serialize};

use super::context::Context;
use super::state::Vdu;
use crate::vdu::geometry::points::{Point, is_near};

pub const TALLEST: usize = 32;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Shape {
    /// Thirty-two pixels of two bits each, the leftmost lowest.
    pub lines: Vec<u64>,
    /// The pixel that points, from the top left.
    pub active: Point,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Pointer {
    pub shapes: [Shape; 4],
    /// As OS_Byte 106 takes it: a shape's number or 0, and whether it ignores the mouse.
    pub selection: u8,
    /// In OS units.
    pub position: Point,
    /// Where VIDC was last told to put it. VIDC is left alone while nothing changes, for programs that drive it.
    pub shown: Option<Placing>,
}

/// A type of its own, because a saved state cannot tell `Some(None)` from `None`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Placing {
    pub corner: Option<Point>,
}

impl Pointer {
    pub fn is_valid(&self) -> bool {
        is_near(self.position) && self.shapes.iter().all(|shape| shape.lines.len() <= TALLEST && is_near(shape.active))
    }
}

pub const SYSTEM_SAVE_AREA: u32 = 1;
pub const TO_SCREEN: [u32; 4] = [0x23C, 0, 0, SYSTEM_SAVE_AREA];

#[derive(Clone, Serialize, Deserialize)]
pub struct Output {
    /// R0 to R3 for the call that would switch output to where it goes now.
    pub destination: [u32; 4],
    pub sprite_mode: Option<u32>,
    /// By the address of their save areas, the latest last.
    pub saved: Vec<(u32, Context)>,
}

impl Default for Output {
    fn default() -> Self {
        Self { destination: TO_SCREEN, sprite_mode: None, saved: Vec::new() }
    }
}

impl Output {
    pub fn is_screen(&self) -> bool {
        self.sprite_mode.is_none()
    }

    pub fn contexts(&self) -> impl Iterator<Item = &Context> {
        self.saved.iter().map(|(_, context)| context)
    }

    pub fn mode_number(&self, vdu: &Vdu) -> u32 {
        self.sprite_mode.unwrap_or(vdu.display.number)
    }
}

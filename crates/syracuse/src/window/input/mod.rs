//! From the host's keyboard, mouse and gamepads to the machine's.

pub mod follow;
pub mod gamepad;
pub mod keys;
pub mod paste;
mod places;
pub mod pointer;
pub mod rebinding;
pub mod strokes;

/// The bits of a joystick's state.
pub mod stick {
    pub const UP: u8 = 1;
    pub const DOWN: u8 = 2;
    pub const LEFT: u8 = 4;
    pub const RIGHT: u8 = 8;
    pub const FIRE_1: u8 = 16;
}

/// Turns fractional movements into whole mouse counts, losing nothing.
#[derive(Default)]
pub struct Counts(egui::Vec2);

impl Counts {
    /// `movement` has y downwards, as on the host; the result has it upwards, as on the machine.
    pub fn take(&mut self, movement: egui::Vec2) -> Option<syracuse_machine::Input> {
        let total = self.0 + movement;
        let whole = total.round();
        self.0 = total - whole;
        (whole != egui::Vec2::ZERO)
            .then_some(syracuse_machine::Input::MouseMove { dx: whole.x as i32, dy: -whole.y as i32 })
    }
}

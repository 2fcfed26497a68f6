//! The host's mouse: whether it is captured, and which of the machine's buttons it holds.

use std::time::{Duration, Instant};

use egui::{MouseWheelUnit, PointerButton, Vec2};
use syracuse_machine::Key;

use crate::window::input::pointer::PointingDevice;

/// The machine's counts for one of the host's, at 100% sensitivity. Mice have become much finer since 1987.
const COUNTS_PER_HOST_COUNT: f32 = 0.25;
/// A trackpad's scrolling is measured in points.
const POINTS_PER_NOTCH: f32 = 60.0;
/// Per cent. A settings file may ask for more.
const MAX_SENSITIVITY: u32 = 1000;
/// For how long after a capture the user is told how to undo it.
const HINT_TIME: Duration = Duration::from_secs(4);

#[derive(Default)]
pub struct HostMouse {
    pub captured: bool,
    pub device: PointingDevice,
    captured_at: Option<Instant>,
    /// Each button that is down, and what it was pressed as.
    held: Vec<(PointerButton, Key)>,
}

impl HostMouse {
    pub fn capture(&mut self) {
        self.captured = true;
        self.captured_at = Some(Instant::now());
    }

    /// For how much longer the hint about freeing the mouse is to show.
    pub fn hint_time_left(&self) -> Option<Duration> {
        HINT_TIME.checked_sub(self.captured_at.filter(|_| self.captured)?.elapsed())
    }

    /// The machine's counts for a raw report from the device, if the mouse is captured.
    pub fn counts(&mut self, report: Vec2, sensitivity: u32) -> Option<Vec2> {
        let host_counts = self.device.distance(report);
        let scale = COUNTS_PER_HOST_COUNT * sensitivity.min(MAX_SENSITIVITY) as f32 / 100.0;
        self.captured.then(|| host_counts * scale)
    }

    /// Returns the machine's button that is pressed. On a trackpad the right button is Menu, and with Shift Adjust.
    pub fn press(&mut self, button: PointerButton, is_trackpad: bool, shift: bool) -> Option<Key> {
        let key = match button {
            PointerButton::Primary => Key::SELECT,
            PointerButton::Middle => Key::MENU,
            PointerButton::Secondary if is_trackpad && !shift => Key::MENU,
            PointerButton::Secondary => Key::ADJUST,
            PointerButton::Extra1 | PointerButton::Extra2 => return None,
        };
        self.held.push((button, key));
        Some(key)
    }

    /// Returns the machine's button that it was holding.
    pub fn release(&mut self, button: PointerButton) -> Option<Key> {
        let index = self.held.iter().position(|&(held, _)| held == button)?;
        Some(self.held.remove(index).1)
    }

    pub fn release_all(&mut self) {
        self.held.clear();
    }

    pub fn holds_a_button(&self) -> bool {
        !self.held.is_empty()
    }
}

/// Notches of the wheel, right and down positive. `delta` is the way that a document would move, as winit and egui give it.
pub fn notches(unit: MouseWheelUnit, delta: Vec2) -> Vec2 {
    match unit {
        MouseWheelUnit::Point => -delta / POINTS_PER_NOTCH,
        MouseWheelUnit::Line | MouseWheelUnit::Page => -delta,
    }
}

//! The limits that the drivers' arithmetic relies on, for a state that has come from a file.

use super::context::Context;
use super::state::Vdu;
use crate::vdu::geometry::points::{Rectangle, is_near, point};
use crate::vdu::video::mode::Mode;

impl Context {
    pub fn is_valid(&self) -> bool {
        let cells = Rectangle { min: point(0, 0), max: point(self.mode.last_column, self.mode.last_row) };
        let points = [self.origin, self.pattern_origin, self.character_size, self.character_spacing];
        (self.mode.suits_a_screen() || self.mode.suits_a_sprite())
            && cells.overlap(&self.text_window) == Some(self.text_window)
            && self.text_window.contains(self.text_cursor)
            && self.input_cursor.is_none_or(|cell| self.text_window.contains(cell))
            && self.whole().overlap(&self.window) == Some(self.window)
            && points.into_iter().chain(self.visited).all(is_near)
    }
}

impl Vdu {
    pub fn is_within_limits(&self) -> bool {
        let display = &self.display;
        let sizes = [display.total_size, display.driver_offset, display.display_offset, display.scroll_offset];
        self.added_modes.values().chain([&display.mode]).all(Mode::suits_a_screen)
            && sizes.iter().all(|&size| size <= 16 << 20)
            && display.timing.registers.iter().all(|&register| register <= 0x3FF)
            && (!self.output.is_screen() || self.context.mode == display.mode)
            && self.output.contexts().chain([&self.context]).all(Context::is_valid)
            && self.cursor.is_valid()
            && self.palette.is_valid()
            && self.pointer.is_valid()
    }
}

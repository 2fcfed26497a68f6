//! VDU 5: text at the graphics cursor, in the graphics colour and window.

use super::colour::{BACKGROUND, FOREGROUND};
use super::context::Context;
use super::cost;
use super::screen::Screen;
use super::text::{IGNORE_EDGES, Move, STAY_PUT};
use crate::vdu::geometry::font::Glyph;
use crate::vdu::geometry::points::{Point, Rectangle, point};

impl Context {
    /// A step in pixels, with y upwards.
    fn stride(&self, step: Move) -> Point {
        let direction = self.direction(step);
        point(direction.x * self.character_spacing.x, -direction.y * self.character_spacing.y)
    }

    /// Moves the cursor to the edge of the window from which `step` leads away.
    fn move_to_edge(&mut self, step: Move) {
        let (direction, Rectangle { min, max }, mut p) = (self.direction(step), self.window, self.visited[0]);
        match (direction.x, direction.y) {
            (1, _) => p.x = min.x,
            (-1, _) => p.x = max.x - self.character_size.x + 1,
            (_, 1) => p.y = max.y,
            _ => p.y = min.y + self.character_size.y - 1,
        }
        self.set_cursor_pixel(p);
    }

    fn advance(&mut self, step: Move) {
        // Coordinates have sixteen bits, however far text runs on.
        let (stride, p) = (self.stride(step), self.visited[0]);
        self.set_cursor_pixel(point(i32::from((p.x + stride.x) as i16), i32::from((p.y + stride.y) as i16)));
    }

    /// VDU 8 to 11.
    pub fn step_graphics_text(&mut self, step: Move) {
        let was_inside = self.window.contains(self.visited[0]);
        self.advance(step);
        if was_inside && !self.window.contains(self.visited[0]) && self.movement & IGNORE_EDGES == 0 {
            self.move_to_edge(step);
            match step {
                Move::Forward => self.step_graphics_text(Move::NextLine),
                Move::Back => self.step_graphics_text(Move::PreviousLine),
                Move::NextLine | Move::PreviousLine => {}
            }
        }
    }

    /// VDU 13.
    pub fn return_graphics_text(&mut self) {
        self.move_to_edge(Move::Forward);
    }

    /// VDU 31, and VDU 30 with (0, 0).
    pub fn move_graphics_text(&mut self, p: Point) {
        self.move_to_edge(Move::Forward);
        self.move_to_edge(Move::NextLine);
        (0..p.x).for_each(|_| self.advance(Move::Forward));
        (0..p.y).for_each(|_| self.advance(Move::NextLine));
    }
}

impl Screen<'_> {
    /// Paints a glyph's set pixels, stretched to fill an area.
    pub fn paint_glyph(&mut self, glyph: Glyph, area: Rectangle, ink: usize) {
        let Some(visible) = self.vdu.context.window.overlap(&area) else { return };
        let brush = self.vdu.context.brush(ink);
        let source = |offset: i32, size: i32| ((8 * offset + 7) / size) as usize;
        for y in visible.min.y..=visible.max.y {
            let line = glyph[7 - source(y - area.min.y, area.height())];
            self.spend(cost::GLYPH_ROW, 1);
            self.apply_each(y, visible.min.x, visible.max.x, |x| {
                (line << source(x - area.min.x, area.width()) & 0x80 != 0).then_some(brush.at(y))
            });
        }
    }

    fn paint_at_cursor(&mut self, glyph: Glyph, ink: usize) {
        let (p, size) = (self.vdu.context.visited[0], self.vdu.context.character_size);
        self.paint_glyph(
            glyph,
            Rectangle { min: point(p.x, p.y - size.y + 1), max: point(p.x + size.x - 1, p.y) },
            ink,
        );
    }

    pub fn print_graphics_character(&mut self, character: u8) {
        self.paint_at_cursor(self.vdu.glyph(character), FOREGROUND);
        if self.vdu.context.movement & STAY_PUT == 0 {
            self.vdu.context.step_graphics_text(Move::Forward);
        }
    }

    /// VDU 127.
    pub fn delete_graphics_character(&mut self) {
        if self.vdu.context.movement & STAY_PUT == 0 {
            self.vdu.context.step_graphics_text(Move::Back);
        }
        self.paint_at_cursor([0xFF; 8], BACKGROUND);
    }
}

//! The text cursor: some lines of its character cell, inverted in screen memory.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::context::Context;
use super::screen::Screen;
use crate::vdu::geometry::points::{Point, point};
use crate::vdu::video::mode::{DOUBLE_VERTICAL, GAP, Mode, TELETEXT};

/// The frames in each half of a blink, when it is fast and when it is slow.
const BLINK_FRAMES: [u8; 2] = [8, 16];

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Blink {
    Steady,
    Fast,
    #[default]
    Slow,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Cursor {
    pub is_off: bool,
    pub blink: Blink,
    /// The first and last lines, if a program has set them as it would have in the BBC Micro's 6845.
    pub first_line: Option<u8>,
    pub last_line: Option<u8>,
    /// Calls to OS_RemoveCursors that OS_RestoreCursors has not yet undone.
    pub removals: u32,
    frames: u8,
    drawn: Option<Drawn>,
    /// While the cursors are split, the one that blinks is Copy's, and a steady block stands at the other.
    #[serde(default)]
    block: Option<Drawn>,
}

/// The bytes that are inverted at present.
#[derive(Clone, Serialize, Deserialize)]
struct Drawn {
    address: u32,
    width: u32,
    lines: u32,
    line_length: u32,
    bits: u8,
    /// How far on in memory Teletext's second picture is.
    #[serde(default)]
    twin: Option<u32>,
}

impl Cursor {
    pub fn is_valid(&self) -> bool {
        self.drawn
            .iter()
            .chain(&self.block)
            .all(|drawn| drawn.width <= 16 && drawn.lines <= 20 && drawn.line_length <= 4096)
    }

    /// The lines of its cell that it covers, from the top.
    fn lines(&self, mode: &Mode) -> Range<u32> {
        let scale = 1 + u32::from(mode.has(DOUBLE_VERTICAL));
        let height = mode.row_height() as u32;
        // The 6845 counted a Teletext row as twenty lines.
        let to_line = |line: u8| u32::from(line >> u8::from(mode.has(TELETEXT))) * scale;
        let first = self.first_line.map_or(if mode.has(TELETEXT) { 9 } else { 7 * scale }, to_line);
        let end = self.last_line.map_or(if mode.has(GAP) { height } else { 8 * scale }, |line| to_line(line) + scale);
        first..end.min(height)
    }

    pub fn follow_screen(&mut self, distance: u32) {
        for drawn in self.drawn.iter_mut().chain(&mut self.block) {
            drawn.address = drawn.address.wrapping_add(distance);
        }
    }
}

impl Context {
    /// Moves the cursor that Copy reads from, which wraps round the window and never scrolls it. If it runs
    /// off an edge, it also moves by `onward`.
    pub fn move_input_cursor(&mut self, by: Point, onward: Point) {
        let (from, window) = (self.input_cursor.unwrap_or(self.text_cursor), self.text_window);
        let wrapped = |p: Point| {
            let x = window.min.x + (p.x - window.min.x).rem_euclid(window.width());
            point(x, window.min.y + (p.y - window.min.y).rem_euclid(window.height()))
        };
        let next = point(from.x + by.x, from.y + by.y);
        let onward = if window.contains(next) { point(0, 0) } else { onward };
        self.input_cursor = Some(wrapped(point(next.x + onward.x, next.y + onward.y)));
    }

    /// The cursor that Copy reads from stays with its text as that scrolls, as far as the window's edge.
    pub fn carry_input_cursor(&mut self, by: Point) {
        let moved = self.input_cursor.map(|cell| point(cell.x + by.x, cell.y + by.y));
        self.input_cursor = moved.filter(|&cell| self.text_window.contains(cell)).or(self.input_cursor);
    }
}

impl Screen<'_> {
    fn invert(&mut self, drawn: &Drawn) {
        let offsets = (0..drawn.lines).map(|line| line * drawn.line_length);
        let twins = offsets.clone().filter_map(|offset| drawn.twin.map(|twin| offset.wrapping_add(twin)));
        for address in offsets.chain(twins).map(|offset| drawn.address.wrapping_add(offset)) {
            let bytes: Vec<u8> =
                self.read(address, drawn.width as usize).iter().map(|byte| byte ^ drawn.bits).collect();
            self.write(address, &bytes);
        }
    }

    /// To be done before anything reads or writes the screen; the next frame brings the cursor back.
    pub fn hide_cursor(&mut self) {
        for drawn in [self.vdu.cursor.drawn.take(), self.vdu.cursor.block.take()].into_iter().flatten() {
            self.invert(&drawn);
        }
    }

    /// Once a frame.
    pub fn blink_cursor(&mut self) {
        let (cursor, context) = (&mut self.vdu.cursor, &self.vdu.context);
        cursor.frames = cursor.frames.wrapping_add(1);
        let is_split = context.input_cursor.is_some();
        let is_lit = match cursor.blink {
            _ if is_split => cursor.frames & BLINK_FRAMES[0] == 0,
            Blink::Steady => true,
            blink => cursor.frames & BLINK_FRAMES[usize::from(blink == Blink::Slow)] == 0,
        };
        let is_shown = (!cursor.is_off || is_split) && cursor.removals == 0 && !context.is_graphics_text;
        let is_shown = is_shown && self.vdu.output.is_screen();
        if (cursor.drawn.is_some(), cursor.block.is_some()) == (is_shown && is_lit, is_shown && is_split) {
            return;
        }
        let (cell, block_cell) = (context.input_cursor.unwrap_or(context.text_cursor), context.text_cursor);
        let (lines, height) = (cursor.lines(&context.mode), context.mode.row_height() as u32);
        self.hide_cursor();
        self.vdu.cursor.drawn = (is_shown && is_lit).then(|| self.draw_cursor(cell, lines));
        self.vdu.cursor.block = (is_shown && is_split).then(|| self.draw_cursor(block_cell, 0..height));
    }

    fn draw_cursor(&mut self, cell: Point, lines: Range<u32>) -> Drawn {
        let (start, mode) = (self.vdu.context.start, &self.vdu.context.mode);
        let top = cell.y as u32 * mode.row_height() as u32 + lines.start;
        let drawn = Drawn {
            address: start.wrapping_add(top * mode.line_length + ((cell.x as u32) << mode.log2_bpc)),
            width: 1 << mode.log2_bpc,
            lines: lines.len() as u32,
            line_length: mode.line_length,
            bits: mode.solid(if mode.is_256_colour() { 0xFF } else { mode.last_colour & 7 }) as u8,
            twin: mode.has(TELETEXT).then_some(mode.screen_size / 2),
        };
        self.invert(&drawn);
        drawn
    }
}

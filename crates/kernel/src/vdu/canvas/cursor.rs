//! The text cursor: some lines of its character cell, inverted in screen memory.

use serde::{Deserialize, Serialize};

use super::screen::Screen;
use crate::vdu::video::mode::{DOUBLE_VERTICAL, GAP, TELETEXT};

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
}

/// The bytes that are inverted at present.
#[derive(Clone, Serialize, Deserialize)]
struct Drawn {
    address: u32,
    width: u32,
    lines: u32,
    line_length: u32,
    bits: u8,
}

impl Cursor {
    pub fn is_valid(&self) -> bool {
        self.drawn.as_ref().is_none_or(|drawn| drawn.width <= 16 && drawn.lines <= 20 && drawn.line_length <= 4096)
    }

    pub fn follow_screen(&mut self, distance: u32) {
        if let Some(drawn) = &mut self.drawn {
            drawn.address = drawn.address.wrapping_add(distance);
        }
    }
}

impl Screen<'_> {
    fn invert(&mut self, drawn: &Drawn) {
        for address in (0..drawn.lines).map(|line| drawn.address.wrapping_add(line * drawn.line_length)) {
            let bytes: Vec<u8> =
                self.read(address, drawn.width as usize).iter().map(|byte| byte ^ drawn.bits).collect();
            self.write(address, &bytes);
        }
    }

    /// To be done before anything reads or writes the screen; the next frame brings the cursor back.
    pub fn hide_cursor(&mut self) {
        if let Some(drawn) = self.vdu.cursor.drawn.take() {
            self.invert(&drawn);
        }
    }

    /// Once a frame.
    pub fn blink_cursor(&mut self) {
        let (cursor, context) = (&mut self.vdu.cursor, &self.vdu.context);
        cursor.frames = cursor.frames.wrapping_add(1);
        let is_lit = match cursor.blink {
            Blink::Steady => true,
            blink => cursor.frames & BLINK_FRAMES[usize::from(blink == Blink::Slow)] == 0,
        };
        if !is_lit || cursor.is_off || cursor.removals > 0 || context.is_graphics_text || !self.vdu.output.is_screen() {
            return self.hide_cursor();
        } else if cursor.drawn.is_some() {
            return;
        }
        let mode = &context.mode;
        let scale = 1 + u32::from(mode.has(DOUBLE_VERTICAL));
        let height = mode.row_height() as u32;
        // The 6845 counted a Teletext row as twenty lines.
        let to_line = |line: u8| u32::from(line >> u8::from(mode.has(TELETEXT))) * scale;
        let first = cursor.first_line.map_or(if mode.has(TELETEXT) { 9 } else { 7 * scale }, to_line);
        let end = cursor.last_line.map_or(if mode.has(GAP) { height } else { 8 * scale }, |line| to_line(line) + scale);
        let top = context.text_cursor.y as u32 * height + first;
        let drawn = Drawn {
            address: context
                .start
                .wrapping_add(top * mode.line_length + ((context.text_cursor.x as u32) << mode.log2_bpc)),
            width: 1 << mode.log2_bpc,
            lines: end.min(height).saturating_sub(first),
            line_length: mode.line_length,
            bits: mode.solid(if mode.is_256_colour() { 0xFF } else { mode.last_colour & 7 }) as u8,
        };
        self.invert(&drawn);
        self.vdu.cursor.drawn = Some(drawn);
    }
}

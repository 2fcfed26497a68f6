//! The screen's display area, as colours.

use syracuse_machine::Machine;
use syracuse_riscos::swi;

use super::stand_in::StandIn;

/// A character's width and height, in its own pixels.
pub(super) const CELL: usize = 8;
/// Modes 3, 6, 11, 14 and 17 have this many rows of text, with a gap under each.
const GAP_MODE_ROWS: usize = 25;
const GAP_MODE_ROW_HEIGHT: usize = 10;

pub(super) type Colour = u32;

/// How many of the picture's pixels make one of a character's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Scale {
    pub across: usize,
    pub down: usize,
}

pub(super) struct Picture {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<Colour>,
}

impl Picture {
    /// It has what was printed since the last frame, and neither the text cursor nor the pointer.
    pub(super) fn of(machine: &Machine) -> Self {
        let mut stand_in = StandIn::of(machine);
        if stand_in.call(swi::OS_RemoveCursors, &[]).is_none() {
            stand_in = StandIn::of(machine);
        }
        let frame = stand_in.into_frame();
        let area = frame.display;
        let [left, top, width, height] = [area.x, area.y, area.width, area.height].map(|length| length as usize);
        let rows = frame.pixels.chunks(frame.width as usize).skip(top).take(height);
        Self { width, height, pixels: rows.flat_map(|row| &row[left..left + width]).copied().collect() }
    }

    pub(super) fn at(&self, x: usize, y: usize) -> Option<Colour> {
        (x < self.width && y < self.height).then(|| self.pixels[y * self.width + x])
    }

    /// From one row of text to the next.
    pub(super) fn row_height(&self, scale: Scale) -> usize {
        let has_gaps = self.height == GAP_MODE_ROWS * GAP_MODE_ROW_HEIGHT * scale.down;
        scale.down * if has_gaps { GAP_MODE_ROW_HEIGHT } else { CELL }
    }
}

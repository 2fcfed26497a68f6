//! What the keys do in the viewer's windows.

use crate::apps::runtime::kit::{CHARACTER_HEIGHT, Placement, Point};
use crate::task_window::protocol::KEY_PREFIX;

// The Wimp's codes.
const SPACE: u32 = 0x20;
const HOME: u32 = 0x1E;
const COPY: u32 = 0x18B;
const LEFT: u32 = 0x18C;
const RIGHT: u32 = 0x18D;
const DOWN: u32 = 0x18E;
const UP: u32 = 0x18F;
const PAGE_DOWN: u32 = 0x19E;
const PAGE_UP: u32 = 0x19F;
const CTRL_DOWN: u32 = 0x1AE;
const CTRL_UP: u32 = 0x1AF;
const F12: u32 = 0x1CC;
const SHIFT_AND_CTRL: u32 = 0x30;
pub const F3: u32 = 0x183;
pub const CTRL_F2: u32 = 0x1A2;

/// Further than any document goes.
const FAR: i32 = 1 << 29;

/// How far a page up scrolls a window: a row stays in view.
fn page_height(placement: Placement) -> i32 {
    placement.visible.height().saturating_sub(CHARACTER_HEIGHT).max(CHARACTER_HEIGHT)
}

/// How far a key scrolls a window, up and to the right, if it is one that does.
pub fn scrolling(code: u32, placement: Placement) -> Option<Point> {
    let (right, up) = match code {
        LEFT => (-CHARACTER_HEIGHT, 0),
        RIGHT => (CHARACTER_HEIGHT, 0),
        UP => (0, CHARACTER_HEIGHT),
        DOWN => (0, -CHARACTER_HEIGHT),
        PAGE_UP => (0, page_height(placement)),
        PAGE_DOWN | SPACE => (0, -page_height(placement)),
        CTRL_UP | HOME => (0, FAR),
        CTRL_DOWN | COPY => (0, -FAR),
        _ => return None,
    };
    Some(Point::new(right, up))
}

/// What a task window's program is sent for a key, unless that is kept for scrolling, closing or the desktop.
pub fn as_input(code: u32) -> Option<Vec<u8>> {
    match code {
        UP | DOWN | PAGE_UP | PAGE_DOWN | CTRL_UP | CTRL_DOWN | CTRL_F2 => None,
        _ if code & !SHIFT_AND_CTRL == F12 => None,
        _ => match u8::try_from(code) {
            Ok(KEY_PREFIX) | Err(_) => Some(vec![KEY_PREFIX, code as u8]),
            Ok(character) => Some(vec![character]),
        },
    }
}

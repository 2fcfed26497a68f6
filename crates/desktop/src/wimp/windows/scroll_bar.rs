//! Where a scroll bar's slider is, and what offset a place for it stands for.

use super::furniture;
use crate::wimp::state::geometry::{Point, Rect, coordinate};
use crate::wimp::state::pointer::part;
use crate::wimp::state::window::Window;

/// In heights of a pixel, whichever way the bar lies.
const SHORTEST_SLIDER: i32 = 5;

/// The path of a slider. Distances along it are from its top or its left.
#[derive(Clone, Copy)]
pub struct Track {
    pub length: i32,
    /// The slider's two ends.
    pub start: i32,
    pub end: i32,
    /// The extent, the same way.
    whole: i32,
}

/// The least that a scroll bar can be, without the lines at its ends.
pub fn shortest(arrow: i32, pixel: Point) -> i32 {
    2 * (arrow + 2 * pixel.y) + SHORTEST_SLIDER * pixel.y
}

/// `value * multiplier / divisor`, to the nearest.
fn scaled(value: i32, multiplier: i32, divisor: i32) -> i32 {
    let divisor = i64::from(divisor.max(1));
    let nearest = (2 * i64::from(value) * i64::from(multiplier) + divisor).div_euclid(2 * divisor);
    coordinate((nearest.clamp(i32::MIN.into(), i32::MAX.into()) as i32).cast_unsigned())
}

/// The part of a well along which its slider moves. A window that lacks the bar is treated as if it had a plain one.
fn path(window: &Window, bar: u32, pixel: Point) -> Rect {
    let inset = pixel.minus(furniture::tool_size(window));
    let plain = window.placing.visible.grown(inset.x, inset.y);
    let well = furniture::piece(window, bar, pixel).unwrap_or(plain);
    if bar == part::VERTICAL_BAR { well.grown(0, -2 * pixel.y) } else { well.grown(-2 * pixel.y, 0) }
}

pub fn track(window: &Window, bar: u32, pixel: Point) -> Track {
    let (extent, visible, scroll) = (window.extent, window.placing.visible, window.placing.scroll);
    let path = path(window, bar, pixel);
    let is_vertical = bar == part::VERTICAL_BAR;
    let (length, offset, shown, whole, step) = match is_vertical {
        true => (path.height(), extent.y1 - scroll.y, visible.height(), extent.height(), pixel.y),
        false => (path.width(), scroll.x - extent.x0, visible.width(), extent.width(), pixel.x),
    };
    let rounding = if is_vertical { step - 1 } else { 0 };
    let start = (scaled(offset, length, whole).max(0) + rounding) & -step;
    let end = (scaled(offset + shown, length, whole) & -step).max(start + SHORTEST_SLIDER * pixel.y);
    // It runs over if it has had to be lengthened, or if the extent has shrunk since the window was opened.
    let overrun = (end - length).max(0);
    Track { length, start: (start - overrun).max(0), end: end - overrun, whole }
}

impl Track {
    /// How far the work area is scrolled when the slider starts there.
    pub fn offset_for(&self, start: i32) -> i32 {
        scaled(start, self.whole, self.length)
    }
}

/// The slider of one of the two scroll bars, as wide as its well.
pub fn slider(window: &Window, bar: u32, pixel: Point) -> Rect {
    let (path, Track { start, end, .. }) = (path(window, bar, pixel), track(window, bar, pixel));
    if bar == part::VERTICAL_BAR {
        Rect { y0: path.y1 - end, y1: path.y1 - start, ..path }
    } else {
        Rect { x0: path.x0 + start, x1: path.x0 + end, ..path }
    }
}

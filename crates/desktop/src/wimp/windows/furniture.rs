//! Where a window's furniture is.

use crate::wimp::state::geometry::{Point, Rect, rect};
use crate::wimp::state::pointer::part;
use crate::wimp::state::window::{Window, colour, flag};

/// The depth of a title bar or a scroll bar, without the line that it shares with the work area.
pub const BAR: i32 = 40;
/// Between a scroll bar's arrow and the furthest that its slider goes.
const SLIDER_GAP: i32 = 8;
const SHORTEST_SLIDER: i32 = 24;

fn has_frame(window: &Window) -> bool {
    window.colours[colour::FRAME] != colour::TRANSPARENT
}

/// The window with all of its furniture, if its work area were there.
pub fn outline_at(window: &Window, visible: Rect, pixel: Point) -> Rect {
    if !has_frame(window) {
        return visible;
    }
    let bar = |flag: u32| if window.has(flag) { BAR } else { 0 };
    let Rect { x0, y0, x1, y1 } = visible.grown(pixel.x, pixel.y);
    rect(x0, y0 - bar(flag::HORIZONTAL_BAR), x1 + bar(flag::VERTICAL_BAR), y1 + bar(flag::TITLE_BAR))
}

pub fn outline(window: &Window, pixel: Point) -> Rect {
    outline_at(window, window.placing.visible, pixel)
}

/// Each piece, with its box. Neighbours share the line between them.
pub fn pieces(window: &Window, pixel: Point) -> Vec<(u32, Rect)> {
    let (outer, inner) = (outline(window, pixel), window.placing.visible);
    let mut title = Rect { y0: inner.y1, ..outer };
    let mut vertical = Rect { x0: inner.x1, y1: inner.y1 + pixel.y, ..outer };
    let mut horizontal = Rect { x1: inner.x1 + pixel.x, y1: inner.y0, ..outer };
    let from_left = |bar: &mut Rect| {
        bar.x0 += BAR;
        Rect { x0: bar.x0 - BAR, x1: bar.x0 + pixel.x, ..*bar }
    };
    let from_right = |bar: &mut Rect| {
        bar.x1 -= BAR;
        Rect { x0: bar.x1 - pixel.x, x1: bar.x1 + BAR, ..*bar }
    };
    let from_bottom = |bar: &mut Rect| {
        bar.y0 += BAR;
        Rect { y0: bar.y0 - BAR, y1: bar.y0 + pixel.y, ..*bar }
    };
    let from_top = |bar: &mut Rect| {
        bar.y1 -= BAR;
        Rect { y0: bar.y1 - pixel.y, y1: bar.y1 + BAR, ..*bar }
    };
    let has = |flag: u32| window.has(flag) && has_frame(window);
    let mut pieces = Vec::new();
    if has(flag::TITLE_BAR) {
        pieces.extend(has(flag::BACK_ICON).then(|| (part::BACK, from_left(&mut title))));
        pieces.extend(has(flag::CLOSE_ICON).then(|| (part::CLOSE, from_left(&mut title))));
        pieces.extend(has(flag::TOGGLE_ICON).then(|| (part::TOGGLE, from_right(&mut title))));
        pieces.push((part::TITLE, title));
    }
    if has(flag::VERTICAL_BAR) {
        if has(flag::SIZE_ICON) || has(flag::HORIZONTAL_BAR) {
            pieces.push((if has(flag::SIZE_ICON) { part::SIZE } else { part::FRAME }, from_bottom(&mut vertical)));
        }
        pieces.extend([(part::UP, from_top(&mut vertical)), (part::DOWN, from_bottom(&mut vertical))]);
        pieces.push((part::VERTICAL_BAR, vertical));
    }
    if has(flag::HORIZONTAL_BAR) {
        if has(flag::SIZE_ICON) && !has(flag::VERTICAL_BAR) {
            pieces.push((part::SIZE, from_right(&mut horizontal)));
        }
        pieces.extend([(part::LEFT, from_left(&mut horizontal)), (part::RIGHT, from_right(&mut horizontal))]);
        pieces.push((part::HORIZONTAL_BAR, horizontal));
    }
    pieces
}

pub fn piece(window: &Window, wanted: u32, pixel: Point) -> Option<Rect> {
    pieces(window, pixel).into_iter().find(|&(part, _)| part == wanted).map(|(_, area)| area)
}

/// The length along which a slider moves, in a well this long.
pub fn travel(well: i32) -> i32 {
    (well - 2 * SLIDER_GAP).max(1)
}

/// How far along its well a slider starts and ends.
fn slider_span(well: i32, offset: i32, shown: i32, whole: i32) -> (i32, i32) {
    let travel = travel(well);
    let scaled = |units: i32| (i64::from(units) * i64::from(travel) / i64::from(whole.max(1))).clamp(0, travel.into());
    let length = (scaled(shown) as i32).max(SHORTEST_SLIDER).min(travel);
    let start = (scaled(offset) as i32).min(travel - length);
    (SLIDER_GAP + start, SLIDER_GAP + start + length)
}

/// The slider in one of the two scroll bars' wells, as wide as the well.
pub fn slider(window: &Window, bar: u32, well: Rect) -> Rect {
    let (extent, visible, scroll) = (window.extent, window.placing.visible, window.placing.scroll);
    if bar == part::VERTICAL_BAR {
        let (start, end) = slider_span(well.height(), extent.y1 - scroll.y, visible.height(), extent.height());
        Rect { y0: well.y1 - end, y1: well.y1 - start, ..well }
    } else {
        let (start, end) = slider_span(well.width(), scroll.x - extent.x0, visible.width(), extent.width());
        Rect { x0: well.x0 + start, x1: well.x0 + end, ..well }
    }
}

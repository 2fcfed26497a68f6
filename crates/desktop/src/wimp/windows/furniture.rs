//! Where a window's furniture is.

use syracuse_kernel::{Module, Os, vdu};

use crate::wimp::screen::{self, sprites};
use crate::wimp::state::Wimp;
use crate::wimp::state::geometry::{Point, Rect, point, rect};
use crate::wimp::state::pointer::part;
use crate::wimp::state::window::{Window, colour, flag};

/// The usual depth of a title bar or a scroll bar, without the line that it shares with the work area.
pub const BAR: i32 = 40;

/// How much larger than usual the tools are in any set that `*ToolSprites` has loaded.
pub fn tool_excess(os: &Os) -> Point {
    const DEEPEST: u32 = 4 * BAR as u32;
    let loaded = sprites::find_tool(os, "uicon").filter(|_| Wimp::of(os).screen.tool_sprites != 0);
    let Some(sprite) = loaded.and_then(|found| vdu::Sprite::at(os, found.address).ok()) else {
        return Point::default();
    };
    // Its last row and column are the shared lines.
    let excess = |pixels: u32, eigen: u32| ((pixels.clamp(1, DEEPEST) - 1) << eigen).min(DEEPEST) as i32 - BAR;
    let excess = point(excess(sprite.width(), sprite.mode.x_eig), excess(sprite.height, sprite.mode.y_eig));
    let pixel = screen::pixel_size(os);
    excess.plus(pixel).minus(point(1, 1)).on_grid(pixel)
}

/// The size of a tool, without the line that it shares with its neighbour.
pub fn tool_size(window: &Window) -> Point {
    point(BAR, BAR).plus(window.tool_excess)
}

/// The window with all of its furniture, if its work area were there.
pub fn outline_at(window: &Window, visible: Rect, pixel: Point) -> Rect {
    if window.colours[colour::FRAME] == colour::TRANSPARENT {
        return visible;
    }
    let bar = |flag: u32, depth: i32| if window.has(flag) { depth } else { 0 };
    let (Rect { x0, y0, x1, y1 }, tool) = (visible.grown(pixel.x, pixel.y), tool_size(window));
    let (below, above) = (bar(flag::HORIZONTAL_BAR, tool.y), bar(flag::TITLE_BAR, tool.y));
    rect(x0, y0 - below, x1 + bar(flag::VERTICAL_BAR, tool.x), y1 + above)
}

pub fn outline(window: &Window, pixel: Point) -> Rect {
    outline_at(window, window.placing.visible, pixel)
}

/// Each piece, with its box. Neighbours share the line between them.
pub fn pieces(window: &Window, pixel: Point) -> Vec<(u32, Rect)> {
    let (outer, inner, tool) = (outline(window, pixel), window.placing.visible, tool_size(window));
    let mut title = Rect { y0: inner.y1, ..outer };
    let mut vertical = Rect { x0: inner.x1, y1: inner.y1 + pixel.y, ..outer };
    let mut horizontal = Rect { x1: inner.x1 + pixel.x, y1: inner.y0, ..outer };
    let from_left = |bar: &mut Rect| {
        bar.x0 += tool.x;
        Rect { x0: bar.x0 - tool.x, x1: bar.x0 + pixel.x, ..*bar }
    };
    let from_right = |bar: &mut Rect| {
        bar.x1 -= tool.x;
        Rect { x0: bar.x1 - pixel.x, x1: bar.x1 + tool.x, ..*bar }
    };
    let from_bottom = |bar: &mut Rect| {
        bar.y0 += tool.y;
        Rect { y0: bar.y0 - tool.y, y1: bar.y0 + pixel.y, ..*bar }
    };
    let from_top = |bar: &mut Rect| {
        bar.y1 -= tool.y;
        Rect { y0: bar.y1 - pixel.y, y1: bar.y1 + tool.y, ..*bar }
    };
    let has = |flag: u32| window.has(flag);
    let mut pieces = Vec::new();
    if has(flag::TITLE_BAR) {
        pieces.extend(has(flag::BACK_ICON).then(|| (part::BACK, from_left(&mut title))));
        pieces.extend(has(flag::CLOSE_ICON).then(|| (part::CLOSE, from_left(&mut title))));
        pieces.extend(has(flag::TOGGLE_ICON).then(|| (part::TOGGLE, from_right(&mut title))));
        pieces.push((part::TITLE, title));
    }
    if has(flag::VERTICAL_BAR) {
        if has(flag::TOGGLE_ICON) && !has(flag::TITLE_BAR) {
            pieces.push((part::TOGGLE, from_top(&mut vertical)));
        }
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

/// Where the toggle icon is, or would be.
pub fn toggle_corner(window: &Window, pixel: Point) -> Rect {
    let has_bar = window.has(flag::TITLE_BAR | flag::VERTICAL_BAR);
    let (Rect { x1, y1, .. }, size) =
        (if has_bar { outline(window, pixel) } else { window.placing.visible }, tool_size(window).plus(pixel));
    rect(x1 - size.x, y1 - size.y, x1, y1)
}

pub fn is_arrow(piece: u32) -> bool {
    matches!(piece, part::UP | part::DOWN | part::LEFT | part::RIGHT)
}

/// What is at a point of the window's outline. The line round the work area counts as part of it.
pub fn part_at(window: &Window, p: Point, pixel: Point) -> u32 {
    if window.placing.visible.grown(pixel.x, pixel.y).contains(p) {
        return part::WORK_AREA;
    }
    // Most pieces own the lines above them and to their right, but a well has both of those at its ends.
    let reach = |(piece, area): (u32, Rect)| {
        let area = Rect { x0: area.x0 + pixel.x, y0: area.y0 + pixel.y, ..area };
        match piece {
            part::DOWN => (piece, Rect { y1: area.y1 - pixel.y, ..area }),
            part::VERTICAL_BAR => (piece, Rect { y0: area.y0 - pixel.y, ..area }),
            part::RIGHT => (piece, Rect { x0: area.x0 + pixel.x, ..area }),
            part::HORIZONTAL_BAR => (piece, Rect { x1: area.x1 + pixel.x, ..area }),
            _ => (piece, area),
        }
    };
    pieces(window, pixel).into_iter().map(reach).find(|(_, area)| area.contains(p)).map_or(part::FRAME, |it| it.0)
}

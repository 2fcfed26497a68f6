//! Drags of a window's position, its size and its sliders.

use syracuse_kernel::{Module, Os, Result};
use syracuse_riscos::cmos;

use super::drags::{confine_mouse, reach};
use crate::wimp::screen;
use crate::wimp::state::Wimp;
use crate::wimp::state::geometry::{Point, Rect, point, rect};
use crate::wimp::state::pointer::{Drag, DragLook, drag_type, part};
use crate::wimp::state::window::{Placing, TOP, Window, flag};
use crate::wimp::windows::{furniture, limits, scroll_bar, stack};

/// Whether the user has chosen that the window should follow the mouse, and not an outline of it.
fn is_instant(os: &Os, kind: u32) -> bool {
    let bit = kind.clamp(drag_type::POSITION, drag_type::VERTICAL_SCROLL) - drag_type::POSITION;
    os.machine.cmos()[cmos::WIMP_FLAGS] >> bit & 1 != 0
}

/// Whether a drag moves the horizontal slider, and the vertical one.
fn sliders_moved(kind: u32) -> [bool; 2] {
    [drag_type::HORIZONTAL_SCROLL, drag_type::VERTICAL_SCROLL].map(|one| kind == one || kind == drag_type::BOTH_SCROLLS)
}

fn on_screen(os: &Os, area: Rect) -> Rect {
    let (screen, pixel) = (screen::bounds(os), screen::pixel_size(os));
    let (x, y) = (|x: i32| x.clamp(0, screen.x1 - pixel.x), |y: i32| y.clamp(0, screen.y1 - pixel.y));
    rect(x(area.x0), y(area.y0), x(area.x1), y(area.y1))
}

/// Where the bottom right corner may go, which changes if the window is pushed across the screen as it grows.
fn reach_of_corner(os: &mut Os, drag: &Drag) -> Result<Rect> {
    let least = limits::least_size(os, drag.window)?;
    let window = Wimp::of(os).window(drag.window)?;
    let (room, full) = (limits::size_of_room(os, window), limits::full_size(os, window));
    let width = if window.has(flag::GROWS_RIGHT_FREELY) { room.x } else { full.x }.max(least.x);
    let height = if window.has(flag::GROWS_DOWN_FREELY) { room.y } else { full.y }.max(least.y);
    let Rect { x0, y1, .. } = window.placing.visible;
    let mut corners = rect(x0 + least.x, y1 - height, x0 + width, y1 - least.y);
    if !is_instant(os, drag.kind) {
        let fence = limits::fence(os, window, false);
        (corners.x1, corners.y0) = (corners.x1.min(fence.x1), corners.y0.max(fence.y0));
    }
    Ok(reach(drag.from, Rect { x0: drag.first.x1, y1: drag.first.y0, ..drag.first }, corners))
}

pub fn start(os: &mut Os, kind: u32, handle: u32, is_select: bool) -> Result {
    let (window, pixel, from) = (Wimp::of(os).window(handle)?, screen::pixel_size(os), Wimp::of(os).pointer.at);
    let moves_edges = kind <= drag_type::SIZE;
    if moves_edges && !window.has(flag::MOVEABLE) {
        return Ok(());
    }
    let [across, down] = [part::HORIZONTAL_BAR, part::VERTICAL_BAR].map(|bar| scroll_bar::track(window, bar, pixel));
    let mut drag = Drag {
        kind,
        owner: window.owner,
        window: handle,
        from,
        first: window.placing.visible,
        first_sliders: point(across.start, down.start),
        look: if is_instant(os, kind) { DragLook::Nothing } else { DragLook::Dashes },
        brings_to_front: is_select && moves_edges,
        ..Drag::default()
    };
    drag.present = outline_of(window, &drag, Point::default(), pixel);
    let area = match kind {
        drag_type::SIZE => reach_of_corner(os, &drag)?,
        _ if moves_edges => on_screen(os, reach(from, drag.first, limits::fence(os, window, false))),
        _ => {
            let [x, y] = sliders_moved(kind).map(i32::from);
            let travel = rect(-across.start, down.end - down.length, across.length - across.end, down.start);
            rect(x * travel.x0, y * travel.y0, x * travel.x1, y * travel.y1).moved(from)
        }
    };
    Wimp::of_mut(os).pointer.drag = Some(drag);
    confine_mouse(os, Some(area));
    Ok(())
}

fn visible_area(window: &Window, drag: &Drag, moved: Point) -> Rect {
    let (now, wanted) = (window.placing.visible, drag.first.moved(moved));
    match drag.kind {
        drag_type::SIZE => Rect { x1: wanted.x1, y0: wanted.y0, ..now },
        ..drag_type::SIZE => wanted,
        _ => now,
    }
}

/// What stands for the window or its slider, in a drag that is not instant.
fn outline_of(window: &Window, drag: &Drag, moved: Point, pixel: Point) -> Rect {
    match sliders_moved(drag.kind) {
        [_, true] => scroll_bar::slider(window, part::VERTICAL_BAR, pixel).moved(point(0, moved.y)),
        [true, _] => scroll_bar::slider(window, part::HORIZONTAL_BAR, pixel).moved(point(moved.x, 0)),
        _ => furniture::outline_at(window, visible_area(window, drag, moved), pixel),
    }
}

fn scroll_offsets(window: &Window, drag: &Drag, moved: Point, pixel: Point) -> Point {
    let offset = |bar: u32, start: i32| scroll_bar::track(window, bar, pixel).offset_for(start);
    let x = window.extent.x0 + offset(part::HORIZONTAL_BAR, drag.first_sliders.x + moved.x);
    let y = window.extent.y1 - offset(part::VERTICAL_BAR, drag.first_sliders.y - moved.y);
    let ([moves_x, moves_y], now) = (sliders_moved(drag.kind), window.placing.scroll);
    point(if moves_x { x } else { now.x }, if moves_y { y } else { now.y })
}

/// Asks for the window to be where the mouse says, for as long as it is not.
pub fn follow(os: &mut Os, drag: Drag, has_ended: bool) -> Result {
    if drag.kind == drag_type::SIZE {
        let area = reach_of_corner(os, &drag)?;
        confine_mouse(os, Some(area));
    }
    let (window, pixel) = (Wimp::of(os).window(drag.window)?, screen::pixel_size(os));
    let moved = Wimp::of(os).pointer.at.minus(drag.from);
    let wanted = Placing {
        visible: visible_area(window, &drag, moved),
        scroll: scroll_offsets(window, &drag, moved, pixel),
        behind: if drag.brings_to_front { TOP } else { stack::placing(os, drag.window)?.behind },
    };
    let present = outline_of(window, &drag, moved, pixel);
    Wimp::of_mut(os).pointer.drag = Some(Drag { present, ..drag });
    if !has_ended && !is_instant(os, drag.kind) {
        return Ok(());
    } else if drag.kind == drag_type::SIZE {
        Wimp::of_mut(os).window_mut(drag.window)?.set(flag::FORCED_ON_SCREEN, true);
    }
    stack::request_change(os, drag.window, wanted)
}

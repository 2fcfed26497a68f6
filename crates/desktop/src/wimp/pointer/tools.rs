//! Clicks on a window's furniture.

use syracuse_kernel::{Module, Os, Result};

use super::{buttons, drags};
use crate::wimp::screen::overlays::drag_type;
use crate::wimp::screen::{self};
use crate::wimp::state::Wimp;
use crate::wimp::state::event::{Event, reason};
use crate::wimp::state::geometry::{Point, Rect, point};
use crate::wimp::state::pointer::{Target, button, part};
use crate::wimp::state::window::{BOTTOM, Placing, TOP, flag};
use crate::wimp::windows::{furniture, redraw, stack};

const SCROLL_STEP: i32 = 32;
/// A scroll request's direction for a page; that for a step is 1.
const PAGE: i32 = 2;

fn show_pressed(os: &mut Os, tool: Option<Target>) {
    let before = std::mem::replace(&mut Wimp::of_mut(os).pointer.pressed_tool, tool);
    for tool in before.into_iter().chain(tool).filter(|_| before != tool) {
        redraw::update_furniture(os, tool.window, Some(tool.icon));
    }
}

pub fn release(os: &mut Os) {
    show_pressed(os, None);
    Wimp::of_mut(os).pointer.press.take_if(|press| press.target.is_furniture());
}

fn scroll(os: &mut Os, handle: u32, direction: Point, buttons: u32) -> Result {
    let direction = if buttons & button::ADJUST != 0 { Point::default().minus(direction) } else { direction };
    let (window, placing) = (Wimp::of(os).window(handle)?, stack::placing(os, handle)?);
    if window.has(flag::SCROLL_REQUESTS | flag::SCROLL_REQUESTS_REPEATING) {
        let (owner, words) = (window.owner, [vec![handle], placing.words(), direction.words().into()].concat());
        Wimp::of_mut(os).tell(owner, Event::new(reason::SCROLL_REQUEST, &words));
        return Ok(());
    }
    let distance =
        |direction: i32, page: i32| direction.signum() * if direction.abs() == PAGE { page } else { SCROLL_STEP };
    let by = point(distance(direction.x, placing.visible.width()), distance(direction.y, placing.visible.height()));
    stack::request_open(os, handle, Placing { scroll: placing.scroll.plus(by), ..placing })
}

fn toggle_size(os: &mut Os, handle: u32, brings_to_front: bool) -> Result {
    let now = stack::placing(os, handle)?;
    let window = Wimp::of_mut(os).window_mut(handle)?;
    window.set(flag::TOGGLING | flag::FORCED_ON_SCREEN, true);
    let wanted = match window.before_toggle.filter(|_| window.has(flag::FULL_SIZE)) {
        Some(before) => before,
        None => {
            window.before_toggle = Some(now);
            let Rect { x0, y1, .. } = now.visible;
            let visible = Rect { x0, y0: y1 - window.extent.height(), x1: x0 + window.extent.width(), y1 };
            Placing { visible, behind: if brings_to_front { TOP } else { now.behind }, ..now }
        }
    };
    let wanted = stack::constrained(os, handle, wanted)?;
    stack::request_open(os, handle, wanted)
}

/// The way that a part of a scroll bar scrolls, unless it is the slider.
fn direction_of(os: &Os, target: Target) -> Result<Option<Point>> {
    let (window, at) = (Wimp::of(os).window(target.window)?, Wimp::of(os).pointer.at);
    let well = furniture::piece(window, target.icon, screen::pixel_size(os)).unwrap_or_default();
    let slider = furniture::slider(window, target.icon, well);
    Ok(Some(match target.icon {
        part::UP => point(0, 1),
        part::DOWN => point(0, -1),
        part::LEFT => point(-1, 0),
        part::RIGHT => point(1, 0),
        part::VERTICAL_BAR if at.y >= slider.y1 => point(0, PAGE),
        part::VERTICAL_BAR if at.y < slider.y0 => point(0, -PAGE),
        part::HORIZONTAL_BAR if at.x < slider.x0 => point(-PAGE, 0),
        part::HORIZONTAL_BAR if at.x >= slider.x1 => point(PAGE, 0),
        _ => return Ok(None),
    }))
}

pub fn click(os: &mut Os, target: Target, pressed: u32) -> Result {
    let (handle, is_select) = (target.window, pressed & button::SELECT != 0);
    let (window, placing) = (Wimp::of(os).window(handle)?, stack::placing(os, handle)?);
    let (owner, is_moveable) = (window.owner, window.has(flag::MOVEABLE));
    buttons::note_press(os, target, pressed, false);
    show_pressed(os, Some(target));
    if let Some(direction) = direction_of(os, target)? {
        return scroll(os, handle, direction, pressed);
    }
    let kind = match target.icon {
        part::BACK => return stack::request_open(os, handle, Placing { behind: BOTTOM, ..placing }),
        part::TOGGLE => return toggle_size(os, handle, is_select),
        part::CLOSE => {
            Wimp::of_mut(os).tell(owner, Event::new(reason::CLOSE_WINDOW, &[handle]));
            return Ok(());
        }
        part::TITLE if is_moveable => drag_type::POSITION,
        part::TITLE if is_select => return stack::request_open(os, handle, Placing { behind: TOP, ..placing }),
        part::SIZE => drag_type::SIZE,
        part::VERTICAL_BAR | part::HORIZONTAL_BAR if !is_select => drag_type::BOTH_SCROLLS,
        part::VERTICAL_BAR => drag_type::VERTICAL_SCROLL,
        part::HORIZONTAL_BAR => drag_type::HORIZONTAL_SCROLL,
        _ => return Ok(()),
    };
    drags::start_on_window(os, kind, handle, is_select)
}

/// A button is still down on a piece of furniture.
pub fn hold(os: &mut Os, target: Target) -> Result {
    let Some(press) = Wimp::of(os).pointer.press.filter(|press| press.target == target) else { return Ok(()) };
    let repeats = !Wimp::of(os).window(target.window)?.has(flag::SCROLL_REQUESTS);
    match direction_of(os, target)? {
        Some(direction) if repeats && buttons::is_repeat_due(os) => scroll(os, target.window, direction, press.buttons),
        _ => Ok(()),
    }
}

//! Clicks on a window's furniture.

use syracuse_kernel::{Module, Os, Result};
use syracuse_riscos::charset;
use syracuse_riscos::os_byte::variable;

use super::window_drags;
use crate::wimp::screen;
use crate::wimp::screen::contents::Contents;
use crate::wimp::state::Wimp;
use crate::wimp::state::event::{Event, Recipient, action, reason};
use crate::wimp::state::geometry::{Point, Rect, point};
use crate::wimp::state::pointer::{Target, button, drag_type, part};
use crate::wimp::state::window::{BOTTOM, Placing, TOP, Window, flag};
use crate::wimp::windows::{redraw, scroll_bar, stack};

pub const SCROLL_STEP: i32 = 32;
/// A scroll request's direction for a page; that for a step is 1.
const PAGE: i32 = 2;
/// Shift with the toggle icon keeps the work area above this, so that the icon bar shows.
const CLEAR_OF_ICON_BAR: i32 = 196;

fn is_shift_down(os: &Os) -> bool {
    const SHIFT_DOWN: u8 = 1 << 3;
    os.byte_variable(variable::KEYBOARD_STATUS) & SHIFT_DOWN != 0
}

fn show_pressed(os: &mut Os, tool: Option<Target>) {
    let before = std::mem::replace(&mut Wimp::of_mut(os).pointer.pressed_tool, tool);
    for tool in before.into_iter().chain(tool).filter(|_| before != tool) {
        redraw::update_tool(os, tool);
    }
}

pub fn release(os: &mut Os) {
    show_pressed(os, None);
    Wimp::of_mut(os).pointer.next_scroll = None;
}

fn scroll(os: &mut Os, handle: u32, direction: Point) -> Result {
    let is_reversed = Wimp::of(os).pointer.buttons & button::ADJUST != 0;
    let direction = if is_reversed { Point::default().minus(direction) } else { direction };
    let window = Wimp::of(os).window(handle)?;
    // Behind itself, so that it keeps its place.
    let now = Placing { behind: handle, ..window.placing };
    if window.has(flag::SCROLL_REQUESTS | flag::SCROLL_REQUESTS_REPEATING) {
        let (owner, words) = (window.owner, [vec![handle], now.words(), direction.words().into()].concat());
        Wimp::of_mut(os).tell(owner, Event::new(reason::SCROLL_REQUEST, &words));
        return Ok(());
    }
    let (Placing { visible, scroll, .. }, extent) = (now, window.extent);
    let is_at_end = match (direction.x, direction.y) {
        (-1, _) => scroll.x == extent.x0,
        (1, _) => scroll.x + visible.width() == extent.x1,
        (_, -1) => scroll.y - visible.height() == extent.y0,
        (_, 1) => scroll.y == extent.y1,
        _ => false,
    };
    let distance = |way: i32, page: i32| way.signum() * if way.abs() == PAGE { page } else { SCROLL_STEP };
    let by = point(distance(direction.x, visible.width()), distance(direction.y, visible.height()));
    if is_at_end { Ok(()) } else { stack::request_open(os, handle, Placing { scroll: scroll.plus(by), ..now }) }
}

/// The whole extent, from the same top left corner. Wimp_OpenWindow will make it fit.
fn enlarged(os: &Os, visible: Rect, extent: Rect) -> Rect {
    let whole = Rect { x1: visible.x0 + extent.width(), y0: visible.y1 - extent.height(), ..visible };
    if !is_shift_down(os) || whole.y0 >= CLEAR_OF_ICON_BAR {
        return whole;
    }
    let highest = screen::bounds(os).y1 - screen::pixel_size(os).y;
    Rect { y0: CLEAR_OF_ICON_BAR, y1: highest.min(CLEAR_OF_ICON_BAR + extent.height()), ..whole }
}

fn toggle_size(os: &mut Os, handle: u32, brings_to_front: bool) -> Result {
    let now = stack::placing(os, handle)?;
    // Its own panes will be put back in front of it by its task.
    let mut behind_others = now.behind;
    while Wimp::of(os).window(behind_others).is_ok_and(|window| window.has(flag::PANE)) {
        behind_others = stack::placing(os, behind_others)?.behind;
    }
    let window = Wimp::of_mut(os).window_mut(handle)?;
    window.set(flag::TOGGLING, true);
    let wanted = if window.has(flag::FULL_SIZE) {
        window.before_toggle
    } else {
        window.set(flag::FORCED_ON_SCREEN, true);
        window.before_toggle = Placing { behind: behind_others, ..now };
        let (extent, behind) = (window.extent, if brings_to_front { TOP } else { now.behind });
        Placing { visible: enlarged(os, now.visible, extent), behind, ..now }
    };
    stack::request_change(os, handle, wanted)
}

/// Tells any task that shows windows as icons. The name is the last part of the title's first word.
fn offer_to_iconise(os: &mut Os, handle: u32) -> Result {
    const NAME_BYTES: usize = 20;
    let &Window { title, sprite_area, owner, .. } = Wimp::of(os).window(handle)?;
    let text = Contents::of(os, &title, sprite_area).text;
    let first_word = text.split(' ').next().unwrap_or_default();
    let mut name = charset::bytes(first_word.rsplit('.').next().unwrap_or_default()).to_vec();
    name.truncate(NAME_BYTES - 1);
    name.resize(NAME_BYTES, 0);
    let name = name.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
    let body: Vec<u32> = [handle, owner].into_iter().chain(name).collect();
    Wimp::of_mut(os).announce(Recipient::Everyone, 0, action::ICONISE, &body);
    Ok(())
}

fn direction_of_arrow(piece: u32) -> Option<Point> {
    match piece {
        part::UP => Some(point(0, 1)),
        part::DOWN => Some(point(0, -1)),
        part::LEFT => Some(point(-1, 0)),
        part::RIGHT => Some(point(1, 0)),
        _ => None,
    }
}

fn click_in_well(os: &mut Os, Target { window: handle, icon: bar }: Target, is_select: bool) -> Result {
    let window = Wimp::of(os).window(handle)?;
    let has_both_bars = window.has(flag::VERTICAL_BAR) && window.has(flag::HORIZONTAL_BAR);
    let slider = scroll_bar::slider(window, bar, screen::pixel_size(os));
    let (at, is_vertical) = (Wimp::of(os).pointer.at, bar == part::VERTICAL_BAR);
    match is_vertical {
        true if at.y > slider.y1 => scroll(os, handle, point(0, PAGE)),
        true if at.y < slider.y0 => scroll(os, handle, point(0, -PAGE)),
        false if at.x > slider.x1 => scroll(os, handle, point(PAGE, 0)),
        false if at.x < slider.x0 => scroll(os, handle, point(-PAGE, 0)),
        _ if !is_select && has_both_bars => window_drags::start(os, drag_type::BOTH_SCROLLS, handle, false),
        true => window_drags::start(os, drag_type::VERTICAL_SCROLL, handle, true),
        false => window_drags::start(os, drag_type::HORIZONTAL_SCROLL, handle, true),
    }
}

/// Has a held arrow act again after the delay in one of the keyboard's variables.
fn repeat_after(os: &mut Os, delay: u8) {
    let delay = u32::from(os.byte_variable(delay));
    let pointer = &mut Wimp::of_mut(os).pointer;
    pointer.next_scroll = Some(pointer.time.wrapping_add(delay));
}

/// Select or Adjust has been pressed, by itself.
pub fn click(os: &mut Os, target: Target) -> Result {
    let (handle, is_select) = (target.window, Wimp::of(os).pointer.buttons == button::SELECT);
    let (window, placing) = (Wimp::of(os).window(handle)?, stack::placing(os, handle)?);
    let (owner, repeats) = (window.owner, !window.has(flag::SCROLL_REQUESTS));
    show_pressed(os, Some(target));
    if let Some(direction) = direction_of_arrow(target.icon) {
        if repeats {
            repeat_after(os, variable::REPEAT_DELAY);
        }
        return scroll(os, handle, direction);
    }
    match target.icon {
        part::BACK => stack::request_open(os, handle, Placing { behind: BOTTOM, ..placing }),
        part::CLOSE if is_select && is_shift_down(os) => offer_to_iconise(os, handle),
        part::CLOSE => {
            Wimp::of_mut(os).tell(owner, Event::new(reason::CLOSE_WINDOW, &[handle]));
            Ok(())
        }
        part::TOGGLE => toggle_size(os, handle, is_select),
        part::TITLE => window_drags::start(os, drag_type::POSITION, handle, is_select),
        part::SIZE => window_drags::start(os, drag_type::SIZE, handle, is_select),
        part::VERTICAL_BAR | part::HORIZONTAL_BAR => click_in_well(os, target, is_select),
        _ => Ok(()),
    }
}

/// No button has changed. An arrow repeats until the pointer leaves it.
pub fn hold(os: &mut Os, target: Target) -> Result {
    let pointer = &Wimp::of(os).pointer;
    if pointer.pressed_tool != Some(target) {
        release(os);
    } else if pointer.next_scroll.is_some_and(|due| pointer.time.wrapping_sub(due).cast_signed() >= 0)
        && let Some(direction) = direction_of_arrow(target.icon)
    {
        repeat_after(os, variable::REPEAT_RATE);
        return scroll(os, target.window, direction);
    }
    Ok(())
}

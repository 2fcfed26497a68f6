//! Making, opening, closing and deleting windows, and which of them has the input focus.

use syracuse_kernel::{Module, Os, Result, layout};

use super::{copying, furniture, limits, redraw};
use crate::wimp::screen;
use crate::wimp::state::event::{Event, reason};
use crate::wimp::state::geometry::{Point, Rect};
use crate::wimp::state::icon::flag as icon_flag;
use crate::wimp::state::pointer::{Target, part};
use crate::wimp::state::window::{HIDDEN, ICON_BAR, Placing, TOP, Window, flag};
use crate::wimp::state::{Caret, NONE, Wimp, errors};

const MOST_WINDOWS: u32 = 1024;
/// Handles are odd, and look like addresses in the RMA, as RISC OS's do.
const FIRST_HANDLE: u32 = layout::RMA + 0x1_0005;
const HANDLE_STEP: u32 = 0xB0;
/// The icon bar's handle wherever -2 would mean the bottom of the stack.
pub const ICON_BAR_HANDLE: u32 = FIRST_HANDLE - HANDLE_STEP;
/// What the first hidden window is behind.
const BACKDROP: u32 = FIRST_HANDLE - 2 * HANDLE_STEP;

/// Gives a window a handle.
pub fn add(os: &mut Os, window: Window) -> Result<u32> {
    let tool_excess = furniture::tool_excess(os);
    let windows = &mut Wimp::of_mut(os).windows;
    let mut handles = (0..MOST_WINDOWS).map(|number| FIRST_HANDLE + number * HANDLE_STEP);
    let handle = handles.find(|handle| !windows.contains_key(handle)).ok_or_else(errors::too_big)?;
    windows.insert(handle, Window { handle, tool_excess, ..window });
    Ok(handle)
}

pub fn delete(os: &mut Os, handle: u32) {
    close(os, handle);
    let wimp = Wimp::of_mut(os);
    wimp.windows.remove(&handle);
    wimp.redraw.take_if(|redraw| redraw.window == handle);
}

fn unstack(wimp: &mut Wimp, handle: u32) {
    wimp.stack.retain(|&other| other != handle);
    wimp.hidden.retain(|&other| other != handle);
}

pub fn close(os: &mut Os, handle: u32) {
    if Wimp::of_mut(os).caret.take_if(|caret| caret.window == handle).is_some() {
        show_focus(os, handle, false);
    }
    redraw::invalidate(os, &redraw::seen(os, handle));
    let wimp = Wimp::of_mut(os);
    unstack(wimp, handle);
    if let Ok(window) = wimp.window_mut(handle) {
        window.set(flag::OPEN, false);
    }
}

/// Where a window is now, with the one in front of it.
pub fn placing(os: &Os, handle: u32) -> Result<Placing> {
    let wimp = Wimp::of(os);
    let order = || [TOP].iter().chain(&wimp.stack).chain(&[BACKDROP]).chain(&wimp.hidden).copied();
    let behind = match order().zip(order().skip(1)).find(|&(_, window)| window == handle) {
        Some((ICON_BAR, _)) => ICON_BAR_HANDLE,
        Some((in_front, _)) => in_front,
        None => TOP,
    };
    Ok(Placing { behind, ..wimp.window(handle)?.placing })
}

/// Its flags, with the one that depends on the other windows. Panes do not count as covering it; the backdrop does.
pub fn flags(os: &Os, handle: u32) -> Result<u32> {
    let (wimp, pixel) = (Wimp::of(os), screen::pixel_size(os));
    let window = wimp.window(handle)?;
    let in_front = wimp.stack.iter().chain(&wimp.hidden).take_while(|&&other| other != handle);
    let in_front = in_front.filter_map(|other| wimp.windows.get(other)).filter(|other| !other.has(flag::PANE));
    let backdrop = wimp.hidden.contains(&handle).then(|| screen::bounds(os).grown(pixel.x, pixel.y));
    let mut covers = in_front.map(|other| furniture::outline(other, pixel)).chain(backdrop);
    // A window with no width or no height still covers, and is covered.
    let own = furniture::outline(window, pixel);
    let is_covered = covers.any(|it| it.x0 < own.x1 && own.x0 < it.x1 && it.y0 < own.y1 && own.y0 < it.y1);
    Ok(window.flags | if window.has(flag::OPEN) && !is_covered { flag::ON_TOP } else { 0 })
}

/// Anything but an open window's handle, the top or `HIDDEN` means the bottom: in front of the background windows.
fn restack(wimp: &mut Wimp, handle: u32, behind: u32) {
    unstack(wimp, handle);
    let own_name = |other: u32| if other == ICON_BAR { ICON_BAR_HANDLE } else { other };
    let after = |list: &[u32]| list.iter().position(|&other| own_name(other) == behind).map(|place| place + 1);
    let bottom = wimp.stacked().position(|window| window.has(flag::BACKGROUND)).unwrap_or(wimp.stack.len());
    match (behind, after(&wimp.hidden)) {
        (TOP, _) => wimp.stack.insert(0, handle),
        (HIDDEN, _) => wimp.hidden.push(handle),
        (BACKDROP, _) => wimp.hidden.insert(0, handle),
        (_, Some(place)) => wimp.hidden.insert(place, handle),
        _ => wimp.stack.insert(after(&wimp.stack).unwrap_or(bottom), handle),
    }
}

/// Opens or moves a window, copying what it can of its old picture. Gives where it went.
pub fn open(os: &mut Os, handle: u32, wanted: Placing) -> Result<Placing> {
    const CYCLES: u32 = 4000;
    let new = limits::constrained(os, handle, wanted)?;
    if new.behind == HIDDEN && Wimp::of(os).window(handle)?.has(flag::HAS_FOCUS) {
        move_caret(os, None);
    }
    let old = placing(os, handle)?;
    let before = copying::view(os, handle, old);
    Wimp::of_mut(os).window_mut(handle)?.placing = new;
    let is_full_size = limits::is_full_size(os, Wimp::of(os).window(handle)?);
    let window = Wimp::of_mut(os).window_mut(handle)?;
    let has_toggled = window.has(flag::FULL_SIZE) != is_full_size;
    window.set(flag::FULL_SIZE, is_full_size);
    window.set(flag::TOGGLING | flag::FORCED_ON_SCREEN, false);
    window.set(flag::OPEN, true);
    let behind = if new.behind == handle { old.behind } else { new.behind };
    restack(Wimp::of_mut(os), handle, behind);

    let after = copying::view(os, handle, Placing { behind, ..new });
    copying::follow_window(os, handle, &before, &after)?;
    if has_toggled {
        let area = furniture::toggle_corner(Wimp::of(os).window(handle)?, screen::pixel_size(os));
        redraw::invalidate(os, &redraw::seen_within(os, handle, area));
    }
    os.charge(CYCLES);
    Ok(new)
}

/// Asks a window's task to put it somewhere. The Wimp's own windows just go there.
pub fn request_open(os: &mut Os, handle: u32, placing: Placing) -> Result {
    let window = Wimp::of(os).window(handle)?;
    if window.owner == 0 || window.menu_lines.is_some() {
        return open(os, handle, placing).map(drop);
    }
    let owner = window.owner;
    Wimp::of_mut(os).tell(owner, Event::new(reason::OPEN_WINDOW, &[vec![handle], placing.words()].concat()));
    Ok(())
}

/// The same, unless it is there already.
pub fn request_change(os: &mut Os, handle: u32, wanted: Placing) -> Result {
    if wanted == placing(os, handle)? { Ok(()) } else { request_open(os, handle, wanted) }
}

/// After a change of mode, asks for every open window to be brought onto the screen.
pub fn fit_to_mode(os: &mut Os) -> Result {
    let wimp = Wimp::of(os);
    let back_first: Vec<u32> = wimp.stack.iter().chain(&wimp.hidden).rev().copied().collect();
    for handle in back_first.into_iter().filter(|&handle| handle != ICON_BAR) {
        let window = Wimp::of_mut(os).window_mut(handle)?;
        let placing = Placing { behind: handle, ..window.placing };
        // A pane is moved by its task, with the window that it belongs to.
        if !window.has(flag::PANE) {
            window.set(flag::FORCED_ON_SCREEN, true);
            request_open(os, handle, placing)?;
        }
    }
    Ok(())
}

/// What is at a point of the screen. Shaded icons do not count, but in menus.
pub fn target_at(os: &Os, p: Point) -> Target {
    let pixel = screen::pixel_size(os);
    let Some(window) = Wimp::of(os).stacked().find(|window| furniture::outline(window, pixel).contains(p)) else {
        return Target { window: NONE, icon: NONE };
    };
    let ignored = icon_flag::DELETED | if window.menu_lines.is_some() { 0 } else { icon_flag::SHADED };
    let in_work_area = p.minus(window.placing.origin());
    let icon = match furniture::part_at(window, p, pixel) {
        part::WORK_AREA => {
            let found = window.icons.iter().rposition(|icon| icon.bounds.contains(in_work_area) && !icon.has(ignored));
            found.map_or(part::WORK_AREA, |index| index as u32)
        }
        piece => piece,
    };
    Target { window: window.handle, icon }
}

/// The six words that describe the caret.
pub fn caret_words(caret: Option<Caret>) -> [u32; 6] {
    caret.map_or([NONE, NONE, 0, 0, NONE, NONE], |caret| {
        let [x, y] = caret.at.words();
        [caret.window, caret.icon, x, y, caret.flags, caret.index]
    })
}

/// The window whose title shows that this one has the caret: for a pane, the first behind it that is not one. A window
/// that has none, as when it is closed, cannot be given the caret.
pub fn bearer_of_focus(wimp: &Wimp, handle: u32) -> Option<u32> {
    let is_hidden = wimp.hidden.contains(&handle);
    let layer = if is_hidden { &wimp.hidden } else { &wimp.stack };
    let mut from_here = layer.iter().copied().skip_while(|&other| other != handle);
    let bearer = from_here.find(|&other| wimp.window(other).is_ok_and(|window| !window.has(flag::PANE)));
    bearer.or(wimp.is_open(handle).then_some(BACKDROP))
}

fn show_focus(os: &mut Os, handle: u32, has_focus: bool) {
    let Some(bearer) = bearer_of_focus(Wimp::of(os), handle) else { return };
    if let Ok(window) = Wimp::of_mut(os).window_mut(bearer) {
        window.set(flag::HAS_FOCUS, has_focus);
        redraw::invalidate_furniture(os, bearer);
    }
}

pub fn move_caret(os: &mut Os, new: Option<Caret>) {
    redraw::flip_caret(os);
    let old = std::mem::replace(&mut Wimp::of_mut(os).caret, new);
    redraw::flip_caret(os);
    if old.map(|caret| caret.window) == new.map(|caret| caret.window) {
        return;
    }
    let wimp = Wimp::of_mut(os);
    for (caret, reason) in [(old, reason::LOSE_CARET), (new, reason::GAIN_CARET)] {
        let window = caret.and_then(|caret| wimp.windows.get(&caret.window));
        if let Some(window) = window.filter(|window| window.menu_lines.is_none()) {
            wimp.tell(window.owner, Event::new(reason, &caret_words(caret)));
        }
    }
    for (caret, has_focus) in [(old, false), (new, true)] {
        caret.into_iter().for_each(|caret| show_focus(os, caret.window, has_focus));
    }
}

/// Has part of a window's work area redrawn later.
pub fn force_redraw(os: &mut Os, handle: u32, area: Rect) {
    let region = redraw::seen_of_work_area(os, handle, area).without(&Wimp::of(os).invalid);
    redraw::invalidate(os, &region);
}

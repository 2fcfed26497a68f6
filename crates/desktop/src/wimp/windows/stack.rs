//! Making, opening, closing and deleting windows, and which of them has the input focus.

use syracuse_kernel::{Module, Os, Result, layout};
use syracuse_riscos::cmos;

use super::furniture::{self, BAR};
use super::redraw;
use crate::wimp::screen::contents::Contents;
use crate::wimp::screen::paint::CHARACTER;
use crate::wimp::screen::{self};
use crate::wimp::state::event::{Event, reason};
use crate::wimp::state::geometry::{Point, Rect, point, rect};
use crate::wimp::state::icon::flag as icon_flag;
use crate::wimp::state::pointer::{Target, part};
use crate::wimp::state::region::Region;
use crate::wimp::state::window::{BOTTOM, HIDDEN, Placing, TOP, Window, flag};
use crate::wimp::state::{Caret, NONE, Wimp, errors};

const MOST_WINDOWS: u32 = 1024;
/// Handles are odd, and look like addresses in the RMA, as RISC OS's do.
const FIRST_HANDLE: u32 = layout::RMA + 0x1_0005;
const HANDLE_STEP: u32 = 0xB0;

/// Gives a window a handle.
pub fn add(os: &mut Os, window: Window) -> Result<u32> {
    let windows = &mut Wimp::of_mut(os).windows;
    let mut handles = (0..MOST_WINDOWS).map(|number| FIRST_HANDLE + number * HANDLE_STEP);
    let handle = handles.find(|handle| !windows.contains_key(handle)).ok_or_else(errors::too_big)?;
    windows.insert(handle, Window { handle, ..window });
    Ok(handle)
}

pub fn delete(os: &mut Os, handle: u32) {
    close(os, handle);
    let wimp = Wimp::of_mut(os);
    wimp.windows.remove(&handle);
    wimp.redraw.take_if(|redraw| redraw.window == handle);
    wimp.pointer.inside.take_if(|inside| *inside == handle);
}

pub fn close(os: &mut Os, handle: u32) {
    if Wimp::of(os).caret.is_some_and(|caret| caret.window == handle) {
        move_caret(os, None);
    }
    redraw::invalidate(os, &redraw::seen(os, handle));
    let wimp = Wimp::of_mut(os);
    wimp.stack.retain(|&other| other != handle);
    if let Ok(window) = wimp.window_mut(handle) {
        window.set(flag::OPEN, false);
    }
}

/// Where a window is now, with the one in front of it.
pub fn placing(os: &Os, handle: u32) -> Result<Placing> {
    let wimp = Wimp::of(os);
    let placing = wimp.window(handle)?.placing;
    let behind = match wimp.stack.iter().position(|&other| other == handle) {
        Some(place) if place > 0 => wimp.stack[place - 1],
        _ => TOP,
    };
    Ok(Placing { behind, ..placing })
}

/// Its flags, with those that depend on the other windows.
pub fn flags(os: &Os, handle: u32) -> Result<u32> {
    let (wimp, pixel) = (Wimp::of(os), screen::pixel_size(os));
    let window = wimp.window(handle)?;
    let mut in_front = wimp.stacked().take_while(|other| other.handle != handle);
    let outline = furniture::outline(window, pixel);
    let is_covered = in_front.any(|other| furniture::outline(other, pixel).overlap(outline).is_some());
    Ok(window.flags | if wimp.is_open(handle) && !is_covered { flag::ON_TOP } else { 0 })
}

fn least_size(os: &mut Os, handle: u32) -> Result<Point> {
    let window = Wimp::of(os).window(handle)?;
    let count = |flags: &[u32]| flags.iter().filter(|&&flag| window.has(flag)).count() as i32;
    let tools = count(&[flag::BACK_ICON, flag::CLOSE_ICON, flag::TOGGLE_ICON]) - count(&[flag::VERTICAL_BAR]);
    let title_tools = count(&[flag::TITLE_BAR]) * tools * BAR;
    let bars = point(count(&[flag::HORIZONTAL_BAR]) * 3 * BAR, count(&[flag::VERTICAL_BAR]) * 3 * BAR);
    let ([width, height], title, sprite_area) = (window.least_size.map(i32::from), window.title, window.sprite_area);
    let fits_title = [width, height] == [0, 0] && window.has(flag::TITLE_BAR);
    let text = if fits_title { Contents::of(os, &title, sprite_area).text.chars().count() as i32 } else { 0 };
    Ok(point(width.max(title_tools + text * CHARACTER.x).max(bars.x), height.max(bars.y)))
}

/// The nearest to what was asked for that the window's extent and the screen allow.
pub fn constrained(os: &mut Os, handle: u32, wanted: Placing) -> Result<Placing> {
    const MAY_LEAVE_RIGHT_AND_BOTTOM: u8 = 1 << 5;
    const MAY_LEAVE_LEFT_AND_TOP: u8 = 1 << 6;
    let least = least_size(os, handle)?;
    let (window, pixel, screen) = (Wimp::of(os).window(handle)?, screen::pixel_size(os), screen::bounds(os));
    let (extent, visible) = (window.extent, wanted.visible.on_grid(pixel));
    let mut width = visible.width().max(least.x).min(extent.width()).max(0);
    let mut height = visible.height().max(least.y).min(extent.height()).max(0);
    let mut corner = point(visible.x0, visible.y1);

    let settings = os.machine.cmos()[cmos::WIMP_FLAGS];
    let is_forced = window.has(flag::KEPT_ON_SCREEN | flag::FORCED_ON_SCREEN) || !window.has(flag::OPEN);
    if !window.has(flag::MAY_LEAVE_SCREEN) || window.has(flag::KEPT_ON_SCREEN) {
        let margins = furniture::outline_at(window, Rect::default(), pixel);
        let room = rect(-margins.x0, -margins.y0, screen.x1 - margins.x1, screen.y1 - margins.y1);
        (width, height) = (width.min(room.width()), height.min(room.height()));
        if is_forced || settings & MAY_LEAVE_RIGHT_AND_BOTTOM == 0 {
            corner = point(corner.x.min(room.x1 - width), corner.y.max(room.y0 + height));
        }
        if is_forced || settings & MAY_LEAVE_LEFT_AND_TOP == 0 {
            corner = point(corner.x.max(room.x0), corner.y.min(room.y1));
        }
    }
    let x = wanted.scroll.x.min(extent.x1 - width).max(extent.x0);
    let y = wanted.scroll.y.max(extent.y0 + height).min(extent.y1);
    let visible = rect(corner.x, corner.y - height, corner.x + width, corner.y).on_grid(pixel);
    Ok(Placing { visible, scroll: point(x, y).on_grid(pixel), behind: wanted.behind })
}

fn restack(wimp: &mut Wimp, handle: u32, behind: u32) {
    let before = wimp.stack.iter().position(|&other| other == handle);
    wimp.stack.retain(|&other| other != handle);
    let is_background = |window: &Window| window.has(flag::BACKGROUND);
    let last = match wimp.window(handle).is_ok_and(is_background) {
        true => wimp.stack.len(),
        false => wimp.stacked().position(is_background).unwrap_or(wimp.stack.len()),
    };
    let place = match behind {
        HIDDEN => return,
        TOP => 0,
        BOTTOM => last,
        _ if behind == handle => before.unwrap_or(0),
        _ => wimp.stack.iter().position(|&other| other == behind).map_or(0, |place| place + 1),
    };
    wimp.stack.insert(place, handle);
}

/// Opens or moves a window, copying what it can of its old picture. Gives where it went.
pub fn open(os: &mut Os, handle: u32, wanted: Placing) -> Result<Placing> {
    const CYCLES: u32 = 4000;
    let new = constrained(os, handle, wanted)?;
    let seen_before = redraw::seen(os, handle);
    let wimp = Wimp::of_mut(os);
    let window = wimp.window_mut(handle)?;
    let (old, old_flags) = (std::mem::replace(&mut window.placing, new), window.flags);
    let is_same_size = (old.visible.width(), old.visible.height()) == (new.visible.width(), new.visible.height());
    if window.has(flag::TOGGLING) {
        window.set(flag::FULL_SIZE, !window.has(flag::FULL_SIZE));
    } else if !is_same_size {
        window.set(flag::FULL_SIZE, false);
    }
    window.set(flag::TOGGLING | flag::FORCED_ON_SCREEN, false);
    window.set(flag::OPEN, true);
    let has_same_furniture = is_same_size && old.scroll == new.scroll && old_flags == window.flags;
    restack(wimp, handle, new.behind);

    let (seen, by) = (redraw::seen(os, handle), new.origin().minus(old.origin()));
    let good = seen_before.clone().without(&Wimp::of(os).invalid);
    let kept = match has_same_furniture {
        true => good.moved(by).shared_with(&seen),
        false => good.within(old.visible).moved(by).shared_with(&seen.within(new.visible)),
    };
    if by != Point::default() {
        redraw::copy(os, &kept, by);
    }
    let mut stale = seen.clone().without(&kept);
    let invalid = &mut Wimp::of_mut(os).invalid;
    *invalid = std::mem::take(invalid).without(&seen);
    if !has_same_furniture && !seen_before.is_empty() {
        redraw::update_furniture(os, handle, None);
        stale = stale.within(new.visible);
    }
    redraw::invalidate(os, &seen_before.without(&seen));
    redraw::invalidate(os, &stale);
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

/// What is at a point of the screen. Shaded icons do not count, but in menus.
pub fn target_at(os: &Os, p: Point) -> Target {
    let pixel = screen::pixel_size(os);
    let Some(window) = Wimp::of(os).stacked().find(|window| furniture::outline(window, pixel).contains(p)) else {
        return Target { window: NONE, icon: NONE };
    };
    let icon = if window.placing.visible.contains(p) {
        let ignored = icon_flag::DELETED | if window.menu_lines.is_some() { 0 } else { icon_flag::SHADED };
        let p = p.minus(window.placing.origin());
        let found = window.icons.iter().rposition(|icon| icon.bounds.contains(p) && !icon.has(ignored));
        found.map_or(part::WORK_AREA, |index| index as u32)
    } else {
        let pieces = furniture::pieces(window, pixel);
        pieces.into_iter().find(|(_, area)| area.contains(p)).map_or(part::FRAME, |(piece, _)| piece)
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

/// The window whose title shows that this one has the focus: for a pane, the first behind it that is not one.
fn bearer_of_focus(wimp: &Wimp, handle: u32) -> u32 {
    let mut from_here = wimp.stacked().skip_while(|window| window.handle != handle);
    from_here.find(|window| !window.has(flag::PANE)).map_or(handle, |window| window.handle)
}

pub fn move_caret(os: &mut Os, new: Option<Caret>) {
    redraw::flip_caret(os);
    let old = std::mem::replace(&mut Wimp::of_mut(os).caret, new);
    redraw::flip_caret(os);
    let scrolled = |caret: &Caret| (caret.window, caret.icon, caret.scroll);
    if old.as_ref().map(scrolled) != new.as_ref().map(scrolled) {
        let has_moved_text = old.into_iter().chain(new).any(|caret| caret.scroll != 0);
        for caret in old.into_iter().chain(new).filter(|_| has_moved_text) {
            redraw::update_icon(os, caret.window, caret.icon);
        }
    }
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
    let bearer = new.map(|caret| bearer_of_focus(wimp, caret.window));
    let is_wrong = |window: &&mut Window| window.has(flag::HAS_FOCUS) != (Some(window.handle) == bearer);
    let changed = wimp.windows.values_mut().filter(is_wrong).map(|window| {
        window.flags ^= flag::HAS_FOCUS;
        window.handle
    });
    for handle in changed.collect::<Vec<u32>>() {
        redraw::update_furniture(os, handle, None);
    }
}

/// Has part of a window's work area redrawn later.
pub fn force_redraw(os: &mut Os, handle: u32, area: Rect) {
    let region: Region = redraw::seen_of_work_area(os, handle, area);
    redraw::invalidate(os, &region);
}

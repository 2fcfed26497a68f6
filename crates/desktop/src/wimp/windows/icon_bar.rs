//! The icon bar: a window of the Wimp's own, whose icons it places.

use syracuse_kernel::{Module, Os, Result};

use super::stack;
use crate::wimp::screen;
use crate::wimp::screen::colours::{BLACK, PALE_GREY};
use crate::wimp::state::geometry::{Rect, coordinate, point, rect};
use crate::wimp::state::icon::{Icon, flag as icon_flag};
use crate::wimp::state::window::{ICON_BAR, Placing, TOP, WIMP_POOL, Window, flag};
use crate::wimp::state::{Wimp, errors};

const HEIGHT: i32 = 132;
/// The work area's origin is this far above the foot of the screen.
const BASELINE: i32 = 24;
/// Between icons, and at the least between the two sides.
const GAP: i32 = 16;
const MIDDLE_GAP: i32 = 64;
const WIDEST_ICON: i32 = 0x3FFF;
/// No window has this handle. The usual way to ask for the back of the stack is the bar's own.
const TO_THE_BACK: u32 = 0;
const LEFT: usize = 0;
const RIGHT: usize = 1;

/// Makes the bar if there is none, and fits it to the screen.
pub fn open(os: &mut Os) -> Result {
    /// It has no title or scroll bars, but a task that asks is told these of them.
    const TITLE_FLAGS: u32 = 0x3D;
    const SCROLL_COLOURS: [u8; 3] = [4, 2, 2];
    let [well, slider, focus] = SCROLL_COLOURS;
    Wimp::of_mut(os).windows.entry(ICON_BAR).or_insert_with(|| Window {
        handle: ICON_BAR,
        flags: flag::AUTO_REDRAW | flag::MAY_LEAVE_SCREEN | flag::BACKGROUND,
        colours: [BLACK, PALE_GREY, BLACK, PALE_GREY, well, slider, focus, 0],
        title: Icon { flags: TITLE_FLAGS, ..Icon::default() },
        sprite_area: WIMP_POOL,
        ..Window::default()
    });
    arrange(os)
}

fn width_of(icon: &Icon) -> i32 {
    icon.bounds.width().clamp(0, WIDEST_ICON)
}

/// Packs each side's icons from its end of the extent. Gives the places that have changed.
fn pack(Window { icons, sides, extent, .. }: &mut Window) -> Vec<Rect> {
    let mut changed = Vec::new();
    for (side, entries) in sides.iter().enumerate() {
        let mut used = 0;
        for &(handle, _) in entries {
            let icon = &mut icons[handle as usize];
            let (old, width) = (icon.bounds, width_of(icon));
            used += GAP + width;
            let x0 = if side == LEFT { extent.x0 + used - width } else { extent.x1 - used };
            icon.bounds = Rect { x0, x1: x0 + width, ..old };
            changed.extend([old, icon.bounds].into_iter().filter(|_| old != icon.bounds));
        }
    }
    changed
}

/// Places the icons. If they need more than the screen's width, each side grows outwards from the gap between them.
pub fn arrange(os: &mut Os) -> Result {
    let (screen, pixel) = (screen::bounds(os), screen::pixel_size(os));
    let visible = rect(pixel.x, pixel.y, screen.x1 - pixel.x, HEIGHT);
    let wimp = Wimp::of_mut(os);
    let (behind, end_of_left) =
        (if wimp.is_open(ICON_BAR) { ICON_BAR } else { TO_THE_BACK }, wimp.icon_bar.end_of_left);
    let bar = wimp.window_mut(ICON_BAR)?;
    let [left, right] = bar.sides.each_mut().map(|side| {
        side.retain(|&(handle, _)| bar.icons.get(handle as usize).is_some_and(|icon| !icon.has(icon_flag::DELETED)));
        side.iter().map(|&(handle, _)| GAP + width_of(&bar.icons[handle as usize])).sum::<i32>()
    });
    let needed = left + MIDDLE_GAP + right;
    let start = if needed > visible.width() { coordinate((end_of_left - left).cast_unsigned()) } else { bar.extent.x0 };
    bar.extent = rect(start, -BASELINE, start + needed.max(visible.width()), HEIGHT - BASELINE);
    let (changed, scroll) = (pack(bar), point(bar.placing.scroll.x, bar.extent.y1));
    wimp.icon_bar.end_of_left = start + left;
    stack::open(os, ICON_BAR, Placing { visible, scroll, behind })?;
    changed.into_iter().for_each(|area| stack::force_redraw(os, ICON_BAR, area));
    Ok(())
}

/// Brings the bar to the front if anything covers it, and otherwise sends it to the back.
pub fn toggle(os: &mut Os) -> Result {
    let is_covered = stack::flags(os, ICON_BAR)? & flag::ON_TOP == 0;
    let bar = Wimp::of_mut(os).window_mut(ICON_BAR)?;
    bar.set(flag::BACKGROUND, !is_covered);
    let placing = Placing { behind: if is_covered { TOP } else { TO_THE_BACK }, ..bar.placing };
    stack::open(os, ICON_BAR, placing).map(drop)
}

/// Scrolls a full bar while the pointer is near one of its ends.
pub fn follow_pointer(os: &mut Os) -> Result {
    const END: i32 = 64;
    const STEP: i32 = 48;
    const CENTISECONDS_A_STEP: u32 = 6;
    let wimp = Wimp::of_mut(os);
    let (&Window { placing, extent, .. }, x, now) = (wimp.window(ICON_BAR)?, wimp.pointer.at.x, wimp.pointer.time);
    let step = match placing.visible {
        visible if x < visible.x0 + END && placing.scroll.x > extent.x0 => -STEP,
        visible if x >= visible.x1 - END && placing.scroll.x + visible.width() < extent.x1 => STEP,
        _ => return Ok(()),
    };
    if now.wrapping_sub(wimp.icon_bar.scrolled_at) >= CENTISECONDS_A_STEP {
        wimp.icon_bar.scrolled_at = now;
        stack::open(
            os,
            ICON_BAR,
            Placing { scroll: placing.scroll.plus(point(step, 0)), behind: ICON_BAR, ..placing },
        )?;
    }
    Ok(())
}

/// Where a new icon goes: its side, its place there and its priority. `position` is what Wimp_CreateIcon was given for
/// a window, and `r0` a neighbour or a priority.
pub fn place_for(bar: &Window, position: i32, r0: u32) -> Result<(usize, usize, i32)> {
    const USUAL_LEFT_PRIORITY: i32 = 0x7800_0000;
    let by_priority = |side: usize, priority: i32, goes_outside_equals: bool| {
        let is_outer = |&&(_, other): &&(u32, i32)| other > priority || other == priority && !goes_outside_equals;
        (side, bar.sides[side].iter().take_while(is_outer).count(), priority)
    };
    let beside = |is_to_the_left: bool| {
        [LEFT, RIGHT].into_iter().find_map(|side| {
            let place = bar.sides[side].iter().position(|&(handle, _)| handle == r0)?;
            Some((side, place + usize::from(is_to_the_left == (side == RIGHT)), bar.sides[side][place].1))
        })
    };
    Ok(match position {
        -1 => by_priority(RIGHT, 0, false),
        -2 => by_priority(LEFT, 0, false),
        -3 if r0 == u32::MAX => (LEFT, 0, USUAL_LEFT_PRIORITY),
        -4 if r0 == u32::MAX => (RIGHT, 0, USUAL_LEFT_PRIORITY),
        -3 | -4 => beside(position == -3).ok_or_else(errors::bad_icon)?,
        -5 | -6 => by_priority(LEFT, r0.cast_signed(), position == -5),
        -7 | -8 => by_priority(RIGHT, r0.cast_signed(), position == -8),
        _ => return Err(errors::bad_window()),
    })
}

/// Removes a task's icons.
pub fn forget(os: &mut Os, owner: u32) -> Result {
    let Ok(bar) = Wimp::of_mut(os).window_mut(ICON_BAR) else { return Ok(()) };
    let own = bar.icons.iter_mut().filter(|icon| icon.owner == owner && !icon.has(icon_flag::DELETED));
    let areas: Vec<_> = own
        .map(|icon| {
            icon.flags |= icon_flag::DELETED;
            icon.bounds
        })
        .collect();
    areas.into_iter().for_each(|area| stack::force_redraw(os, ICON_BAR, area));
    arrange(os)
}

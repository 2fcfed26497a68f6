//! The icon bar: a window of the Wimp's own, whose icons it places.

use syracuse_kernel::{Module, Os, Result};

use super::stack;
use crate::wimp::screen::colours::{BLACK, PALE_GREY};
use crate::wimp::screen::{self};
use crate::wimp::state::geometry::{point, rect};
use crate::wimp::state::icon::flag as icon_flag;
use crate::wimp::state::window::{BOTTOM, ICON_BAR, Placing, WIMP_POOL, Window, flag};
use crate::wimp::state::{Wimp, errors};

const HEIGHT: i32 = 132;
/// The work area's origin is this far above the foot of the screen.
const BASELINE: i32 = 24;
const GAP: i32 = 16;
const LEFT: usize = 0;
const RIGHT: usize = 1;

/// Makes the bar if there is none, and fits it to the screen.
pub fn open(os: &mut Os) -> Result {
    Wimp::of_mut(os).windows.entry(ICON_BAR).or_insert_with(|| Window {
        handle: ICON_BAR,
        flags: flag::NEW_STYLE | flag::AUTO_REDRAW | flag::MAY_LEAVE_SCREEN,
        colours: [BLACK, 0, BLACK, PALE_GREY, 0, 0, 0, 0],
        sprite_area: WIMP_POOL,
        ..Window::default()
    });
    arrange(os)
}

/// Packs each side's icons from its edge, in a bar that is wider than the screen if they need it.
pub fn arrange(os: &mut Os) -> Result {
    let screen = screen::bounds(os);
    let behind = if Wimp::of(os).is_open(ICON_BAR) { ICON_BAR } else { BOTTOM };
    let Window { icons, sides, extent, placing, .. } = Wimp::of_mut(os).window_mut(ICON_BAR)?;
    for side in sides.iter_mut() {
        side.retain(|&(handle, _)| icons.get(handle as usize).is_some_and(|icon| !icon.has(icon_flag::DELETED)));
    }
    let width_of = |&(handle, _): &(u32, i32)| icons[handle as usize].bounds.width().clamp(0, screen.x1);
    let width = (GAP + sides.iter().flatten().map(|entry| width_of(entry) + GAP).sum::<i32>()).max(screen.x1);
    let mut changed = Vec::new();
    for (side, entries) in sides.iter().enumerate() {
        let mut used = GAP;
        for &(handle, _) in entries {
            let bounds = &mut icons[handle as usize].bounds;
            let own_width = bounds.width().clamp(0, screen.x1);
            let x0 = if side == LEFT { used } else { width - used - own_width };
            if x0 != bounds.x0 {
                changed.push(*bounds);
                *bounds = rect(x0, bounds.y0, x0 + own_width, bounds.y1);
                changed.push(*bounds);
            }
            used += own_width + GAP;
        }
    }
    *extent = rect(0, -BASELINE, width, HEIGHT - BASELINE);
    let placing =
        Placing { visible: rect(0, 0, screen.x1, HEIGHT), scroll: point(placing.scroll.x, extent.y1), behind };
    stack::open(os, ICON_BAR, placing)?;
    changed.into_iter().for_each(|area| stack::force_redraw(os, ICON_BAR, area));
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

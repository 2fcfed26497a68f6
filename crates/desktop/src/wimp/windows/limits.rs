//! How small and how large a window may be, and where on the screen.

use syracuse_kernel::{Module, Os, Result};
use syracuse_riscos::cmos;

use super::furniture;
use super::scroll_bar;
use crate::wimp::screen;
use crate::wimp::screen::contents::Contents;
use crate::wimp::screen::paint::CHARACTER;
use crate::wimp::state::Wimp;
use crate::wimp::state::geometry::{FURTHEST, Point, Rect, point, rect};
use crate::wimp::state::window::{Placing, Window, flag};

/// Bits of the configured WimpFlags.
const MAY_LEAVE_RIGHT_AND_BOTTOM: u8 = 1 << 5;
const MAY_LEAVE_LEFT_AND_TOP: u8 = 1 << 6;

const NARROWEST_TITLE: i32 = 8;
const ANYWHERE: Rect = rect(-2 * FURTHEST, -2 * FURTHEST, 2 * FURTHEST, 2 * FURTHEST);

fn title_width(os: &mut Os, handle: u32) -> Result<i32> {
    let &Window { title, sprite_area, .. } = Wimp::of(os).window(handle)?;
    let contents = Contents::of(os, &title, sprite_area);
    let text = contents.text.chars().count() as i32 * CHARACTER.x;
    Ok(text.max(contents.sprite.map_or(0, |sprite| sprite.size.x)))
}

/// A window that gives no least width is kept wide enough for its title.
pub fn least_size(os: &mut Os, handle: u32) -> Result<Point> {
    let pixel = screen::pixel_size(os);
    let window = Wimp::of(os).window(handle)?;
    let [width, height] = window.least_size.map(i32::from);
    let title = if width == 0 { title_width(os, handle)? + 2 * pixel.x } else { NARROWEST_TITLE };

    let window = Wimp::of(os).window(handle)?;
    let tool = furniture::tool_size(window);
    let count = |flag: u32, unless: u32| i32::from(window.has(flag) && !window.has(unless));
    let given = |flag: u32, length: i32| if window.has(flag) { length } else { 0 };
    let bar = |tool: i32, other_tools: i32| scroll_bar::shortest(tool, pixel) + other_tools * tool;
    let title_tools =
        count(flag::BACK_ICON, 0) + count(flag::CLOSE_ICON, 0) + count(flag::TOGGLE_ICON, flag::VERTICAL_BAR);
    let title_bar = given(flag::TITLE_BAR, title_tools * tool.x + title);
    let across = given(flag::HORIZONTAL_BAR, bar(tool.x, count(flag::SIZE_ICON, flag::VERTICAL_BAR)));
    let end_tools = count(flag::TOGGLE_ICON, flag::TITLE_BAR) + count(flag::SIZE_ICON, flag::HORIZONTAL_BAR);
    let down = given(flag::VERTICAL_BAR, bar(tool.y, end_tools));
    Ok(point(width.max(title_bar).max(across), height.max(down).max(2 * pixel.y)))
}

/// Where the visible area can be with all of the furniture on the screen.
pub fn room(os: &Os, window: &Window) -> Rect {
    let (margins, screen) =
        (furniture::outline_at(window, Rect::default(), screen::pixel_size(os)), screen::bounds(os));
    rect(-margins.x0, -margins.y0, screen.x1 - margins.x1, screen.y1 - margins.y1)
}

/// The most that the screen lets a window be, whatever its extent.
pub fn size_of_room(os: &Os, window: &Window) -> Point {
    let room = if window.has(flag::MAY_LEAVE_SCREEN) { ANYWHERE } else { room(os, window) };
    point(room.width(), room.height())
}

pub fn full_size(os: &Os, window: &Window) -> Point {
    let room = size_of_room(os, window);
    point(room.x.min(window.extent.width()), room.y.min(window.extent.height()))
}

pub fn is_full_size(os: &Os, window: &Window) -> bool {
    let (full, visible) = (full_size(os, window), window.placing.visible);
    visible.width() >= full.x && visible.height() >= full.y
}

/// Where the visible area must stay: by the user's settings, or wholly on the screen if it `is_forced`.
pub fn fence(os: &Os, window: &Window, is_forced: bool) -> Rect {
    let settings = os.machine.cmos()[cmos::WIMP_FLAGS];
    let [far, near] = [MAY_LEAVE_RIGHT_AND_BOTTOM, MAY_LEAVE_LEFT_AND_TOP].map(|bit| {
        let may_leave = window.has(flag::MAY_LEAVE_SCREEN) || settings & bit != 0 && !is_forced;
        if may_leave { ANYWHERE } else { room(os, window) }
    });
    rect(near.x0, far.y0, far.x1, near.y1)
}

/// The nearest to what was asked for that the window's extent and the screen allow.
pub fn constrained(os: &mut Os, handle: u32, wanted: Placing) -> Result<Placing> {
    let least = least_size(os, handle)?;
    let (window, pixel) = (Wimp::of(os).window(handle)?, screen::pixel_size(os));
    let (extent, visible, room) = (window.extent, wanted.visible.on_grid(pixel), size_of_room(os, window));
    // The right edge and the bottom edge are both rounded down.
    let least = point(least.x, least.y + pixel.y - 1).on_grid(pixel);
    let width = visible.width().min(extent.width()).max(least.x).min(room.x) & -pixel.x;
    let height = visible.height().min(extent.height()).max(least.y).min(room.y) & -pixel.y;

    let is_forced = window.has(flag::KEPT_ON_SCREEN | flag::FORCED_ON_SCREEN) || !window.has(flag::OPEN);
    let fence = fence(os, window, is_forced);
    let left = visible.x0.min(fence.x1 - width).max(fence.x0);
    let top = visible.y1.max(fence.y0 + height).min(fence.y1);
    let x = wanted.scroll.x.min(extent.x1 - width).max(extent.x0);
    let y = wanted.scroll.y.max(extent.y0 + height).min(extent.y1);
    let visible = Rect::from_words(rect(left, top - height, left + width, top).words());
    Ok(Placing { visible, scroll: point(x, y).on_grid(pixel), behind: wanted.behind })
}

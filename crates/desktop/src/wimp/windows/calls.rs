//! The SWIs that make, move and describe windows.

use syracuse_kernel::{Module, Os, Result};

use super::stack::ICON_BAR_HANDLE;
use super::{copying, furniture, limits, redraw, stack};
use crate::wimp::screen;
use crate::wimp::state::event::{Recipient, action};
use crate::wimp::state::geometry::{Point, Rect};
use crate::wimp::state::icon::{self, Icon};
use crate::wimp::state::region::Region;
use crate::wimp::state::window::{HEADER_WORDS, ICON_BAR, Placing, Window, flag};
use crate::wimp::state::{NONE, Wimp, errors};

pub const MOST_ICONS: usize = 8192;

/// The handle of the task that is calling.
pub fn caller(os: &Os) -> Result<u32> {
    Wimp::of(os).tasks.with_id(os.task_id()).map(|task| task.handle).ok_or_else(errors::bad_operation)
}

/// Checks that a window is the caller's.
pub fn own_window(os: &Os, handle: u32) -> Result<u32> {
    let window = Wimp::of(os).window(handle)?;
    match window.owner {
        _ if handle == ICON_BAR => Err(errors::bad_window()),
        owner if owner != caller(os)? || window.menu_lines.is_some() => Err(errors::not_own_window()),
        _ => Ok(handle),
    }
}

fn own_handle(os: &Os) -> Result<u32> {
    own_window(os, os.read_word(os.reg(1))?)
}

/// The icon bar has two handles.
fn unaliased(handle: u32) -> u32 {
    if handle == ICON_BAR_HANDLE { ICON_BAR } else { handle }
}

pub fn create(os: &mut Os) -> Result {
    let (block, owner) = (os.reg(1), caller(os)?);
    let header: [u32; HEADER_WORDS] = os.read_words(block)?;
    let count = header[HEADER_WORDS - 1] as usize;
    if count > MOST_ICONS {
        return Err(errors::too_big());
    }
    let mut window = Window::from_header(header, owner);
    window.extent = window.extent.on_grid(screen::pixel_size(os));
    window.set(flag::FORCED_ON_SCREEN, true);
    for index in 0..count {
        let address = block.wrapping_add(4 * (HEADER_WORDS + index * icon::BLOCK_WORDS) as u32);
        window.icons.push(Icon::from_words(os.read_words(address)?, owner));
    }
    os.frame.r[0] = stack::add(os, window)?;
    Ok(())
}

pub fn delete(os: &mut Os) -> Result {
    let handle = own_handle(os)?;
    stack::delete(os, handle);
    Wimp::of_mut(os).announce(Recipient::Everyone, 0, action::WINDOW_CLOSED, &[handle]);
    Ok(())
}

pub fn open(os: &mut Os) -> Result {
    let (handle, block) = (own_handle(os)?, os.reg(1) + 4);
    let placing = stack::open(os, handle, Placing::from_words(os.read_words(block)?))?;
    os.write_words(block, &placing.words())
}

pub fn close(os: &mut Os) -> Result {
    stack::close(os, own_handle(os)?);
    Ok(())
}

fn state_words(os: &Os, handle: u32) -> Result<Vec<u32>> {
    let own_name = if handle == ICON_BAR { ICON_BAR_HANDLE } else { handle };
    Ok([vec![own_name], stack::placing(os, handle)?.words(), vec![stack::flags(os, handle)?]].concat())
}

pub fn get_state(os: &mut Os) -> Result {
    os.write_words(os.reg(1), &state_words(os, unaliased(os.read_word(os.reg(1))?))?)
}

/// Bit 0 of the block's address asks for no icons.
pub fn get_info(os: &mut Os) -> Result {
    let (block, wants_icons) = (os.reg(1) & !3, os.reg(1) & 1 == 0);
    let handle = unaliased(os.read_word(block)?);
    let window = Wimp::of(os).window(handle)?;
    let icons = window.icons.iter().filter(|_| wants_icons).flat_map(Icon::words).collect();
    os.write_words(block, &[state_words(os, handle)?, window.rest_of_header(), icons].concat())
}

pub fn get_outline(os: &mut Os) -> Result {
    let window = Wimp::of(os).window(unaliased(os.read_word(os.reg(1))?))?;
    os.write_words(os.reg(1) + 4, &furniture::outline(window, screen::pixel_size(os)).words())
}

/// The window does not move until it is next opened, and stays on the screen then if it is all on it now.
pub fn set_extent(os: &mut Os) -> Result {
    let (handle, pixel) = (own_window(os, os.reg(0))?, screen::pixel_size(os));
    let extent = Rect::from_words(os.read_words(os.reg(1))?).on_grid(pixel);
    Wimp::of_mut(os).window_mut(handle)?.extent = extent;
    let window = Wimp::of(os).window(handle)?;
    let (outline, visible) = (furniture::outline(window, pixel), window.placing.visible);
    let (is_full_size, is_on_screen) = (limits::is_full_size(os, window), screen::bounds(os).encloses(outline));
    let window = Wimp::of_mut(os).window_mut(handle)?;
    window.set(flag::FULL_SIZE, is_full_size);
    if is_on_screen {
        window.set(flag::FORCED_ON_SCREEN, true);
    }
    let right = Rect { x0: visible.x1, y0: visible.y0, ..outline };
    let below = Rect { y0: outline.y0, y1: visible.y0, ..visible };
    for strip in [right, below] {
        redraw::invalidate(os, &redraw::seen_within(os, handle, strip));
    }
    Ok(())
}

pub fn force_redraw(os: &mut Os) -> Result {
    let [handle, x0, y0, x1, y1, ..] = os.frame.r;
    let (handle, area) = (unaliased(handle), Rect::from_words([x0, y0, x1, y1]));
    if handle == NONE {
        redraw::invalidate(os, &Region::of(area.on_grid(screen::pixel_size(os))));
    } else {
        Wimp::of(os).window(handle)?;
        stack::force_redraw(os, handle, area);
    }
    Ok(())
}

pub fn block_copy(os: &mut Os) -> Result {
    let [handle, x0, y0, x1, y1, x, y, ..] = os.frame.r;
    copying::copy_block(os, own_window(os, handle)?, Rect::from_words([x0, y0, x1, y1]), Point::from_words([x, y]))
}

//! The SWIs that make, move and describe windows.

use syracuse_kernel::{Module, Os, Result};

use super::{furniture, redraw, stack};
use crate::wimp::screen::{self};
use crate::wimp::state::geometry::Rect;
use crate::wimp::state::icon::{self, Icon};
use crate::wimp::state::region::Region;
use crate::wimp::state::window::{HEADER_WORDS, ICON_BAR, Placing, Window, flag};
use crate::wimp::state::{NONE, Wimp, errors};

pub const MOST_ICONS: usize = 8192;

/// The handle of the task that is calling.
pub fn caller(os: &Os) -> Result<u32> {
    Wimp::of(os).tasks.with_id(os.task_id()).map(|task| task.handle).ok_or_else(errors::bad_operation)
}

/// The handle at R1, of a window that a task may change.
fn own_handle(os: &Os) -> Result<u32> {
    let handle = os.read_word(os.reg(1))?;
    Wimp::of(os).window(handle).ok().filter(|_| handle != ICON_BAR).map(|_| handle).ok_or_else(errors::bad_window)
}

pub fn create(os: &mut Os) -> Result {
    let (block, owner) = (os.reg(1), caller(os)?);
    let header: [u32; HEADER_WORDS] = os.read_words(block)?;
    let count = header[HEADER_WORDS - 1].cast_signed().max(0) as usize;
    if count > MOST_ICONS {
        return Err(errors::too_big());
    }
    let mut window = Window::from_header(header, owner);
    window.extent = window.extent.on_grid(screen::pixel_size(os));
    for index in 0..count {
        let address = block.wrapping_add(4 * (HEADER_WORDS + index * icon::BLOCK_WORDS) as u32);
        window.icons.push(Icon::from_words(os.read_words(address)?, owner));
    }
    os.frame.r[0] = stack::add(os, window)?;
    Ok(())
}

pub fn delete(os: &mut Os) -> Result {
    stack::delete(os, own_handle(os)?);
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
    Ok([stack::placing(os, handle)?.words(), vec![stack::flags(os, handle)?]].concat())
}

pub fn get_state(os: &mut Os) -> Result {
    os.write_words(os.reg(1) + 4, &state_words(os, os.read_word(os.reg(1))?)?)
}

/// Bit 0 of the block's address asks for no icons.
pub fn get_info(os: &mut Os) -> Result {
    let (block, wants_icons) = (os.reg(1) & !3, os.reg(1) & 1 == 0);
    let handle = os.read_word(block)?;
    let window = Wimp::of(os).window(handle)?;
    let icons = window.icons.iter().filter(|_| wants_icons).flat_map(Icon::words).collect();
    os.write_words(block + 4, &[state_words(os, handle)?, window.rest_of_header(), icons].concat())
}

pub fn get_outline(os: &mut Os) -> Result {
    let outline = furniture::outline(Wimp::of(os).window(os.read_word(os.reg(1))?)?, screen::pixel_size(os));
    os.write_words(os.reg(1) + 4, &outline.words())
}

pub fn set_extent(os: &mut Os) -> Result {
    let (handle, extent) = (os.reg(0), Rect::from_words(os.read_words(os.reg(1))?).on_grid(screen::pixel_size(os)));
    let window = Wimp::of_mut(os).window_mut(handle)?;
    window.extent = extent;
    window.set(flag::FULL_SIZE, false);
    redraw::update_furniture(os, handle, None);
    Ok(())
}

pub fn force_redraw(os: &mut Os) -> Result {
    let [handle, x0, y0, x1, y1, ..] = os.frame.r;
    let area = Rect::from_words([x0, y0, x1, y1]);
    if handle == NONE {
        redraw::invalidate(os, &Region::of(area.covering_pixels(screen::pixel_size(os))));
    } else {
        Wimp::of(os).window(handle)?;
        stack::force_redraw(os, handle, area);
    }
    Ok(())
}

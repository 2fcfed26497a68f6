//! The SWIs that make, change and describe icons.

use syracuse_kernel::{Module, Os, Result};

use super::caret;
use super::refresh::refresh;
use crate::wimp::screen::icon::{self as look, Setting};
use crate::wimp::screen::paint::paint;
use crate::wimp::state::geometry::Point;
use crate::wimp::state::icon::{Icon, flag};
use crate::wimp::state::window::{ICON_BAR, WIMP_POOL};
use crate::wimp::state::{NONE, Wimp, errors};
use crate::wimp::windows::calls::{MOST_ICONS, caller, own_window};
use crate::wimp::windows::{icon_bar, stack};

/// -1 means the icon bar too.
fn window_handle(word: u32) -> u32 {
    if word == NONE { ICON_BAR } else { word }
}

/// Only a window's owner may add icons to it or delete them, but the icon bar is everyone's.
fn check_access(os: &Os, window: u32) -> Result {
    if window == ICON_BAR { Ok(()) } else { own_window(os, window).map(drop) }
}

/// Wimp_CreateIcon.
pub fn create(os: &mut Os) -> Result {
    let (r0, owner) = (os.reg(0), caller(os)?);
    let [position, block @ ..] = os.read_words::<9>(os.reg(1))?;
    let is_on_bar = position.cast_signed() < 0;
    let window = if is_on_bar { ICON_BAR } else { position };
    check_access(os, window)?;
    let window = Wimp::of_mut(os).window_mut(window)?;
    let place = is_on_bar.then(|| icon_bar::place_for(window, position.cast_signed(), r0)).transpose()?;
    let handle = window.icons.iter().position(|icon| icon.has(flag::DELETED)).unwrap_or(window.icons.len());
    if handle >= MOST_ICONS {
        return Err(errors::too_big());
    }
    window.icons.resize(window.icons.len().max(handle + 1), Icon::default());
    window.icons[handle] = Icon::from_words(block, owner);
    if let Some((side, place, priority)) = place {
        window.sides[side].insert(place, (handle as u32, priority));
        icon_bar::arrange(os)?;
        stack::force_redraw(os, ICON_BAR, Wimp::of(os).window(ICON_BAR)?.icons[handle].bounds);
    }
    os.set_reg(0, handle as u32);
    Ok(())
}

/// Wimp_DeleteIcon.
pub fn delete(os: &mut Os) -> Result {
    let [window, handle] = os.read_words(os.reg(1))?;
    let window = window_handle(window);
    check_access(os, window)?;
    if Wimp::of(os).caret.is_some_and(|caret| (caret.window, caret.icon) == (window, handle)) && handle != NONE {
        caret::move_to(os, None);
    }
    let icons = &mut Wimp::of_mut(os).window_mut(window)?.icons;
    let Some(icon) = icons.get_mut(handle as usize) else { return Ok(()) };
    icon.flags |= flag::DELETED;
    let bounds = icon.bounds;
    while icons.pop_if(|icon| icon.has(flag::DELETED)).is_some() {}
    if window == ICON_BAR {
        stack::force_redraw(os, ICON_BAR, bounds);
        icon_bar::arrange(os)?;
    }
    Ok(())
}

/// Clears and then inverts some of an icon's flags, and shows the result.
pub fn change_flags(os: &mut Os, window: u32, handle: u32, invert: u32, clear: u32) -> Result {
    if let Some(icon) = Wimp::of_mut(os).window_mut(window)?.icons.get_mut(handle as usize) {
        icon.flags = icon.flags & !clear ^ invert;
        refresh(os, window, handle);
    }
    Ok(())
}

/// Wimp_SetIconState.
pub fn set_state(os: &mut Os) -> Result {
    let [window, handle, invert, clear] = os.read_words(os.reg(1))?;
    change_flags(os, window_handle(window), handle, invert, clear)
}

/// Wimp_GetIconState.
pub fn get_state(os: &mut Os) -> Result {
    let [window, handle] = os.read_words(os.reg(1))?;
    let icon = Wimp::of(os).window(window_handle(window))?.icons.get(handle as usize).copied();
    os.write_words(
        os.reg(1) + 8,
        &icon.unwrap_or(Icon { flags: flag::DELETED, data: [b'\r'.into(), 0, 0], ..Icon::default() }).words(),
    )
}

/// Wimp_WhichIcon.
pub fn which(os: &mut Os) -> Result {
    let [window, block, mask, wanted, ..] = os.frame.r;
    let icons = (0..).zip(&Wimp::of(os).window(window)?.icons);
    let matching = icons.filter(|(_, icon)| icon.flags & mask == wanted).map(|(handle, _)| handle);
    os.write_words(block, &matching.chain([NONE]).collect::<Vec<u32>>())
}

/// Wimp_PlotIcon. Outside a loop of rectangles, R4 and R5 give the origin.
pub fn plot(os: &mut Os) -> Result {
    let icon = Icon::from_words(os.read_words(os.reg(1))?, caller(os)?);
    let wimp = Wimp::of(os);
    let setting = match wimp
        .redraw
        .as_ref()
        .and_then(|redraw| Some((wimp.windows.get(&redraw.window)?, redraw.present?)))
    {
        Some((window, clip)) => {
            Setting { origin: window.placing.origin(), sprite_area: window.sprite_area, clip: Some(clip), scroll: 0 }
        }
        None => {
            Setting { origin: Point::from_words([os.reg(4), os.reg(5)]), sprite_area: WIMP_POOL, clip: None, scroll: 0 }
        }
    };
    let mut scene = Vec::new();
    look::draw(os, &mut scene, &icon, setting);
    paint(os, scene);
    Ok(())
}

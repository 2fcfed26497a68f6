//! The SWIs that make, change and describe icons.

use syracuse_kernel::{Module, Os, Result};

use crate::wimp::screen::icon::{self as look, Setting};
use crate::wimp::screen::paint::paint;
use crate::wimp::state::geometry::Point;
use crate::wimp::state::icon::{Icon, flag};
use crate::wimp::state::window::{ICON_BAR, WIMP_POOL};
use crate::wimp::state::{NONE, Wimp, errors};
use crate::wimp::windows::calls::{MOST_ICONS, caller};
use crate::wimp::windows::{icon_bar, redraw, stack};

/// -1 means the icon bar too.
fn window_handle(word: u32) -> u32 {
    if word == NONE { ICON_BAR } else { word }
}

pub fn create(os: &mut Os) -> Result {
    let (r0, owner) = (os.reg(0), caller(os)?);
    let [position, block @ ..] = os.read_words::<9>(os.reg(1))?;
    let is_on_bar = position.cast_signed() < 0;
    let window = Wimp::of_mut(os).window_mut(if is_on_bar { ICON_BAR } else { position })?;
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

pub fn delete(os: &mut Os) -> Result {
    let [window, handle] = os.read_words(os.reg(1))?;
    let window = window_handle(window);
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
        redraw::update_icon(os, window, handle);
    }
    Ok(())
}

pub fn set_state(os: &mut Os) -> Result {
    let [window, handle, invert, clear] = os.read_words(os.reg(1))?;
    change_flags(os, window_handle(window), handle, invert, clear)
}

pub fn get_state(os: &mut Os) -> Result {
    let [window, handle] = os.read_words(os.reg(1))?;
    let icon = Wimp::of(os).window(window_handle(window))?.icons.get(handle as usize).copied();
    os.write_words(os.reg(1) + 8, &icon.unwrap_or(Icon { flags: flag::DELETED, ..Icon::default() }).words())
}

pub fn which(os: &mut Os) -> Result {
    let [window, block, mask, wanted, ..] = os.frame.r;
    let icons = (0..).zip(&Wimp::of(os).window(window_handle(window))?.icons);
    let matching = icons.filter(|(_, icon)| (icon.flags ^ wanted) & mask == 0).map(|(handle, _)| handle);
    os.write_words(block, &matching.chain([NONE]).collect::<Vec<u32>>())
}

/// Wimp_PlotIcon.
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
        None => Setting { origin: Point::default(), sprite_area: WIMP_POOL, clip: None, scroll: 0 },
    };
    let mut scene = Vec::new();
    look::draw(os, &mut scene, &icon, setting);
    paint(os, scene);
    Ok(())
}

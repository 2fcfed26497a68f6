//! Opening and closing the levels of the menu tree.

use syracuse_kernel::layout::MONOTONIC_TIME;
use syracuse_kernel::{Module, Os, Result};

use super::block::{self, item_flag};
use super::caret;
use super::layout::{self, text_icon};
use crate::wimp::icons::calls::change_flags;
use crate::wimp::screen;
use crate::wimp::screen::contents::in_memory_of;
use crate::wimp::state::event::{Recipient, action};
use crate::wimp::state::geometry::{Point, Rect, point};
use crate::wimp::state::icon::{Icon, flag as icon_flag};
use crate::wimp::state::menu::{Item, Level, MOST_LEVELS, Menus};
use crate::wimp::state::window::{Placing, TOP, flag};
use crate::wimp::state::{Wimp, errors};
use crate::wimp::windows::stack;

/// Where a level is to open.
#[derive(Clone, Copy)]
pub enum Position {
    /// With the top left corner of its work area here.
    At(Point),
    /// Next to its parent, whose edge is here.
    Beside(Point),
    /// As it was before.
    Again(Placing),
}

/// Whether a level's window is still its own. A dialogue box may have been deleted, and its handle used again.
fn has_window(wimp: &Wimp, level: &Level) -> bool {
    wimp.window(level.window).is_ok_and(|window| window.is_in_menu_tree)
}

/// Closes all but this many levels.
pub fn close_from(os: &mut Os, kept: usize) {
    let levels = &mut Wimp::of_mut(os).menus.levels;
    for level in levels.split_off(kept.min(levels.len())).into_iter().rev() {
        if !has_window(Wimp::of(os), &level) {
            Wimp::of_mut(os).menus.borrowed_caret.take_if(|borrowed| borrowed.by == level.window);
            continue;
        }
        caret::give_back(os, level.window);
        if level.is_dialogue_box() {
            Wimp::of_mut(os).windows.entry(level.window).and_modify(|window| window.is_in_menu_tree = false);
            stack::close(os, level.window);
        } else {
            stack::delete(os, level.window);
        }
    }
    if kept == 0 {
        Wimp::of_mut(os).menus = Menus::default();
    }
}

/// Closes the tree, and tells its task.
pub fn dismiss(os: &mut Os) {
    let wimp = Wimp::of_mut(os);
    if let Some(root) = wimp.menus.levels.first() {
        wimp.announce(Recipient::Task(wimp.menus.owner), 0, action::MENUS_DELETED, &[root.source]);
    }
    close_from(os, 0);
}

/// Ends the tree at the first dialogue box that its task has deleted.
pub fn forget_deleted(os: &mut Os) {
    let wimp = Wimp::of(os);
    if let Some(depth) = wimp.menus.levels.iter().position(|level| !has_window(wimp, level)) {
        close_from(os, depth);
    }
}

/// Closes what its task has finished with.
pub fn tidy(os: &mut Os) {
    if Wimp::of(os).menus.is_finished { close_from(os, 0) } else { forget_deleted(os) }
}

fn create_window(os: &mut Os, address: u32) -> Result<(u32, Vec<Item>)> {
    let owner = Wimp::of(os).menus.owner;
    let mut block = in_memory_of(os, owner, |os| block::read(os, address))?;
    let menus = &mut Wimp::of_mut(os).menus;
    if menus.levels.is_empty() {
        menus.is_reversed = block.take_reversal();
    }
    let is_reversed = menus.is_reversed;
    let window = layout::window_for(os, &block, owner, is_reversed);
    Ok((stack::add(os, window)?, block.items.into_iter().map(|(item, _)| item).collect()))
}

fn placing_for(os: &Os, own: Placing, position: Position) -> Placing {
    let (size, line) = (own.visible, screen::pixel_size(os).x);
    let (corner, scroll) = match position {
        Position::At(corner) => (corner, own.scroll),
        Position::Beside(edge) if Wimp::of(os).menus.is_reversed => {
            (point(edge.x - line - size.width(), edge.y), own.scroll)
        }
        Position::Beside(edge) => (point(edge.x + line, edge.y), own.scroll),
        Position::Again(before) => (point(before.visible.x0, before.visible.y1), before.scroll),
    };
    let Point { x, y } = corner;
    let visible = Rect { x0: x, y0: y - size.height(), x1: x + size.width(), y1: y };
    Placing { visible, scroll, behind: TOP }
}

/// Adds a level: a menu's block, or a window's handle.
pub fn open_level(os: &mut Os, source: u32, position: Position) -> Result {
    let menus = &Wimp::of(os).menus;
    if menus.levels.len() >= MOST_LEVELS {
        return Err(errors::too_big());
    } else if menus.depth_of(source).is_some() {
        return Err(errors::bad_window());
    }
    let (handle, items) = if block::is_window(source) { (source, Vec::new()) } else { create_window(os, source)? };
    let window = Wimp::of_mut(os).window_mut(handle)?;
    window.is_in_menu_tree = true;
    window.set(flag::FORCED_ON_SCREEN, true);
    let (own, first_writable) = (window.placing, window.icons.iter().position(Icon::is_writable));

    let now = os.system_word(MONOTONIC_TIME);
    let level = Level { source, window: handle, items, chosen: None, opened_at: now, chosen_at: now };
    Wimp::of_mut(os).menus.levels.push(level);
    stack::open(os, handle, placing_for(os, own, position))?;
    first_writable.map_or(Ok(()), |icon| caret::borrow(os, handle, icon as u32))
}

pub fn is_shaded(wimp: &Wimp, level: &Level, item: usize) -> bool {
    let icon = wimp.windows.get(&level.window).and_then(|window| window.icons.get(text_icon(item) as usize));
    icon.is_none_or(|icon| icon.has(icon_flag::SHADED))
}

/// Moves a menu's highlight. A writable item shows that it is chosen by having the caret, and a shaded one not at all.
pub fn choose(os: &mut Os, depth: usize, item: Option<usize>) -> Result {
    let now = os.system_word(MONOTONIC_TIME);
    let level = &mut Wimp::of_mut(os).menus.levels[depth];
    let (window, old) = (level.window, std::mem::replace(&mut level.chosen, item));
    if old == item {
        return Ok(());
    }
    level.chosen_at = now;
    if let Some(old) = old {
        light(os, window, old, false)?;
    }
    let Some(item) = item else { return Ok(()) };
    let wimp = Wimp::of(os);
    let level = &wimp.menus.levels[depth];
    let (is_shaded, is_writable) = (is_shaded(wimp, level, item), level.items[item].flags & item_flag::WRITABLE != 0);
    if is_writable && !is_shaded {
        return caret::borrow(os, window, text_icon(item));
    }
    // A writable item keeps the caret unless the pointer goes straight from it to another.
    if old.is_some_and(|old| level.items[old].flags & item_flag::WRITABLE != 0) {
        caret::give_back(os, window);
    }
    light(os, window, item, !is_shaded)
}

fn light(os: &mut Os, window: u32, item: usize, is_lit: bool) -> Result {
    let icon = Wimp::of(os).window(window)?.icons.get(text_icon(item) as usize);
    if icon.is_some_and(|icon| icon.has(icon_flag::SELECTED) != is_lit) {
        change_flags(os, window, text_icon(item), icon_flag::SELECTED, 0)?;
    }
    Ok(())
}

/// Opens the tree again where it was, from its task's blocks as they now are, as far as they still lead the same way.
pub fn reopen(os: &mut Os) -> Result {
    let wimp = Wimp::of(os);
    let Menus { owner, levels, .. } = wimp.menus.clone();
    let placings: Vec<Placing> =
        levels.iter().map_while(|level| Some(wimp.windows.get(&level.window)?.placing)).collect();
    close_from(os, 0);
    Wimp::of_mut(os).menus.owner = owner;
    let mut next = levels.first().map(|root| root.source);
    for (depth, (old, placing)) in levels.iter().zip(placings).enumerate() {
        if next != Some(old.source) {
            break;
        }
        open_level(os, old.source, Position::Again(placing))?;
        let items = &Wimp::of(os).menus.levels[depth].items;
        let chosen = old.chosen.filter(|&item| item < items.len());
        next = chosen.map(|item| items[item].submenu);
        choose(os, depth, chosen)?;
    }
    Ok(())
}

//! Opening and closing the levels of the menu tree.

use syracuse_kernel::{Module, Os, Result};

use super::layout::{self, HEADER_SIZE, ICONS_IN_AN_ITEM, ITEM_SIZE, text_icon};
use crate::wimp::icons::calls::change_flags;
use crate::wimp::icons::caret::{Place, put_in_icon};
use crate::wimp::screen::contents::{Contents, in_memory_of};
use crate::wimp::state::event::{Recipient, action};
use crate::wimp::state::geometry::{Point, point};
use crate::wimp::state::icon::{Icon, flag as icon_flag};
use crate::wimp::state::menu::{Level, Menus};
use crate::wimp::state::window::{Placing, TOP, WIMP_POOL, flag};
use crate::wimp::state::{NONE, Wimp, errors};
use crate::wimp::windows::calls::caller;
use crate::wimp::windows::stack;

const MOST_LEVELS: usize = 8;

/// Closes all but this many levels.
pub fn close_from(os: &mut Os, kept: usize) {
    while Wimp::of(os).menus.levels.len() > kept {
        match Wimp::of_mut(os).menus.levels.pop() {
            Some(level) if level.items.is_empty() => stack::close(os, level.window),
            Some(level) => stack::delete(os, level.window),
            None => {}
        }
    }
    if kept == 0 {
        Wimp::of_mut(os).menus = Menus::default();
    }
}

/// Closes the tree, and tells its task that nothing was chosen.
pub fn dismiss(os: &mut Os) {
    let Menus { owner, levels, is_finished } = Wimp::of(os).menus.clone();
    close_from(os, 0);
    if let Some(root) = levels.first().filter(|_| !is_finished) {
        Wimp::of_mut(os).announce(Recipient::Task(owner), 0, action::MENUS_DELETED, &[root.source]);
    }
}

/// Closes what its task has finished with, or has closed behind the tree's back.
pub fn tidy(os: &mut Os) {
    let wimp = Wimp::of(os);
    let first_closed = wimp.menus.levels.iter().position(|level| !wimp.is_open(level.window));
    if let Some(kept) = if wimp.menus.is_finished { Some(0) } else { first_closed } {
        close_from(os, kept);
    }
}

/// Adds a level: a menu's block, or a window's handle.
pub fn open_level(os: &mut Os, source: u32, corner: Point) -> Result {
    let (owner, depth) = (Wimp::of(os).menus.owner, Wimp::of(os).menus.levels.len());
    if depth >= MOST_LEVELS {
        return Err(errors::too_big());
    }
    let (handle, items) = if source & 1 != 0 || Wimp::of(os).window(source).is_ok() {
        (source, Vec::new())
    } else {
        let (mut window, items) = in_memory_of(os, owner, |os| layout::build(os, source, 0, corner))?;
        window.owner = owner;
        window.icons.iter_mut().chain([&mut window.title]).for_each(|icon| icon.owner = owner);
        (stack::add(os, window)?, items)
    };
    let window = Wimp::of_mut(os).window_mut(handle)?;
    window.set(flag::FORCED_ON_SCREEN, true);
    let Placing { visible, scroll, .. } = window.placing;
    let first_writable = window.icons.iter().position(Icon::is_writable).filter(|_| items.is_empty());
    let visible = visible.moved(corner.minus(point(visible.x0, visible.y1)));
    stack::open(os, handle, Placing { visible, scroll, behind: TOP })?;
    let level = Level { source, window: handle, items, highlighted: None, has_followed_arrow: false };
    Wimp::of_mut(os).menus.levels.push(level);
    first_writable.map_or(Ok(()), |icon| put_in_icon(os, handle, icon as u32, Place::Index(u32::MAX)))
}

pub fn highlight(os: &mut Os, depth: usize, item: Option<usize>) -> Result {
    let Some(level) = Wimp::of_mut(os).menus.levels.get_mut(depth) else { return Ok(()) };
    let (window, old) = (level.window, std::mem::replace(&mut level.highlighted, item));
    if old == item {
        return Ok(());
    }
    level.has_followed_arrow = false;
    if Wimp::of(os).caret.is_some_and(|caret| caret.window == window) {
        stack::move_caret(os, None);
    }
    for (item, is_lit) in [(old, false), (item, true)] {
        let Some(handle) = item.map(text_icon) else { continue };
        match Wimp::of(os).window(window)?.icons.get(handle as usize) {
            Some(icon) if icon.is_writable() && is_lit => put_in_icon(os, window, handle, Place::Index(u32::MAX))?,
            Some(icon) if icon.is_writable() || icon.has(icon_flag::SHADED) => {}
            _ => change_flags(os, window, handle, if is_lit { icon_flag::SELECTED } else { 0 }, icon_flag::SELECTED)?,
        }
    }
    Ok(())
}

/// Opens the tree again as it was, from its task's blocks as they now are.
fn reopen(os: &mut Os, owner: u32) -> Result {
    let old = Wimp::of(os).menus.levels.clone();
    let corner_of = |level: &Level| stack::placing(os, level.window).map(|it| point(it.visible.x0, it.visible.y1));
    let corners = old.iter().map(corner_of).collect::<Result<Vec<Point>>>()?;
    close_from(os, 0);
    Wimp::of_mut(os).menus.owner = owner;
    for (depth, (level, corner)) in old.iter().zip(corners).enumerate() {
        open_level(os, level.source, corner)?;
        let count = Wimp::of(os).menus.levels[depth].items.len();
        highlight(os, depth, level.highlighted.filter(|&item| item < count))?;
        Wimp::of_mut(os).menus.levels[depth].has_followed_arrow = level.has_followed_arrow;
    }
    Ok(())
}

pub fn create(os: &mut Os) -> Result {
    let ([_, source, x, y, ..], owner) = (os.frame.r, caller(os)?);
    let menus = &Wimp::of(os).menus;
    let is_own = menus.owner == owner;
    if is_own && menus.levels.first().is_some_and(|root| root.source == source && !root.items.is_empty()) {
        return reopen(os, owner);
    }
    if is_own && source == NONE {
        close_from(os, 0)
    } else {
        dismiss(os)
    }
    if source == NONE {
        return Ok(());
    }
    Wimp::of_mut(os).menus.owner = owner;
    open_level(os, source, Point::from_words([x, y]))
}

pub fn create_submenu(os: &mut Os) -> Result {
    let [_, source, x, y, ..] = os.frame.r;
    let levels = &Wimp::of(os).menus.levels;
    let parents = levels.iter().take_while(|level| level.has_followed_arrow).count();
    if parents == 0 {
        return Err(syracuse_kernel::Error::new(0x29A, "Submenus require a parent menu tree"));
    }
    close_from(os, parents);
    open_level(os, source, Point::from_words([x, y]))
}

/// The highlighted item of each of the first levels.
pub fn selection(wimp: &Wimp, levels: usize) -> Vec<u32> {
    wimp.menus.levels.iter().take(levels).map_while(|level| level.highlighted).map(|item| item as u32).collect()
}

pub fn get_state(os: &mut Os) -> Result {
    let ([is_for_icon, block, window, icon, ..], wimp) = (os.frame.r, Wimp::of(os));
    let depth = wimp.menus.levels.iter().position(|level| level.window == window);
    let mut list = match depth {
        _ if wimp.menus.owner != caller(os)? => Vec::new(),
        _ if is_for_icon == 0 => selection(wimp, MOST_LEVELS),
        Some(depth) if icon.cast_signed() >= 0 && !wimp.menus.levels[depth].items.is_empty() => {
            [selection(wimp, depth), vec![icon / ICONS_IN_AN_ITEM as u32]].concat()
        }
        Some(depth) => selection(wimp, depth),
        None => Vec::new(),
    };
    list.push(NONE);
    os.write_words(block, &list)
}

pub fn decode(os: &mut Os) -> Result {
    let [_, mut menu, list, buffer, ..] = os.frame.r;
    let mut names = Vec::new();
    while names.len() < MOST_LEVELS && menu.cast_signed() > 0 && menu & 1 == 0 {
        let item = os.read_word(list.wrapping_add(4 * names.len() as u32))?;
        if item >= layout::MOST_ITEMS {
            break;
        }
        let [_, submenu, flags, data @ ..] = os.read_words::<6>(menu + HEADER_SIZE + ITEM_SIZE * item)?;
        names.push(Contents::of(os, &Icon { flags, data, ..Icon::default() }, WIMP_POOL).text);
        menu = submenu;
    }
    os.write_bytes(buffer, &syracuse_riscos::charset::bytes(&(names.join(".") + "\r")))
}

//! The SWIs for menus.

use syracuse_kernel::{Module, Os, Result};
use syracuse_riscos::charset;

use super::tree::{self, Position};
use super::{block, layout};
use crate::wimp::screen::contents::Contents;
use crate::wimp::state::geometry::Point;
use crate::wimp::state::icon::{Icon, flag};
use crate::wimp::state::menu::MOST_LEVELS;
use crate::wimp::state::window::WIMP_POOL;
use crate::wimp::state::{NONE, Wimp, errors};
use crate::wimp::windows::calls::caller;

/// Wimp_CreateMenu.
pub fn create(os: &mut Os) -> Result {
    let ([_, source, x, y, ..], owner) = (os.frame.r, caller(os)?);
    tree::forget_deleted(os);
    let menus = &Wimp::of(os).menus;
    if menus.owner == owner && menus.levels.first().is_some_and(|root| root.source == source) {
        return tree::reopen(os);
    }
    tree::dismiss(os);
    if !block::is_given(source) {
        return Ok(());
    }
    Wimp::of_mut(os).menus.owner = owner;
    tree::open_level(os, source, Position::At(Point::from_words([x, y])))
}

/// Wimp_CreateSubMenu.
pub fn create_submenu(os: &mut Os) -> Result {
    let [_, source, x, y, ..] = os.frame.r;
    let menus = &Wimp::of(os).menus;
    if menus.levels.is_empty() {
        return Err(errors::no_parent_menu());
    }
    // One that is open already is moved.
    if let Some(depth) = menus.depth_of(source).filter(|&depth| depth > 0) {
        tree::close_from(os, depth);
    }
    if block::is_given(source) {
        tree::open_level(os, source, Position::Beside(Point::from_words([x, y])))
    } else {
        Ok(())
    }
}

/// Wimp_GetMenuState.
pub fn get_state(os: &mut Os) -> Result {
    const PRESENT_STATE: u32 = 0;
    const PATH_TO_ICON: u32 = 1;
    let ([kind, buffer, window, icon, ..], menus) = (os.frame.r, &Wimp::of(os).menus);
    let path_to_icon = |depth: usize| {
        let item = layout::item_of(icon).filter(|_| !menus.levels[depth].is_dialogue_box());
        menus.path_to(depth).into_iter().chain(item.map(|item| item as u32)).collect()
    };
    let mut path = match kind {
        PRESENT_STATE => menus.path_to(MOST_LEVELS),
        PATH_TO_ICON => menus.depth_of(window).map(path_to_icon).unwrap_or_default(),
        _ => return Err(errors::bad_r0()),
    };
    if menus.owner != caller(os)? {
        path.clear();
    }
    path.push(NONE);
    os.write_words(buffer, &path)
}

/// Wimp_DecodeMenu. An item that is not there has an empty name, and is the last.
pub fn decode(os: &mut Os) -> Result {
    const LONGEST_PATH: u32 = 64;
    let ([_, mut menu, path, buffer, ..], owner) = (os.frame.r, caller(os)?);
    let mut names = Vec::new();
    for depth in 0..LONGEST_PATH {
        let index = os.read_word(path.wrapping_add(4 * depth))?;
        if index.cast_signed() < 0 {
            break;
        }
        let is_menu = block::is_given(menu) && !block::is_window(menu);
        let items = if is_menu { block::read_items(os, menu)? } else { Vec::new() };
        let Some(&(item, icon)) = items.get(index as usize) else {
            names.push(String::new());
            break;
        };
        let as_text = Icon { flags: icon.flags & flag::INDIRECTED | flag::TEXT, owner, ..icon };
        names.push(Contents::of(os, &as_text, WIMP_POOL).text);
        menu = item.submenu;
    }
    os.write_bytes(buffer, &charset::bytes(&(names.join(".") + "\r")))
}

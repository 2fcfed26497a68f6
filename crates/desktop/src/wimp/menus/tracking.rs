//! What the mouse and the keys do to an open menu tree.

use syracuse_kernel::layout::MONOTONIC_TIME;
use syracuse_kernel::{Module, Os, Result};
use syracuse_riscos::cmos;

use super::block::{self, item_flag};
use super::layout::{self, MARGIN};
use super::tree::{self, Position};
use crate::wimp::icons::keys::key;
use crate::wimp::state::event::{Event, Recipient, action, reason};
use crate::wimp::state::geometry::point;
use crate::wimp::state::pointer::{Target, button, part};
use crate::wimp::state::{NONE, Wimp};

/// Whether a configured delay, in tenths of a second, has gone by since a time.
fn has_passed(os: &Os, since: u32, location: usize) -> bool {
    os.system_word(MONOTONIC_TIME).wrapping_sub(since) >= 10 * u32::from(os.machine.cmos()[location])
}

fn opens_submenus_unasked(os: &Os) -> bool {
    const AUTOMATIC_SUBMENUS: u8 = 1 << 7;
    os.machine.cmos()[cmos::WIMP_FLAGS] & AUTOMATIC_SUBMENUS != 0
}

/// Opens an item's submenu, or asks its task to. `overlap` is how much of the menu it is to cover.
fn open_submenu(os: &mut Os, depth: usize, index: usize, overlap: i32, may_warn: bool) -> Result {
    let wimp = Wimp::of_mut(os);
    let level = &wimp.menus.levels[depth];
    let (item, window) = (level.items[index], wimp.window(level.window)?);
    let is_barred = tree::is_shaded(wimp, level, index) && item.flags & item_flag::OPENS_WHEN_SHADED == 0;
    let arrow = window.icons.get(layout::arrow_icon(index) as usize);
    let Some(arrow) = arrow.filter(|_| block::is_given(item.submenu) && !is_barred) else { return Ok(()) };

    let arrow = arrow.bounds.moved(window.placing.origin());
    let edge = point(if wimp.menus.is_reversed { arrow.x0 + overlap } else { arrow.x1 - overlap }, arrow.y1);
    if item.flags & item_flag::WARNS == 0 {
        return tree::open_level(os, item.submenu, Position::Beside(edge));
    } else if may_warn {
        let body = [&[item.submenu][..], &edge.words(), &wimp.menus.path_to(depth + 1), &[NONE]].concat();
        wimp.announce(Recipient::Task(wimp.menus.owner), 0, action::MENU_WARNING, &body);
        wimp.menus.has_just_warned = true;
    }
    Ok(())
}

/// Follows the pointer.
pub fn hover(os: &mut Os, target: Target) -> Result {
    let Some(last) = Wimp::of(os).menus.levels.len().checked_sub(1) else { return Ok(()) };
    // A task is warned until it opens something, but not so often that no other event gets through.
    let may_warn = !std::mem::take(&mut Wimp::of_mut(os).menus.has_just_warned);
    let menus = &Wimp::of(os).menus;
    let Some(depth) = menus.depth_of(target.window) else { return tree::choose(os, last, None) };
    // For a while, the pointer may cut across other items on its way to a submenu.
    if depth < last && !has_passed(os, menus.levels[last].opened_at, cmos::MENU_DRAG_DELAY) {
        return tree::choose(os, last, None);
    }

    let level = &menus.levels[depth];
    let item = layout::item_of(target.icon).filter(|&item| item < level.items.len());
    let is_on_arrow = layout::is_arrow(target.icon);
    let leads_on = item.is_some() && (is_on_arrow || opens_submenus_unasked(os));
    if depth < last && leads_on && item == level.chosen {
        tree::close_from(os, depth + 2);
        return tree::choose(os, depth + 1, None);
    }
    tree::close_from(os, depth + 1);
    tree::choose(os, depth, item)?;
    let has_lingered = has_passed(os, Wimp::of(os).menus.levels[depth].chosen_at, cmos::AUTO_MENU_DELAY);
    match item {
        Some(item) if is_on_arrow => open_submenu(os, depth, item, 0, may_warn),
        Some(item) if leads_on && has_lingered => open_submenu(os, depth, item, MARGIN, may_warn),
        _ => Ok(()),
    }
}

fn select(wimp: &mut Wimp, depth: usize, item: usize) {
    let words = [wimp.menus.path_to(depth), vec![item as u32, NONE]].concat();
    wimp.tell(wimp.menus.owner, Event::new(reason::MENU_SELECTION, &words));
    wimp.menus.is_finished = true;
}

/// Says whether a press of any button has been used up.
pub fn click(os: &mut Os, target: Target) -> Result<bool> {
    let wimp = Wimp::of_mut(os);
    let Some(depth) = wimp.menus.depth_of(target.window) else {
        tree::dismiss(os);
        return Ok(false);
    };
    let level = &wimp.menus.levels[depth];
    if level.is_dialogue_box() || target.is_furniture() && target.icon != part::FRAME {
        return Ok(false);
    }
    match layout::item_of(target.icon).filter(|&item| !tree::is_shaded(wimp, level, item)) {
        Some(item) => select(wimp, depth, item),
        None if wimp.pointer.buttons == button::ADJUST => {}
        None => tree::dismiss(os),
    }
    Ok(true)
}

/// Says whether a key has been used up.
pub fn press(os: &mut Os, code: u32) -> bool {
    let wimp = Wimp::of_mut(os);
    let item_with_caret = wimp.caret.and_then(|caret| {
        let depth = wimp.menus.depth_of(caret.window).filter(|&depth| !wimp.menus.levels[depth].is_dialogue_box())?;
        Some((depth, layout::item_of(caret.icon)?))
    });
    match (code, item_with_caret) {
        (key::ESCAPE, _) if !wimp.menus.levels.is_empty() => tree::dismiss(os),
        (key::RETURN, Some((depth, item))) => select(wimp, depth, item),
        _ => return false,
    }
    true
}

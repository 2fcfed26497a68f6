//! What the mouse and the keys do to an open menu tree.

use syracuse_kernel::{Module, Os, Result};

use super::layout::{ICONS_IN_AN_ITEM, has_submenu, item_flag, text_icon};
use super::tree;
use crate::wimp::icons::keys::key;
use crate::wimp::screen;
use crate::wimp::state::event::{Event, Recipient, action, reason};
use crate::wimp::state::geometry::point;
use crate::wimp::state::icon::flag as icon_flag;
use crate::wimp::state::pointer::{Target, part};
use crate::wimp::state::{NONE, Wimp};

fn depth_of(os: &Os, window: u32) -> Option<usize> {
    Wimp::of(os).menus.levels.iter().position(|level| level.window == window)
}

fn is_shaded(os: &Os, window: u32, item: usize) -> Result<bool> {
    let icon = Wimp::of(os).window(window)?.icons.get(text_icon(item) as usize);
    Ok(icon.is_none_or(|icon| icon.has(icon_flag::SHADED)))
}

fn follow_arrow(os: &mut Os, depth: usize, index: usize) -> Result {
    let wimp = Wimp::of(os);
    let level = &wimp.menus.levels[depth];
    let (item, window) = (level.items[index], wimp.window(level.window)?);
    let is_barred = is_shaded(os, level.window, index)? && item.flags & item_flag::OPENS_WHEN_SHADED == 0;
    if level.has_followed_arrow || !has_submenu(item) || is_barred {
        return Ok(());
    }
    let top = window.icons[text_icon(index) as usize].bounds.y1 + window.placing.origin().y;
    let corner = point(window.placing.visible.x1 + screen::pixel_size(os).x, top);
    let wimp = Wimp::of_mut(os);
    wimp.menus.levels[depth].has_followed_arrow = true;
    if item.flags & item_flag::WARNS == 0 {
        return tree::open_level(os, item.submenu, corner);
    }
    let body = [&[item.submenu][..], &corner.words(), &tree::selection(wimp, depth + 1), &[NONE]].concat();
    wimp.announce(Recipient::Task(wimp.menus.owner), 0, action::MENU_WARNING, &body);
    Ok(())
}

/// Follows the pointer.
pub fn hover(os: &mut Os, target: Target) -> Result {
    let levels = &Wimp::of(os).menus.levels;
    let Some(last) = levels.len().checked_sub(1) else { return Ok(()) };
    let Some(depth) = depth_of(os, target.window) else {
        let has_caret = Wimp::of(os).caret.is_some_and(|caret| caret.window == levels[last].window);
        return if has_caret { Ok(()) } else { tree::highlight(os, last, None) };
    };
    let level = &levels[depth];
    let item = Some(target.icon as usize / ICONS_IN_AN_ITEM).filter(|&item| item < level.items.len());
    let is_on_arrow = item.is_some() && target.icon as usize % ICONS_IN_AN_ITEM == ICONS_IN_AN_ITEM - 1;
    if level.items.is_empty() || item.is_none() && depth < last {
        return Ok(());
    }
    if item != level.highlighted || !is_on_arrow {
        tree::close_from(os, depth + 1);
        Wimp::of_mut(os).menus.levels[depth].has_followed_arrow = false;
    }
    tree::highlight(os, depth, item)?;
    item.filter(|_| is_on_arrow).map_or(Ok(()), |item| follow_arrow(os, depth, item))
}

fn choose(os: &mut Os, depth: usize) -> Result {
    let level = &Wimp::of(os).menus.levels[depth];
    let Some(item) = level.highlighted else { return Ok(()) };
    let levels = depth + usize::from(!is_shaded(os, level.window, item)?);
    let wimp = Wimp::of_mut(os);
    let words = [tree::selection(wimp, levels), vec![NONE]].concat();
    wimp.tell(wimp.menus.owner, Event::new(reason::MENU_SELECTION, &words));
    wimp.menus.is_finished = true;
    Ok(())
}

/// Says whether a press of any button has been used up.
pub fn click(os: &mut Os, target: Target) -> Result<bool> {
    let Some(depth) = depth_of(os, target.window) else {
        tree::dismiss(os);
        return Ok(false);
    };
    if Wimp::of(os).menus.levels[depth].items.is_empty() {
        if target.icon == part::CLOSE {
            tree::dismiss(os);
        }
        return Ok(target.icon == part::CLOSE);
    }
    if !target.is_furniture() {
        choose(os, depth)?;
    }
    Ok(!target.is_furniture())
}

/// Says whether a key has been used up.
pub fn press(os: &mut Os, code: u32) -> Result<bool> {
    let wimp = Wimp::of(os);
    let with_caret = wimp.caret.and_then(|caret| depth_of(os, caret.window));
    match (code, with_caret.filter(|&depth| !wimp.menus.levels[depth].items.is_empty())) {
        (key::ESCAPE, _) if !wimp.menus.levels.is_empty() => tree::dismiss(os),
        (key::RETURN, Some(depth)) => choose(os, depth)?,
        _ => return Ok(false),
    }
    Ok(true)
}

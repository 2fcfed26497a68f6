//! What a state that has come from a file must be like. Points and rectangles check themselves as they are read.

use super::Wimp;
use super::event::{LARGEST_BLOCK, MOST_POSTS};
use super::geometry::is_in_reach;
use super::menu::{Level, MOST_LEVELS};
use super::task::{MOST_TASKS, Task};
use super::window::Window;

fn is_sound_window(handle: u32, window: &Window) -> bool {
    let has_icon = |&(icon, _): &(u32, i32)| (icon as usize) < window.icons.len();
    let lines = window.menu_lines.iter().flatten();
    window.handle == handle && window.sides.iter().flatten().all(has_icon) && lines.copied().all(is_in_reach)
}

fn is_sound_level(level: &Level) -> bool {
    level.chosen.is_none_or(|item| item < level.items.len())
}

pub fn is_valid(wimp: &Wimp) -> bool {
    let tasks = &wimp.tasks.list;
    let is_in_order = tasks.is_sorted_by(|first, second| first.slot() < second.slot());
    let queued = wimp.posts.iter().map(|post| &post.event);
    let mut events = queued.chain(tasks.iter().filter_map(|task| task.delivery.as_ref()));
    is_in_order
        && tasks.iter().map(Task::slot).all(|slot| slot < MOST_TASKS)
        && wimp.posts.len() <= MOST_POSTS
        && events.all(|event| 4 * event.words.len() <= LARGEST_BLOCK as usize)
        && wimp.windows.iter().all(|(&handle, window)| is_sound_window(handle, window))
        && wimp.stack.iter().chain(&wimp.hidden).all(|handle| wimp.windows.contains_key(handle))
        && wimp.menus.levels.len() <= MOST_LEVELS
        && wimp.menus.levels.iter().all(is_sound_level)
        && wimp.caret.is_none_or(|caret| is_in_reach(caret.scroll))
        && is_in_reach(wimp.icon_bar.end_of_left)
}

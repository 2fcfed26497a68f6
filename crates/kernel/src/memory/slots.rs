//! A task's application space, or slot.

use super::areas::{Area, application_end, area_size, free_memory, set_area_pages};
use super::calls::Memory;
use super::pages;
use super::pages::{FREE, Page, map, page_count, page_size};
use crate::layout::{APPLICATION, NOWHERE};
use crate::runtime::handler;
use crate::{Module, Os, TaskId, layout};

/// What the desktop gives a new task.
pub const NEXT_SLOT: u32 = 640 * 1024;

/// A machine of a megabyte or less has nothing to spare.
pub fn has_reserve(os: &Os) -> bool {
    os.machine.config().ram > 1 << 20
}

/// Makes application space as near to `bytes` as the pool allows, for good. With `None`, it takes all but a
/// reserve, from which a running program can still enlarge the screen or load a module.
pub fn choose_slot(os: &mut Os, bytes: Option<u32>) {
    let available = area_size(os, Area::Application) + free_memory(os);
    let reserve = if has_reserve(os) { (os.machine.config().ram / 8).min(available / 4) } else { 0 };
    let wanted = bytes.unwrap_or(available - reserve).min(available).min(Area::Application.extent().1);
    os.task_mut().slot_is_chosen = bytes.is_some();
    set_area_pages(os, Area::Application, wanted.div_ceil(page_size(os)));
}

/// *WimpSlot, which starts from what the desktop would have given a new task.
pub fn limit_slot(os: &mut Os, least: u32, most: u32) -> bool {
    let current = if os.task().slot_is_chosen { area_size(os, Area::Application) } else { NEXT_SLOT };
    choose_slot(os, Some(current.min(most).max(least)));
    area_size(os, Area::Application) >= least
}

/// Readies application space for a program that is loaded up to `end`.
pub fn provide_slot(os: &mut Os, end: u32) {
    if !os.task().slot_is_chosen && !os.task().application_is_running() {
        choose_slot(os, None);
    }
    if end > application_end(os) && end <= layout::RAM_DISC {
        choose_slot(os, Some(end - APPLICATION));
    }
}

/// Tells the task's handlers where application space ends.
pub fn update_limits(os: &mut Os) {
    let end = application_end(os);
    for number in [handler::MEMORY_LIMIT, handler::APPLICATION_SPACE] {
        os.task_mut().handlers[number][0] = end;
    }
}

/// Unmaps the present task's application space, and keeps the pages for it.
pub fn put_slot_aside(os: &mut Os) {
    unmap_slot(os, os.task_id());
}

fn unmap_slot(os: &mut Os, owner: TaskId) {
    let space = APPLICATION..application_end(os);
    for number in 0..page_count(os) {
        let page = pages::page(os, number);
        if space.contains(&page.address) {
            map(os, number, Page { address: NOWHERE, kept_for: Some((owner, page.address)), ..page });
        }
    }
    Memory::of_mut(os).sizes[Area::Application as usize] = 0;
}

/// The pages that are kept for a task, each with its address.
fn kept_for(os: &Os, task: TaskId) -> Vec<(u32, u32)> {
    let kept = |number: u32| {
        let (owner, address) = pages::page(os, number).kept_for?;
        (owner == task).then_some((number, address))
    };
    (0..page_count(os)).filter_map(kept).collect()
}

/// Maps the pages that were kept for the task that is now the present one.
pub fn bring_slot_back(os: &mut Os) {
    map_slot(os, os.task_id());
}

fn map_slot(os: &mut Os, owner: TaskId) {
    let pages = kept_for(os, owner);
    for &(number, address) in &pages {
        map(os, number, Page { address, kept_for: None, ..pages::page(os, number) });
    }
    Memory::of_mut(os).sizes[Area::Application as usize] = pages.len() as u16;
}

/// Runs `work` with a task's application space in place of the present one's. It must not nest, or change that space.
pub fn with_slot_of<T>(os: &mut Os, task: TaskId, work: impl FnOnce(&mut Os) -> T) -> T {
    if task == os.task_id() {
        return work(os);
    }
    put_slot_aside(os);
    map_slot(os, task);
    let outcome = work(os);
    unmap_slot(os, task);
    bring_slot_back(os);
    outcome
}

pub fn slot_size_of(os: &Os, task: TaskId) -> u32 {
    match task == os.task_id() {
        true => area_size(os, Area::Application),
        false => kept_for(os, task).len() as u32 * page_size(os),
    }
}

/// Whether what the present task is running lives in its application space.
pub fn is_slot_in_use(os: &Os) -> bool {
    os.task().application_is_running()
}

/// Frees the pages that were kept for a task.
pub fn free_slot(os: &mut Os, task: TaskId) {
    for (number, _) in kept_for(os, task) {
        map(os, number, FREE);
    }
}

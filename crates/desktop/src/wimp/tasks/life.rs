//! Becoming a Wimp task, and ceasing to be one.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use syracuse_kernel::memory::{self, Area};
use syracuse_kernel::{Continuation, Error, Module, Os, Result, TaskId, handler, modules, program};
use syracuse_riscos::{charset, service, swi};

use super::{messages, starting};
use crate::wimp::boxes::{command_window, error_box, mode};
use crate::wimp::menus::tree;
use crate::wimp::pointer::drags;
use crate::wimp::state::event::{Recipient, action};
use crate::wimp::state::task::{RISC_OS_3, Task};
use crate::wimp::state::window::ICON_BAR;
use crate::wimp::state::{TASK_WORD, Wimp, errors};
use crate::wimp::windows::{icon_bar, stack};

pub const VERSION: u32 = 316;
/// The versions that a task may say it knows.
const FIRST_VERSION: u32 = 200;
const LAST_VERSION: u32 = 310;
const LONGEST_NAME: usize = 200;
// In R0 of Service_WimpCloseDown.
const CLOSING: u32 = 0;
const REPLACING: u32 = 1;

/// Wimp_Initialise. The first one starts the desktop's own tasks.
pub fn initialise(os: &mut Os) -> Result {
    ask_to_replace(os);
    os.then(Life::Initialise);
    Ok(())
}

/// Schedules the asking of the modules whether a new Wimp task may take the place of what is running.
pub fn ask_to_replace(os: &mut Os) {
    let old = Wimp::of(os).tasks.with_id(os.task_id()).map(|task| task.handle);
    if old.is_some() || command_window::is_open(os) {
        modules::service_call(os, &[REPLACING, service::WIMP_CLOSE_DOWN, old.unwrap_or(0)]);
        os.then(Life::Replace(old));
    }
}

fn prepare_to_enrol(os: &mut Os) -> Result {
    let [version, mark, name, ..] = os.frame.r;
    end_plain_command(os, os.task_id());
    command_window::close_after_program(os, false);
    starting::start_own_tasks(os)?;
    if mark == TASK_WORD && !(FIRST_VERSION..=LAST_VERSION).contains(&version) {
        os.then(Life::Complain(os.read_string(name).unwrap_or_default()));
    }
    os.then(Life::Enrol);
    Ok(())
}

/// The version whose rules a task is held to.
fn rules_for(version: u32) -> u32 {
    match version {
        FIRST_VERSION..RISC_OS_3 => FIRST_VERSION,
        RISC_OS_3 => RISC_OS_3,
        _ if (RISC_OS_3..=LAST_VERSION).contains(&version) => LAST_VERSION,
        _ => version,
    }
}

/// On RISC OS even a plain command has a handle, and the tasks are told when it ends or becomes one of them.
fn end_plain_command(os: &mut Os, id: TaskId) {
    let wimp = Wimp::of_mut(os);
    let start = wimp.tasks.starts.iter_mut().find(|start| start.child == id);
    let was_plain = start.is_some_and(|start| std::mem::take(&mut start.is_plain_command));
    if was_plain
        && wimp.tasks.is_running()
        && let Some(handle) = wimp.tasks.new_handle()
    {
        remove(os, handle);
    }
}

fn enrol(os: &mut Os) -> Result {
    let [version, mark, name, list, ..] = os.frame.r;
    let version = if mark == TASK_WORD { rules_for(version) } else { 0 };
    let name = if mark == TASK_WORD { os.read_string(name).unwrap_or_default() } else { String::new() };
    let name: String = name.chars().take(LONGEST_NAME).collect();
    let messages = match list {
        _ if version < RISC_OS_3 => None,
        0 => Some(BTreeSet::new()),
        _ => Some(messages::read_list(os, list)?).filter(|codes| !codes.is_empty()),
    };
    let [object, ..] = program::read_handler(os, handler::ACTIVE_OBJECT);
    let (id, slot, is_module) = (os.task_id(), memory::area_size(os, Area::Application), !memory::is_slot_in_use(os));
    let mut name_bytes = charset::bytes(&name);
    name_bytes.resize((name_bytes.len() + 1).next_multiple_of(4), 0);
    let body: Vec<u32> = [object, slot].into_iter().chain(messages::to_words(&name_bytes)).collect();
    let is_built_in = is_module && (os.rom.modules..os.rom.modules_end).contains(&object);

    let wimp = Wimp::of_mut(os);
    let handle = wimp.tasks.new_handle().ok_or_else(errors::no_memory)?;
    let task = Task {
        handle,
        id,
        name,
        version,
        messages,
        is_module,
        is_built_in,
        has_polled: false,
        poll: None,
        delivery: None,
    };
    wimp.tasks.list.push(task);
    wimp.tasks.list.sort_by_key(Task::slot);
    wimp.announce(Recipient::Everyone, handle, action::TASK_INITIALISE, &body);
    command_window::set_state(os, true);
    os.set_regs(&[VERSION, if mark == TASK_WORD { handle } else { 0 }]);
    Ok(())
}

/// Ends a task's life as one, and tells the modules.
fn remove(os: &mut Os, handle: u32) {
    take_away(os, handle);
    modules::service_call(os, &[CLOSING, service::WIMP_CLOSE_DOWN, handle]);
}

/// Takes a task's windows, icons and menus away, and tells the others.
fn take_away(os: &mut Os, handle: u32) {
    if Wimp::of(os).menus.owner == handle {
        tree::close_from(os, 0);
    }
    if Wimp::of(os).pointer.drag.is_some_and(|drag| drag.owner == handle) {
        drags::cancel(os);
    }
    let own = Wimp::of(os).windows.values().filter(|window| window.owner == handle && window.handle != ICON_BAR);
    for window in own.map(|window| window.handle).collect::<Vec<u32>>() {
        stack::delete(os, window);
    }
    icon_bar::forget(os, handle).ok();
    let wimp = Wimp::of_mut(os);
    wimp.tasks.list.retain(|task| task.handle != handle);
    wimp.announce(Recipient::Everyone, handle, action::TASK_CLOSE_DOWN, &[]);
}

/// Ends a task at the next poll, whatever it is doing.
pub fn kill(os: &mut Os, handle: u32) -> Result {
    let id = Wimp::of(os).tasks.get(handle).ok_or_else(errors::bad_task)?.id;
    remove(os, handle);
    Wimp::of_mut(os).tasks.doomed.push(id);
    Ok(())
}

pub fn close_down(os: &mut Os) -> Result {
    let tasks = &Wimp::of(os).tasks;
    let named = tasks.get(os.reg(0)).filter(|_| os.reg(1) == TASK_WORD);
    let Some(task) = named.or(tasks.with_id(os.task_id())) else { return Ok(()) };
    if task.id != os.task_id() {
        return kill(os, task.handle);
    }
    let (handle, name) = (task.handle, task.name.clone());
    remove(os, handle);
    command_window::expect(os, &name);
    Ok(())
}

/// The kernel's task has gone, or the first one has nothing left to run.
pub fn task_ended(os: &mut Os, id: TaskId) {
    end_plain_command(os, id);
    mode::draw_on_screen(os);
    error_box::close(os);
    let Wimp { tasks, screen, .. } = Wimp::of_mut(os);
    screen.is_set_up &= screen.borrower.take_if(|borrower| *borrower == id).is_none();
    tasks.doomed.retain(|&doomed| doomed != id);
    tasks.starts.retain(|start| start.child != id);
    tasks.claim.take_if(|&mut (holder, _)| holder == id);
    if let Some(handle) = tasks.with_id(id).map(|task| task.handle) {
        remove(os, handle);
    }
}

/// An error has reached the default handler while the desktop is running.
pub fn task_failed(os: &mut Os, error: &Error) {
    const IS_IN_A_WINDOW: u32 = 0;
    mode::draw_on_screen(os);
    os.try_swi(swi::TaskWindow_TaskInfo, &[IS_IN_A_WINDOW]);
    os.then(Life::Report(error.clone()));
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Life {
    /// The modules have been asked whether a new program may take this task's place.
    Replace(Option<u32>),
    Initialise,
    /// A task of this name has asked for a version that there has not been. It goes on all the same.
    Complain(String),
    Enrol,
    Report(Error),
}

impl Continuation for Life {
    const NAME: &str = "Wimp task's life";

    fn resume(self, os: &mut Os) -> Result {
        let r0 = os.returned().r[0];
        match self {
            Self::Replace(_) if r0 != REPLACING => return Err(os.read_error(r0)),
            Self::Replace(None) => {}
            Self::Replace(Some(old)) => {
                take_away(os, old);
                Wimp::of_mut(os).screen.is_set_up = false;
            }
            Self::Initialise => return prepare_to_enrol(os),
            Self::Complain(name) => {
                error_box::show(os, "Bad version number passed to Wimp_Initialise", error_box::flag::OK, Some(&name));
            }
            Self::Enrol => return enrol(os),
            Self::Report(_) if os.returned().error.is_none() && r0 != 0 => {}
            Self::Report(error) => {
                // If it is printed, the command window's own prompt follows.
                error_box::show(os, &error.message, error_box::flag::CANCEL | error_box::flag::NO_PROMPT, None);
            }
        }
        Ok(())
    }
}

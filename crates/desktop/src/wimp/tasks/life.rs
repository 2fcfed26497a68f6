//! A task's start and its end.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use syracuse_kernel::memory::{self, Area};
use syracuse_kernel::{Continuation, Error, Module, Os, Result, TaskId, handler, layout, modules, program};
use syracuse_riscos::{charset, service, swi};

use super::{messages, slots};
use crate::wimp::boxes::{command_window, error_box, mode};
use crate::wimp::menus::tree;
use crate::wimp::pointer::drags;
use crate::wimp::state::event::{Recipient, action};
use crate::wimp::state::task::{Phase, RISC_OS_3, Start, Task};
use crate::wimp::state::window::ICON_BAR;
use crate::wimp::state::{TASK_WORD, Wimp, errors};
use crate::wimp::windows::{icon_bar, rectangles, stack};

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
    start_own_tasks(os)?;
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

    let wimp = Wimp::of_mut(os);
    let handle = wimp.tasks.new_handle().ok_or_else(errors::no_memory)?;
    let task = Task { handle, id, name, version, messages, is_module, has_polled: false, poll: None, delivery: None };
    wimp.tasks.list.push(task);
    wimp.tasks.list.sort_by_key(Task::slot);
    wimp.announce(Recipient::Everyone, handle, action::TASK_INITIALISE, &body);
    command_window::set_state(os, true);
    os.set_regs(&[VERSION, if mark == TASK_WORD { handle } else { 0 }]);
    Ok(())
}

/// Schedules the asking of each module for a task to start, unless that has been done.
pub fn start_own_tasks(os: &mut Os) -> Result {
    if Wimp::of(os).tasks.phase == Phase::Absent {
        Wimp::of_mut(os).tasks.phase = Phase::Starting;
        os.then(Life::AskForTask { asked: 0 });
        os.finally(Life::Started { command_line: os.read_line(layout::COMMAND_LINE)? });
    }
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

/// Schedules a command in a new task, and the return here when that has polled or ended.
fn start(os: &mut Os, command: &str, gives_handle: bool) -> Result {
    const CYCLES: u32 = 8000;
    os.charge(CYCLES);
    command_window::expect(os, command);
    let (parent, child) = (os.task_id(), program::start_task(os, command, slots::next_size(os))?);
    Wimp::of_mut(os).tasks.starts.push(Start { parent, child, is_plain_command: true });
    os.then(Life::ChildReturned { child, gives_handle });
    Ok(())
}

/// Wimp_StartTask.
pub fn start_task(os: &mut Os) -> Result {
    start(os, &os.read_string(os.reg(0))?, true)
}

/// The same, for a command line that may not be a task. One that runs no program lends its memory.
pub fn start_from_command(os: &mut Os, command: &str) -> Result {
    let is_idle = Wimp::of(os).tasks.with_id(os.task_id()).is_none() && !memory::is_slot_in_use(os);
    let lent = if is_idle { memory::shrink_area(os, Area::Application, u32::MAX)? } else { 0 };
    os.then(Life::Start(command.into()));
    os.finally(Life::TakeBack(lent));
    Ok(())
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
    AskForTask {
        asked: u32,
    },
    TaskOffered {
        asked: u32,
    },
    Started {
        command_line: Vec<u8>,
    },
    Start(String),
    /// Commands take the same steps, and their callers' registers must be kept.
    ChildReturned {
        child: TaskId,
        gives_handle: bool,
    },
    /// The bytes of application space that were lent to a child.
    TakeBack(u32),
    Report(Error),
}

impl Continuation for Life {
    const NAME: &str = "Wimp task's life";

    fn resume(self, os: &mut Os) -> Result {
        const MOST_OWN_TASKS: u32 = 64;
        let [r0, r1, ..] = os.returned().r;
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
            Self::AskForTask { asked } => {
                modules::service_call(os, &[0, service::START_WIMP]);
                os.then(Self::TaskOffered { asked });
            }
            Self::TaskOffered { asked } if r1 == service::CLAIMED && asked < MOST_OWN_TASKS => {
                start(os, &os.read_string(r0)?, false)?;
                os.then(Self::AskForTask { asked: asked + 1 });
            }
            Self::TaskOffered { .. } => modules::service_call(os, &[0, service::STARTED_WIMP]),
            Self::Started { command_line } => {
                let phase = &mut Wimp::of_mut(os).tasks.phase;
                *phase = Phase::Ready.max(*phase);
                // The program may be a long time in coming to its first poll.
                rectangles::next_request(os, |_, _| false);
                os.write_bytes(layout::COMMAND_LINE, &[&command_line[..], &[0]].concat())?;
                return os.pass_on_error();
            }
            Self::Start(command) => return start(os, &command, false),
            Self::ChildReturned { child, gives_handle } => {
                if gives_handle {
                    os.set_reg(0, Wimp::of(os).tasks.with_id(child).map_or(0, |task| task.handle));
                }
                if !matches!(Wimp::of(os).tasks.phase, Phase::Absent | Phase::Ready) {
                    command_window::close_after_program(os, true);
                }
            }
            Self::TakeBack(bytes) => {
                memory::grow_area(os, Area::Application, bytes.min(memory::free_memory(os)))?;
                if Wimp::of(os).tasks.with_id(os.task_id()).is_none() {
                    command_window::expect(os, "Commands");
                }
                return os.pass_on_error();
            }
            Self::Report(_) if os.returned().error.is_none() && r0 != 0 => {}
            Self::Report(error) => {
                // If it is printed, the command window's own prompt follows.
                error_box::show(os, &error.message, error_box::flag::CANCEL | error_box::flag::NO_PROMPT, None);
            }
        }
        Ok(())
    }
}

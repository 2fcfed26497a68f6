//! Running a command as a new task: for Wimp_StartTask, for `*WimpTask`, and for the desktop's own tasks.

use serde::{Deserialize, Serialize};
use syracuse_kernel::memory::{self, Area};
use syracuse_kernel::{Continuation, Module, Os, Result, TaskId, layout, modules, program};
use syracuse_riscos::service;

use super::slots;
use crate::wimp::boxes::command_window;
use crate::wimp::state::Wimp;
use crate::wimp::state::task::{Phase, Start};
use crate::wimp::windows::rectangles;

const MOST_OWN_TASKS: u32 = 64;

/// Schedules a command in a new task, and the return here when that has polled or ended.
fn start(os: &mut Os, command: &str, gives_handle: bool) -> Result {
    const CYCLES: u32 = 8000;
    os.charge(CYCLES);
    command_window::expect(os, command);
    let (parent, child) = (os.task_id(), program::start_task(os, command, slots::next_size(os))?);
    Wimp::of_mut(os).tasks.starts.push(Start { parent, child, is_plain_command: true });
    os.then(Starting::ChildReturned { child, gives_handle });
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
    os.then(Starting::Start(command.into()));
    os.finally(Starting::TakeBack(lent));
    Ok(())
}

/// Schedules the asking of each module for a task to start.
pub fn start_modules_tasks(os: &mut Os) -> Result {
    let phase = &mut Wimp::of_mut(os).tasks.phase;
    *phase = Phase::Starting.max(*phase);
    os.then(Starting::AskForTask { asked: 0 });
    os.finally(Starting::Started { command_line: os.read_line(layout::COMMAND_LINE)? });
    Ok(())
}

/// Schedules the start of the desktop's own tasks for a program that needs them, unless that has been done.
pub fn start_own_tasks(os: &mut Os) -> Result {
    if Wimp::of(os).tasks.phase == Phase::Absent {
        start_modules_tasks(os)?;
        Wimp::of_mut(os).tasks.is_starting_unasked = true;
    }
    Ok(())
}

/// A program believes that the desktop was there before it. So it starts the tasks of any modules that it has loaded,
/// and they would have two if they heard that the desktop is starting.
pub fn is_kept_from_loaded_modules(os: &Os, number: u32) -> bool {
    matches!(number, service::START_WIMP | service::STARTED_WIMP | service::START_FILER | service::STARTED_FILER)
        && Wimp::of(os).tasks.is_starting_unasked
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Starting {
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
}

impl Continuation for Starting {
    const NAME: &str = "starting a Wimp task";

    fn resume(self, os: &mut Os) -> Result {
        let [r0, r1, ..] = os.returned().r;
        match self {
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
                let tasks = &mut Wimp::of_mut(os).tasks;
                tasks.phase = Phase::Ready.max(tasks.phase);
                tasks.is_starting_unasked = false;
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
        }
        Ok(())
    }
}

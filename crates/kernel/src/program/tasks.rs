//! Starting, switching and ending tasks.
//!
//! A task stops in a call, between two of its steps, and goes on with the next when it is switched back to.

use serde::{Deserialize, Serialize};
use syracuse_riscos::error;

use super::environment::{set_handler, set_handlers};
use super::floating_point::usual_registers;
use crate::console::started;
use crate::layout::{SVC_STACK, SYSTEM_AREA, psr};
use crate::runtime::{Parked, Task};
use crate::{Calls, Continuation, Error, Os, Result, TaskId, console, memory};

const MOST_TASKS: usize = 128;
const SUPERVISOR_STACK_SIZE: u32 = SVC_STACK - SYSTEM_AREA;

/// The hook for a task that has ended, by itself or not.
pub struct TaskEnded(pub TaskId);

/// The hook for an error that no handler wanted, while the processor is shared. The task ends after what is scheduled.
pub struct TaskFailed(pub Error);

/// The hook for the first task's having nothing to return to. Unless a listener schedules something, the `*` prompt
/// comes next.
pub struct FirstTaskIdle;

/// Says whether a module is sharing the processor out. While one is, a task's error or crash does not stop the machine.
pub fn set_shared(os: &mut Os, is_shared: bool) {
    os.core.is_shared = is_shared;
}

/// Drops all that the present task was doing, without a word to its handlers. It ends after what is scheduled next.
pub fn abandon_task(os: &mut Os) {
    os.task_mut().callers.clear();
    os.abandon_calls();
    os.take_handler_request();
    console::end_redirection(os);
    set_handlers(os, None);
}

pub fn register(calls: &mut Calls) {
    calls.continuation::<TaskChange>();
}

/// Schedules a command in a new task, with up to `slot` bytes of the free memory. The steps that follow are taken when
/// this task next runs, which it does at the latest when the new one ends.
pub fn start_task(os: &mut Os, command: &str, slot: u32) -> Result<TaskId> {
    let tasks = &mut os.core.tasks;
    if tasks.parked.len() >= MOST_TASKS {
        return Err(Error::system_heap_full());
    }
    tasks.started = tasks.started.checked_add(1).ok_or_else(Error::system_heap_full)?;
    let id = TaskId(tasks.started);
    started::hear_task_start(os, id);
    os.then(TaskChange::Start { id, command: command.into(), slot });
    Ok(id)
}

/// Schedules a switch to another task. One that has ended by then is an error.
pub fn switch_to_task(os: &mut Os, id: TaskId) {
    os.then(TaskChange::Switch(id));
}

/// Ends a task that is not running, unless it is the first.
pub fn kill_task(os: &mut Os, id: TaskId) -> Result {
    if id == TaskId::default() {
        return Err(no_such_task());
    }
    let killed = take_parked(os, id)?;
    let own_redirection = console::swap_redirection(os, killed.redirection);
    console::end_redirection(os);
    console::swap_redirection(os, own_redirection);
    memory::free_slot(os, id);
    announce_end(os, id);
    Ok(())
}

/// Ends the present task and goes back to the one that started it, or else to the first.
pub(crate) fn end_present_task(os: &mut Os) -> Result {
    let Task { id, parent, .. } = *os.task();
    let next = take_parked(os, parent).or_else(|_| take_parked(os, TaskId::default()))?;
    memory::put_slot_aside(os);
    memory::free_slot(os, id);
    console::end_redirection(os);
    os.take_handler_request();
    unpark(os, next);
    announce_end(os, id);
    Ok(())
}

fn announce_end(os: &mut Os, id: TaskId) {
    started::hear_task_end(os, id);
    // A listener's error is no fault of the task that is now running.
    os.run_hooks(TaskEnded(id)).ok();
}

#[derive(Clone, Serialize, Deserialize)]
enum TaskChange {
    Start { id: TaskId, command: String, slot: u32 },
    Switch(TaskId),
}

impl Continuation for TaskChange {
    const NAME: &str = "task change";

    fn resume(self, os: &mut Os) -> Result {
        // An interrupt's stack belongs to no task, so it cannot be left half used.
        if os.system_word(os.rom.irq_semaphore) != 0 || os.frame.psr & psr::MODE != psr::SVC {
            return Err(Error::new(error::BAD_NESTING, "Tasks cannot be changed during an interrupt"));
        }
        match self {
            Self::Start { id, command, slot } => {
                let parent = os.task_id();
                park(os);
                *os.task_mut() = Task { id, parent, ..Task::default() };
                os.abandon_calls();
                memory::choose_slot(os, Some(slot));
                set_handlers(os, None);
                os.command(&command);
            }
            Self::Switch(id) if id == os.task_id() => {}
            Self::Switch(id) => {
                let next = take_parked(os, id)?;
                park(os);
                unpark(os, next);
            }
        }
        Ok(())
    }
}

fn no_such_task() -> Error {
    Error::new(error::BAD_TASK, "Task not found")
}

fn take_parked(os: &mut Os, id: TaskId) -> Result<Parked> {
    let parked = &mut os.core.tasks.parked;
    let index = parked.iter().position(|parked| parked.task.id == id).ok_or_else(no_such_task)?;
    Ok(parked.remove(index))
}

/// Takes the present task out of the processor and out of application space.
fn park(os: &mut Os) {
    memory::put_slot_aside(os);
    let stacked = SVC_STACK.saturating_sub(os.frame.sp).min(SUPERVISOR_STACK_SIZE);
    let supervisor_stack = os.read_bytes(SVC_STACK - stacked, stacked).unwrap_or_default();
    let cpu = os.machine.cpu_mut();
    cpu.set_psr(psr::I | psr::USR);
    let user_registers = [cpu.reg(13), cpu.reg(14)];
    cpu.set_psr(psr::I | psr::SVC);
    let floating_point = cpu.fpa_mut().map_or_else(usual_registers, |fpa| std::mem::replace(fpa, usual_registers()));
    let redirection = console::swap_redirection(os, [0; 2]);
    let wants_callback_handler = os.take_handler_request();
    let task = std::mem::take(os.task_mut());
    let frame = std::mem::take(&mut os.frame);
    os.core.tasks.parked.push(Parked {
        task,
        frame,
        user_registers,
        supervisor_stack,
        floating_point,
        redirection,
        wants_callback_handler,
    });
}

fn unpark(os: &mut Os, parked: Parked) {
    let Parked { task, frame, user_registers: [sp, link], supervisor_stack, floating_point, .. } = parked;
    console::swap_redirection(os, parked.redirection);
    if parked.wants_callback_handler {
        os.request_callback_handler();
    }
    let handlers = task.handlers;
    *os.task_mut() = task;
    os.frame = frame;
    memory::bring_slot_back(os);
    // The exception handlers are in page zero too.
    for (number, handler) in handlers.into_iter().enumerate() {
        set_handler(os, number, handler);
    }
    os.machine.poke_bytes(SVC_STACK.saturating_sub(supervisor_stack.len() as u32), &supervisor_stack);
    let cpu = os.machine.cpu_mut();
    cpu.set_psr(psr::I | psr::USR);
    cpu.set_reg(13, sp);
    cpu.set_reg(14, link);
    cpu.set_psr(psr::I | psr::SVC);
    if let Some(registers) = cpu.fpa_mut() {
        *registers = floating_point;
    }
}

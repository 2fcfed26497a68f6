//! A child's start, its prompt, its errors and its end.

use serde::{Deserialize, Serialize};
use syracuse_kernel::layout::COMMAND_LINE;
use syracuse_kernel::program::{self, FirstTaskIdle, TaskEnded, TaskFailed};
use syracuse_kernel::{
    Calls, Continuation, Error, Module, Os, Result, TaskId, files, first_word, handler, memory, text,
};
use syracuse_riscos::{charset, os_byte, swi};

use super::child::{BUFFER_SIZE, Child, Phase, Search, WORKSPACE_SIZE};
use super::options::{Options, bare_handles};
use super::pause::{Until, pause, send};
use super::{TaskWindow, claims, protocol};
use crate::hosting::{Handlers, TASK, end_program, handled_error, initialise_task, restore_default_handlers};

const HANDLERS: Handlers = Handlers { error: "window_error", exit: "window_exit" };

/// For Wimp_SlotSize.
const UNCHANGED: u32 = u32::MAX;
/// For Wimp_ReportError.
const CANCEL_BUTTON: u32 = 2;

pub fn register(calls: &mut Calls) {
    calls.trap("trap_window_start", start);
    calls.trap("trap_window_error", error_handler);
    calls.trap("trap_window_exit", exit_handler);
    calls.hook(|os, &TaskEnded(task): &TaskEnded| forget(os, task));
    calls.hook(|os, _: &FirstTaskIdle| forget(os, TaskId::default()));
    calls.hook(unhandled_error);
    calls.continuation::<Life>();
}

/// `*TaskWindow` and `*ShellCLI_Task`.
pub fn begin(os: &mut Os, tail: &str) -> Result {
    Options::parse(tail)?;
    let is_orphan = |child: &&mut Child| child.parent().is_none() && child.search != Search::NotBegun;
    let orphan = TaskWindow::of_mut(os).children.iter_mut().rfind(is_orphan);
    if let Some((child, parent)) = orphan.zip(bare_handles(tail)) {
        child.options.parent = Some(parent);
    } else if Child::present(os).is_some() {
        let command = os.scratch_string(&format!("%TaskWindow {tail}"));
        os.call_swi(swi::Wimp_StartTask, &[command]);
    } else {
        let entry = os.rom.entry("window_start")?;
        program::announce_module::<TaskWindow>(os, tail)?;
        program::enter_application(os, entry, 0, 0);
    }
    Ok(())
}

/// `*ShellCLI_TaskQuit`.
pub fn quit(os: &mut Os, _tail: &str) -> Result {
    if Child::present(os).is_some() {
        program::abandon_task(os);
        end(os);
    }
    Ok(())
}

#[derive(Clone, Serialize, Deserialize)]
enum Life {
    Initialised(Options),
    /// The command that it was started for, or one that was typed, is over.
    Obeyed,
    Typed,
    /// All of its output has gone.
    Ended,
    /// Its program's exit handler has run, after a kill.
    Died,
    /// Nothing but Wimp_CloseDown is left, for the task with this handle.
    Released(u32),
}

impl Continuation for Life {
    const NAME: &str = "task window";

    fn resume(self, os: &mut Os) -> Result {
        match self {
            Self::Initialised(options) => initialised(os, options),
            Self::Obeyed => prompt_or_end(os),
            Self::Typed => typed(os),
            Self::Ended | Self::Died => finish(os),
            Self::Released(handle) => {
                forget(os, os.task_id())?;
                os.try_swi(swi::Wimp_CloseDown, &[handle, TASK]);
                os.call_swi(swi::OS_Exit, &[]);
                Ok(())
            }
        }
    }

    fn outlives_application(&self) -> bool {
        matches!(self, Self::Died)
    }
}

fn start(os: &mut Os) -> Result {
    os.abandon_calls();
    let line = charset::text(&os.read_line(COMMAND_LINE)?);
    let options = Options::parse(first_word(&line).1)?;
    initialise_task(os, &options.name);
    os.then(Life::Initialised(options));
    Ok(())
}

fn initialised(os: &mut Os, options: Options) -> Result {
    let (task, handle) = (os.task_id(), os.returned().r[1]);
    let workspace = memory::claim_rma(os, WORKSPACE_SIZE)?;
    let Options { command, slot, parent, .. } = options.clone();
    let child = Child { task, handle, workspace, options, ..Child::default() };
    TaskWindow::of_mut(os).children.push(Child { phase: Phase::Paused, ..child });
    claims::claim_upcalls(os)?;
    HANDLERS.install(os)?;
    if parent.is_some() {
        // It hears of the child before it hears of the child's memory.
        pause(os, Until::Shown);
    }
    if let Some(slot) = slot.or_else(|| slot_leaving_reserve(os)) {
        os.call_swi(swi::Wimp_SlotSize, &[slot, UNCHANGED]);
    }
    pause(os, Until::Shown);
    os.command(&command);
    os.then(Life::Obeyed);
    Ok(())
}

/// On a small machine the next slot is all of the free memory, and a parent that has yet to start needs some.
fn slot_leaving_reserve(os: &Os) -> Option<u32> {
    const RESERVE: u32 = 32 << 10;
    let (slot, free) = (memory::area_size(os, memory::Area::Application), memory::free_memory(os));
    (free < RESERVE && slot >= 4 * RESERVE).then(|| slot + free - RESERVE)
}

/// The start of both handlers. Says whether the present task is a child, as it is unless a program has jumped here.
fn regain_control(os: &mut Os, error: Option<&Error>) -> Result<bool> {
    end_program(os, error);
    if Child::present(os).is_none() {
        restore_default_handlers(os);
        return Ok(false);
    }
    HANDLERS.install(os)?;
    Ok(true)
}

fn exit_handler(os: &mut Os) -> Result {
    if regain_control(os, None)? { prompt_or_end(os) } else { Ok(()) }
}

fn error_handler(os: &mut Os) -> Result {
    let error = handled_error(os);
    if regain_control(os, Some(&error))? { show_error(os, &error) } else { Err(error) }
}

/// For a program that has put the default error handler back.
fn unhandled_error(os: &mut Os, TaskFailed(error): &TaskFailed) -> Result {
    if Child::present(os).is_none() {
        return Ok(());
    }
    HANDLERS.install(os)?;
    show_error(os, error)
}

fn show_error(os: &mut Os, error: &Error) -> Result {
    let child = Child::present_mut(os)?;
    child.bytes_to_skip = 0;
    if !child.is_shown() || child.phase != Phase::Running {
        return fail(os, error);
    }
    os.print(&format!("{}\n", error.message));
    os.then(Life::Obeyed);
    Ok(())
}

fn prompt_or_end(os: &mut Os) -> Result {
    let child = Child::present_mut(os)?;
    let has_no_use_for_prompt = !child.is_shown() && !child.options.command.is_empty();
    let line = child.line();
    if child.is_dying || child.options.quits || has_no_use_for_prompt {
        end(os);
    } else {
        os.print_bytes(charset::bytes(&text::variable(os, "CLI$Prompt").unwrap_or_else(|| "*".into())));
        os.call_swi(swi::OS_ReadLine, &[line, BUFFER_SIZE - 1, b' '.into(), u8::MAX.into()]);
        os.then(Life::Typed);
    }
    Ok(())
}

fn typed(os: &mut Os) -> Result {
    if os.returned().carry {
        os.call_swi(swi::OS_Byte, &[os_byte::ACKNOWLEDGE_ESCAPE.into()]);
        os.print("\nEscape\n");
    } else {
        let line = Child::present_mut(os)?.line();
        os.command(&charset::text(&os.read_line(line)?));
    }
    os.then(Life::Obeyed);
    Ok(())
}

/// Schedules the child's end, once its parent has all of its output.
fn end(os: &mut Os) {
    pause(os, Until::Shown);
    os.then(Life::Ended);
}

/// Ends the child with an error that no window can show.
pub fn fail(os: &mut Os, error: &Error) -> Result {
    os.abandon_calls();
    claims::step_aside(os)?;
    let name = Child::present_mut(os)?.options.name.clone();
    let r = [os.error_block(error), CANCEL_BUTTON, os.scratch_string(&name)];
    os.try_swi(swi::Wimp_ReportError, &r);
    os.then(Life::Died);
    Ok(())
}

/// Ends a child that is paused, by way of its program's exit handler. No Obey file goes on afterwards.
pub fn kill(os: &mut Os) -> Result {
    let [address, r12, _] = program::read_handler(os, handler::EXIT);
    let child = Child::present_mut(os)?;
    child.is_dying = true;
    child.output.clear();
    program::abandon_task(os);
    HANDLERS.install(os)?;
    claims::step_in(os)?;
    program::enter_application(os, address, 0, r12);
    os.then(Life::Died);
    Ok(())
}

/// Ends the child now. What started it, such as an Obey file, goes on unless it was killed.
pub fn finish(os: &mut Os) -> Result {
    if Child::present_mut(os)?.is_dying {
        program::abandon_task(os);
    }
    os.abandon_calls();
    restore_default_handlers(os);
    claims::step_aside(os)?;
    let child = Child::present_mut(os)?;
    let handle = child.handle;
    if let Some(parent) = child.parent() {
        send(os, parent.task, protocol::MORIO, &handle.to_le_bytes())?;
    }
    os.then(Life::Released(handle));
    Ok(())
}

/// Gives back a child's files, memory and vectors, however it has ended.
fn forget(os: &mut Os, task: TaskId) -> Result {
    let children = &mut TaskWindow::of_mut(os).children;
    let Some(index) = children.iter().position(|child| child.task == task) else { return Ok(()) };
    let child = children.remove(index);
    let was_last = children.is_empty();
    let streams = match child.phase {
        Phase::Paused => child.other_streams,
        Phase::Running | Phase::Reporting => claims::swap_streams(os, child.other_streams),
    };
    // There is nobody left to tell of an error.
    for handle in streams.into_iter().filter(|&handle| handle != 0) {
        files::close(os, handle).ok();
    }
    memory::free_rma(os, child.workspace).ok();
    if was_last { claims::release_all(os) } else { Ok(()) }
}

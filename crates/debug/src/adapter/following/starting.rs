//! Setting the machine going: at first, after a stop, and when the program has been rebuilt.

use serde_json::json;

use super::halting::{announce_stop, ends_at_crash};
use crate::adapter::context::{Context, THREAD, remark, report_build};
use crate::adapter::state::{Phase, StopOptions};
use crate::adapter::stops;
use crate::debugger::Halt;
use crate::error::{Error, Result};

/// The first row of whatever program is in memory.
const FIRST_LINE_OF_BASIC: &str = "break BASIC:1";

/// Once the editor has set its breakpoints.
pub(super) fn start(context: &mut Context) {
    let plan = &context.state.plan;
    let commands = plan.first_commands.iter().chain(&plan.commands).flat_map(|text| text.lines().map(str::to_owned));
    let progress = &mut context.state.progress;
    progress.script = Some(commands.collect());
    progress.phase = Phase::Running;
    let (debugger, timeline) = context.target.debugger_and_timeline();
    debugger.set_stops_at_exit(true);
    progress.was_held = !debugger.is_running() && timeline.machine().instructions() > 0 && !plan.is_launched;
    if plan.is_launched && !plan.is_without_debugging {
        let placed = stops::add(context, "break error", &StopOptions::default());
        context.state.progress.error_stop = placed.ok().map(|placed| placed.number);
    }
}

/// Starts each of the plan's commands when the one before has finished, and then lets the machine run.
/// A stop in the middle of one is the editor's to show, and the rest wait until it continues.
pub(super) fn follow_script(context: &mut Context) {
    while context.state.progress.script.is_some() && !context.debugger().is_busy() {
        let has_stopped = !context.debugger().is_running() && context.debugger().halt() != Some(&Halt::Done);
        let progress = &mut context.state.progress;
        if has_stopped && progress.running_line.is_some() {
            return progress.interrupt_script();
        }
        if let (Some(line), Some(cause)) = (progress.running_line.take(), progress.line_failure.take()) {
            return abandon_script(context, &line, &cause);
        }
        let Some(line) = context.state.progress.script.as_mut().and_then(|rest| rest.pop_front()) else {
            return finish_script(context);
        };
        if let Err(error) = do_line(context, &line) {
            return abandon_script(context, &line, &error.to_string());
        }
        if context.state.progress.is_ending {
            context.state.progress.script = None;
        }
    }
}

fn abandon_script(context: &mut Context, line: &str, cause: &str) {
    remark(context.connection, "stderr", &format!("'{line}': {cause}"));
    context.state.progress.script = None;
    context.debugger_mut().pause();
    announce_stop(context, json!({"reason": "pause", "description": "Paused: a command has failed"}));
}

fn do_line(context: &mut Context, line: &str) -> Result<()> {
    let newest = context.debugger().breakpoints().last().map_or(0, |breakpoint| breakpoint.number);
    let printed = context.command(line)?;
    printed.iter().for_each(|line| context.remark(line));
    let debugger = context.target.debugger();
    let progress = &mut context.state.progress;
    let numbers = debugger.breakpoints().iter().map(|breakpoint| breakpoint.number);
    progress.script_stops.extend(numbers.filter(|number| *number > newest));
    progress.running_line = debugger.is_busy().then(|| line.to_owned());
    // A `reload` among the commands must not start them again.
    progress.generation = context.target.generation();
    stops::refresh(context);
    Ok(())
}

fn finish_script(context: &mut Context) {
    context.state.progress.script = None;
    let plan = &context.state.plan;
    let stops_on_entry = plan.stops_on_entry && !plan.is_without_debugging;
    let has_run = context.machine().instructions() > 0;
    let was_held = std::mem::take(&mut context.state.progress.was_held);
    if was_held && matches!(context.debugger().halt(), Some(Halt::Hit { .. } | Halt::Crashed)) {
        // It has its own reason to give.
        return;
    } else if was_held || stops_on_entry && has_run {
        context.debugger_mut().pause();
        return announce_stop(context, json!({"reason": if stops_on_entry { "entry" } else { "pause" }}));
    }
    if stops_on_entry {
        await_entry(context);
    }
    context.debugger_mut().resume();
}

fn await_entry(context: &mut Context) {
    let in_elf = context.symbols().debug_info().map(|info| info.entry());
    let address = in_elf.unwrap_or(context.target.entry_address());
    let commands = [format!("break &{address:X}"), FIRST_LINE_OF_BASIC.to_owned()].into_iter();
    let placed = commands.filter_map(|command| stops::add(context, &command, &StopOptions::default()).ok());
    context.state.progress.entry_stops = placed.map(|placed| placed.number).collect();
}

/// Goes on from a stop: by a command, or else freely.
pub(crate) fn let_go(context: &mut Context, command: Option<&str>) -> Result<()> {
    let is_step_towards_crash = command.is_some() && context.debugger().halt() != Some(&Halt::Crashed);
    if !is_step_towards_crash && ends_at_crash(context) {
        return Ok(());
    }
    match command {
        Some(command) => drop(context.command(command)?),
        None if context.state.progress.script.is_some() => {}
        None => context.target.carry_on(),
    }
    // A step is to end as a stop, and not in the next of the plan's commands.
    context.state.progress.is_stepping = command.is_some();
    super::note_running(context);
    Ok(())
}

/// Builds the program again, if we built it, and starts it from power-on. After an error all is as it was.
pub(crate) fn restart(context: &mut Context) -> Result<()> {
    if let Some(build) = &mut context.state.plan.build {
        let report = build.build();
        report_build(context.connection, &context.state.client, &report);
        report.failure().map_or(Ok(()), |cause| Err(Error::refused(cause)))?;
    }
    context.target.restart().map_err(Error::Refused)?;
    follow_new_machine(context);
    Ok(())
}

/// Takes up a changed source, or a machine that someone else has started again.
pub(super) fn follow_changes(context: &mut Context) {
    let plan = &mut context.state.plan;
    if plan.is_watching
        && plan.build.as_mut().is_some_and(|build| build.is_stale())
        && let Err(error) = restart(context)
    {
        context.remark(&format!("The program was not started again: {error}"));
    }
    if context.state.progress.generation != context.target.generation() {
        follow_new_machine(context);
    }
}

fn follow_new_machine(context: &mut Context) {
    let progress = &mut context.state.progress;
    let passing_stops = [std::mem::take(&mut progress.script_stops), progress.take_own_stops()];
    if matches!(progress.phase, Phase::Stopped(_) | Phase::Terminated) {
        context.connection.event("continued", json!({"threadId": THREAD, "allThreadsContinued": true}));
    }
    *progress = progress.for_new_machine(context.target.generation());
    context.state.containers.forget();
    stops::remove_numbered(context, &passing_stops.concat());
    context.debugger_mut().pause();
}

//! Requests that begin, repeat and end a session.

use serde_json::{Value, json};

use super::breakpoints::exception_filters;
use crate::adapter::context::Context;
use crate::adapter::state::{Client, Plan, State};
use crate::adapter::wire::Arguments;
use crate::adapter::{following, stops};
use crate::error::{Result, refuse};

const CAPABILITIES: [&str; 26] = [
    "supportSuspendDebuggee",
    "supportTerminateDebuggee",
    "supportsClipboardContext",
    "supportsCompletionsRequest",
    "supportsConditionalBreakpoints",
    "supportsConfigurationDoneRequest",
    "supportsDataBreakpointBytes",
    "supportsDataBreakpoints",
    "supportsDisassembleRequest",
    "supportsEvaluateForHovers",
    "supportsExceptionFilterOptions",
    "supportsExceptionInfoRequest",
    "supportsFunctionBreakpoints",
    "supportsGotoTargetsRequest",
    "supportsHitConditionalBreakpoints",
    "supportsInstructionBreakpoints",
    "supportsLogPoints",
    "supportsReadMemoryRequest",
    "supportsRestartRequest",
    "supportsSetExpression",
    "supportsSetVariable",
    "supportsStepBack",
    "supportsSteppingGranularity",
    "supportsTerminateRequest",
    "supportsValueFormattingOptions",
    "supportsWriteMemoryRequest",
];

/// The arguments of `launch` that decide what machine there is, which a restart cannot change.
const FIXED_AT_LAUNCH: [&str; 12] =
    ["program", "start", "args", "output", "symbols", "rom", "model", "hostfs", "cwd", "watch", "window", "options"];

pub(super) fn initialise(state: &mut State, arguments: &Arguments) -> Result<Value> {
    if state.client.is_initialised {
        refuse!("'initialize' has been sent already");
    }
    state.client = Client::initialised(arguments)?;
    let mut body: Value = CAPABILITIES.into_iter().map(|name| (name, true)).collect();
    body["exceptionBreakpointFilters"] = exception_filters();
    Ok(body)
}

pub(super) fn finish_configuring(state: &mut State, _: &Arguments) -> Result<Value> {
    state.progress.is_configured = true;
    Ok(json!({}))
}

pub(super) fn restart(context: &mut Context, arguments: &Arguments) -> Result<Value> {
    let latest = arguments.object("arguments")?;
    let first = &context.state.plan.arguments;
    let has_changed = |name: &&str| latest.0.get(*name).is_some_and(|value| first.0.get(*name) != Some(value));
    if let Some(name) = FIXED_AT_LAUNCH.into_iter().find(has_changed) {
        refuse!("'{name}' has changed, which needs a new machine: stop debugging, and start again");
    }
    let Plan { stops_on_entry, commands, .. } = Plan::for_attach(&latest)?;
    following::restart(context)?;
    if latest != Arguments::default() {
        context.state.plan.stops_on_entry = stops_on_entry;
        context.state.plan.commands = commands;
    }
    Ok(json!({}))
}

pub(super) fn terminate(context: &mut Context, _: &Arguments) -> Result<Value> {
    stop_for_good(context);
    following::terminate(context);
    // A launched machine waits for `disconnect`, which is yet to be answered.
    context.state.progress.is_ending |= !context.state.plan.is_launched;
    Ok(json!({}))
}

pub(super) fn disconnect(context: &mut Context, arguments: &Arguments) -> Result<Value> {
    let (terminates, suspends) = (arguments.flag("terminateDebuggee")?, arguments.flag("suspendDebuggee")?);
    context.state.progress.is_ending |= terminates;
    leave(context, suspends);
    Ok(json!({}))
}

/// The editor goes. A machine that was there before it runs on, with nothing of the editor's left in it.
pub(crate) fn leave(context: &mut Context, stays_paused: bool) {
    let progress = &mut context.state.progress;
    progress.has_left = true;
    progress.is_ending |= context.state.plan.is_launched;
    if progress.is_ending {
        stop_for_good(context);
        return following::terminate(context);
    }
    let own_stops = progress.take_own_stops();
    let wanted = std::mem::take(&mut context.state.stops.all);
    stops::remove_numbered(context, &own_stops);
    stops::remove(context, &wanted);
    context.debugger_mut().set_stops_at_exit(false);
    match stays_paused {
        true => context.debugger_mut().pause(),
        false => context.target.carry_on(),
    }
}

/// An editor may kill us as soon as it has its answer, so the discs are saved first.
fn stop_for_good(context: &mut Context) {
    context.debugger_mut().pause();
    context.target.save().unwrap_or_else(|cause| context.remark(&cause));
}

//! Telling the editor why the machine has stopped.

use serde_json::{Value, json};

use crate::adapter::context::{Context, THREAD};
use crate::adapter::state::{Group, Moment, Phase};
use crate::adapter::stops;
use crate::debugger::Halt;

/// The return code of a program that has crashed, as with `--console`.
const CRASHED: i32 = 2;

/// For a machine that the editor believes to be running, and that is not.
pub(super) fn follow_halt(context: &mut Context) {
    match context.debugger().halt().cloned() {
        Some(Halt::Exited(code)) => exit(context, code),
        Some(Halt::Crashed) => crash(context),
        Some(Halt::Hit { number, message, watched }) => hit(context, number, message, watched.is_some()),
        Some(Halt::StartOfHistory) => {
            let description = "Paused: the history goes back no further";
            announce_stop(context, json!({"reason": "step", "description": description}));
        }
        Some(Halt::Done) => announce_stop(context, json!({"reason": "step"})),
        Some(Halt::Paused) | None => announce_stop(context, json!({"reason": "pause"})),
    }
}

/// `body` has the reason, and whatever goes with it.
pub(crate) fn announce_stop(context: &mut Context, mut body: Value) {
    body["threadId"] = THREAD.into();
    body["allThreadsStopped"] = true.into();
    context.state.progress.phase = Phase::Stopped(Moment::of(context.target.timeline()));
    context.state.progress.has_shown_error = false;
    context.state.progress.interrupt_script();
    context.state.containers.forget();
    context.connection.event("stopped", body);
}

fn hit(context: &mut Context, number: u32, message: String, is_watchpoint: bool) {
    let wanted = context.state.stops.numbered(number).cloned();
    let is_error = context.state.progress.error_stop == Some(number);
    let entry_stops = std::mem::take(&mut context.state.progress.entry_stops);
    stops::remove_numbered(context, &entry_stops);
    let reason = match wanted.as_ref().map(|stop| &stop.group) {
        _ if entry_stops.contains(&number) => "entry",
        _ if is_error => "exception",
        _ if is_watchpoint => "data breakpoint",
        Some(Group::Functions) => "function breakpoint",
        Some(Group::Instructions) => "instruction breakpoint",
        Some(Group::Exceptions) => "exception",
        Some(Group::Source(_) | Group::Data) | None => "breakpoint",
    };
    // The debugger's own number for it would mean nothing in the editor.
    let detail = message.split_once([':', ';']).map(|(_, detail)| detail.trim().to_owned());
    let mut body = json!({"reason": reason});
    if let Some(stop) = wanted {
        body["hitBreakpointIds"] = json!([stop.id]);
    }
    if reason == "exception" {
        let detail = detail.unwrap_or(message);
        body["text"] = detail.as_str().into();
        context.state.progress.exception = Some(("Exception".to_owned(), detail));
    } else if message.contains("its condition failed") {
        context.remark(&message);
    }
    announce_stop(context, body);
    context.state.progress.has_shown_error = is_error;
}

fn crash(context: &mut Context) {
    if context.state.plan.is_without_debugging || context.state.progress.has_shown_error {
        return exit(context, CRASHED);
    }
    // The system may have given up on the program by now, and left no trace of it.
    let has_source = context.debugger().frames(context.machine()).iter().any(|frame| frame.place.is_some());
    let has_gone_back = !has_source && context.command("back line").is_ok();
    let description = if has_gone_back { "Paused at the last line before a crash" } else { "Paused on a crash" };
    let report = context.state.progress.crash.clone().unwrap_or_else(|| "The program has crashed".to_owned());
    let summary = report.lines().next().unwrap_or_default();
    announce_stop(context, json!({"reason": "exception", "description": description, "text": summary}));
    let progress = &mut context.state.progress;
    progress.exception = Some(("Crash".to_owned(), report));
    progress.crashed_at = Some(Moment::of(context.target.timeline()));
}

/// For a machine that is asked to go on from a crash: a launched program ends there. Says whether it has.
pub(super) fn ends_at_crash(context: &mut Context) -> bool {
    let is_at_crash = context.state.progress.crashed_at == Some(Moment::of(context.target.timeline()));
    let ends = is_at_crash && context.state.plan.is_launched;
    if ends {
        exit(context, CRASHED);
    }
    ends
}

fn exit(context: &mut Context, code: i32) {
    if context.state.plan.is_watching {
        context.remark(&format!("The program has ended with return code {code}, and starts again when it changes"));
        context.state.progress.phase = Phase::AwaitingChange;
        return;
    }
    // An editor may kill us as soon as it hears.
    context.target.save().unwrap_or_else(|cause| context.remark(&cause));
    context.connection.event("exited", json!({"exitCode": code}));
    terminate(context);
}

pub(crate) fn terminate(context: &mut Context) {
    if std::mem::replace(&mut context.state.progress.phase, Phase::Terminated) != Phase::Terminated {
        context.connection.event("terminated", json!({}));
    }
}

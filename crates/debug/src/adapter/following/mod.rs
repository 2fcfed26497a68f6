//! Telling the editor what the machine does, whoever made it do so.

mod halting;
mod starting;

use serde_json::json;

pub(super) use self::halting::{announce_stop, terminate};
pub(super) use self::starting::{let_go, restart};
use super::context::{Context, THREAD, remark};
use super::state::{Moment, Phase};
use super::stops;
use super::target::News;
use crate::debugger::Halt;

/// Sends whatever events are due.
pub(super) fn follow(context: &mut Context) {
    pass_on_output(context);
    if context.state.progress.phase == Phase::Terminated {
        return;
    }
    starting::follow_changes(context);
    stops::refresh(context);
    let is_running = context.debugger().is_running();
    match context.state.progress.phase {
        Phase::Configuring if context.state.progress.is_configured => starting::start(context),
        Phase::Stopped(_) if is_running => announce_running(context),
        Phase::Stopped(then) => follow_stopped(context, then),
        Phase::AwaitingChange if is_running => context.state.progress.phase = Phase::Running,
        _ => {}
    }
    if context.state.progress.phase == Phase::Running && !context.state.progress.is_stepping {
        starting::follow_script(context);
    }
    let progress = &context.state.progress;
    if progress.phase == Phase::Running && !progress.is_ending && !context.debugger().is_running() {
        halting::follow_halt(context);
    }
}

fn pass_on_output(context: &mut Context) {
    for news in context.target.take_news(context.state.plan.is_launched) {
        match news {
            News::Output(text) => context.connection.event("output", json!({"category": "stdout", "output": text})),
            News::Crash(text) => {
                remark(context.connection, "stderr", &text);
                context.state.progress.crash = Some(text);
            }
            News::Remark(text) => context.remark(&text),
        }
    }
    // The editor shows the stop itself, so the window need not.
    context.debugger_mut().take_hit();
    let mut lines = context.debugger_mut().copy_new_output();
    if let Some(Halt::Hit { message, watched: None, .. }) = context.debugger().halt() {
        lines.retain(|line| line != message);
    }
    if !lines.is_empty() {
        context.remark(&lines.join("\n"));
    }
}

/// Notes that the machine has been set going, or moved, by a request whose response says so.
pub(super) fn note_running(context: &mut Context) {
    context.state.progress.phase = Phase::Running;
    context.state.progress.exception = None;
    context.state.containers.forget();
}

fn announce_running(context: &mut Context) {
    if matches!(context.state.progress.phase, Phase::Stopped(_)) {
        context.connection.event("continued", json!({"threadId": THREAD, "allThreadsContinued": true}));
    }
    context.state.progress.is_stepping = true;
    note_running(context);
}

/// The window or the debug console may have stepped a stopped machine, or changed it.
fn follow_stopped(context: &mut Context, then: Moment) {
    let now = Moment::of(context.target.timeline());
    if now.position != then.position || now.pc != then.pc {
        announce_running(context);
    } else if now != then {
        context.state.progress.phase = Phase::Stopped(now);
        if context.state.client.takes_invalidation {
            context.connection.event("invalidated", json!({"areas": ["variables"]}));
        }
    }
}

//! Requests that move the machine through time.

use serde_json::{Value, json};
use syracuse_arm::psr::PC as PC_MASK;
use syracuse_timeline::Register;

use super::stack::require_stop;
use crate::adapter::context::{Context, memory_reference};
use crate::adapter::following::{announce_stop, let_go, note_running};
use crate::adapter::state::Phase;
use crate::adapter::stops::name_in_symbols;
use crate::adapter::wire::Arguments;
use crate::error::{Result, refuse};

/// A step may wait for a key or a long calculation, and the editor has a button to end it.
const PATIENCE: &str = "within 1000000s";

pub(super) fn proceed(context: &mut Context, _: &Arguments) -> Result<Value> {
    let_go(context, None)?;
    Ok(json!({"allThreadsContinued": true}))
}

pub(super) fn pause(context: &mut Context, _: &Arguments) -> Result<Value> {
    if matches!(context.state.progress.phase, Phase::Configuring | Phase::Terminated) {
        // It says why there is nothing to pause.
        require_stop(context)?;
    }
    context.debugger_mut().pause();
    announce_stop(context, json!({"reason": "pause"}));
    Ok(json!({}))
}

/// Whether a step is to be of a source line. Where there is none, it is of an instruction.
fn goes_by_lines(context: &Context, arguments: &Arguments) -> Result<bool> {
    match arguments.optional::<String>("granularity")?.as_deref() {
        None | Some("statement" | "line") => {
            Ok(context.debugger().frames(context.machine()).first().is_some_and(|frame| frame.place.is_some()))
        }
        Some("instruction") => Ok(false),
        Some(other) => refuse!("'granularity' is '{other}': give \"statement\", \"line\" or \"instruction\""),
    }
}

fn step(context: &mut Context, command: &str) -> Result<Value> {
    let_go(context, Some(command))?;
    Ok(json!({}))
}

pub(super) fn next(context: &mut Context, arguments: &Arguments) -> Result<Value> {
    let command = if goes_by_lines(context, arguments)? { "next line" } else { "next" };
    step(context, &format!("{command} {PATIENCE}"))
}

pub(super) fn step_in(context: &mut Context, arguments: &Arguments) -> Result<Value> {
    match goes_by_lines(context, arguments)? {
        true => step(context, &format!("step line {PATIENCE}")),
        false => step(context, "step"),
    }
}

pub(super) fn step_out(context: &mut Context, _: &Arguments) -> Result<Value> {
    step(context, &format!("finish {PATIENCE}"))
}

fn go_back(context: &mut Context, command: &str) -> Result<Value> {
    let printed = context.command(command)?;
    printed.iter().filter(|line| !line.starts_with("Breakpoint")).for_each(|line| context.remark(line));
    context.state.progress.is_stepping = true;
    note_running(context);
    Ok(json!({}))
}

pub(super) fn step_back(context: &mut Context, arguments: &Arguments) -> Result<Value> {
    let command = if goes_by_lines(context, arguments)? { "back line over" } else { "back" };
    go_back(context, command)
}

pub(super) fn reverse(context: &mut Context, _: &Arguments) -> Result<Value> {
    go_back(context, "reverse")
}

/// A target's id is its address.
pub(super) fn goto_targets(context: &mut Context, arguments: &Arguments) -> Result<Value> {
    let path = context.state.client.read_source(&arguments.object("source")?)?;
    let line = context.state.client.our_line(arguments.required("line")?);
    if context.debugger().is_in_basic(context.machine()) {
        refuse!("a BASIC program cannot be made to jump");
    }
    let name = name_in_symbols(context, &path);
    let (place, addresses) = context.symbols().addresses_of(&name.to_string_lossy(), line)?;
    let target = |address: &u32| {
        json!({
            "id": address,
            "label": context.symbols().place(*address),
            "line": context.state.client.their_line(place.line),
            "instructionPointerReference": memory_reference(*address),
        })
    };
    Ok(json!({"targets": addresses.iter().map(target).collect::<Value>()}))
}

pub(super) fn goto(context: &mut Context, arguments: &Arguments) -> Result<Value> {
    let address: u32 = arguments.required("targetId")?;
    if address & !PC_MASK != 0 || context.symbols().place_containing(address).is_none() {
        refuse!("'gotoTargets' did not give the target {address}");
    }
    context.target.debugger_and_timeline().1.set_register(Register::Pc, address);
    context.state.progress.exception = None;
    announce_stop(context, json!({"reason": "goto"}));
    Ok(json!({}))
}

//! Every request, and when it may be made.

use serde_json::{Value, json};

use super::breakpoints::{self, Wishes};
use super::{console, lifetime, memory, moving, stack, variables};
use crate::adapter::context::{Context, THREAD};
use crate::adapter::state::{Client, State};
use crate::adapter::wire::{Arguments, Connection, Request};
use crate::error::{Result, refuse};

enum Handler {
    /// It needs no machine.
    Always(fn(&mut State, &Arguments) -> Result<Value>),
    /// It replaces a group of breakpoints, which are set as soon as there is a machine.
    Breakpoints(fn(&mut Client, &Arguments) -> Result<Wishes>),
    WithMachine(fn(&mut Context, &Arguments) -> Result<Value>),
    WhenStopped(fn(&mut Context, &Arguments) -> Result<Value>),
}

fn handler(command: &str) -> Result<Handler> {
    use Handler::*;
    Ok(match command {
        "initialize" => Always(lifetime::initialise),
        "configurationDone" => Always(lifetime::finish_configuring),
        "threads" => Always(|_, _| Ok(json!({"threads": [{"id": THREAD, "name": "ARM"}]}))),
        "launch" | "attach" => Always(|_, _| refuse!("this session has its machine already")),
        "restart" => WithMachine(lifetime::restart),
        "terminate" => WithMachine(lifetime::terminate),
        "disconnect" => WithMachine(lifetime::disconnect),

        "setBreakpoints" => Breakpoints(breakpoints::on_lines),
        "setFunctionBreakpoints" => Breakpoints(breakpoints::on_functions),
        "setInstructionBreakpoints" => Breakpoints(breakpoints::on_instructions),
        "setDataBreakpoints" => Breakpoints(breakpoints::on_data),
        "setExceptionBreakpoints" => Breakpoints(breakpoints::on_exceptions),
        "dataBreakpointInfo" => WithMachine(variables::watchable),

        "pause" => WithMachine(moving::pause),
        "continue" => WhenStopped(moving::proceed),
        "next" => WhenStopped(moving::next),
        "stepIn" => WhenStopped(moving::step_in),
        "stepOut" => WhenStopped(moving::step_out),
        "stepBack" => WhenStopped(moving::step_back),
        "reverseContinue" => WhenStopped(moving::reverse),
        "gotoTargets" => WithMachine(moving::goto_targets),
        "goto" => WhenStopped(moving::goto),

        "stackTrace" => WhenStopped(stack::trace),
        "exceptionInfo" => WhenStopped(stack::exception),
        "source" => WithMachine(stack::source),
        "scopes" => WhenStopped(variables::scopes),
        "variables" => WhenStopped(variables::list),
        "setVariable" => WhenStopped(variables::set),
        "setExpression" => WhenStopped(variables::set_expression),
        "evaluate" => WithMachine(console::evaluate),
        "completions" => WithMachine(console::complete),

        "readMemory" => WhenStopped(memory::read),
        "writeMemory" => WhenStopped(memory::write),
        "disassemble" => WhenStopped(memory::disassemble),
        _ => refuse!("there is no request '{command}' here"),
    })
}

/// Before the launch. Returns the response's body.
pub(crate) fn perform_without_machine(
    connection: &mut Connection,
    state: &mut State,
    request: &Request,
) -> Result<Value> {
    let Request { command, arguments, .. } = request;
    let handler = handler(command)?;
    if !state.client.is_initialised && command != "initialize" {
        refuse!("'{command}' has come before 'initialize'");
    }
    let body = match handler {
        Handler::Always(perform) => perform(state, arguments)?,
        Handler::Breakpoints(read) => {
            let wishes = read(&mut state.client, arguments)?;
            breakpoints::keep_for_later(state, wishes)
        }
        Handler::WithMachine(_) | Handler::WhenStopped(_) => {
            refuse!("'{command}' needs a machine: 'launch' or 'attach' first")
        }
    };
    if command == "initialize" {
        connection.event("initialized", json!({}));
    }
    Ok(body)
}

/// Returns the response's body.
pub(crate) fn perform(context: &mut Context, Request { command, arguments, .. }: &Request) -> Result<Value> {
    let handler = handler(command)?;
    // Some editors send 0 when they mean every thread.
    if let Some(thread) = arguments.optional::<u32>("threadId")?.filter(|thread| *thread > THREAD) {
        refuse!("there is no thread {thread}: the processor is thread {THREAD}");
    }
    match handler {
        Handler::Always(perform) => perform(context.state, arguments),
        Handler::Breakpoints(read) => {
            let wishes = read(&mut context.state.client, arguments)?;
            Ok(breakpoints::set(context, wishes))
        }
        Handler::WithMachine(perform) => perform(context, arguments),
        Handler::WhenStopped(perform) => {
            stack::require_stop(context)?;
            perform(context, arguments)
        }
    }
}

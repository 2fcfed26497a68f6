//! Commands that set and manage breakpoints.

use super::context::Context;
use super::entry::{Command, commands};
use crate::breakpoints::Reader;
use crate::error::Result;
use crate::syntax::Words;

pub(super) const COMMANDS: &[Command] = commands! {
    Reader::BREAK, "Set a breakpoint", set_breakpoint;
    Reader::WATCH, "Set a watchpoint", watch;
    "breakpoints", "List breakpoints and watchpoints", list;
    "delete N | all", "Remove a breakpoint", delete;
    "disable N", "Turn a breakpoint off", disable;
    "enable N", "Turn a breakpoint on", enable;
};

fn set_breakpoint(context: &mut Context, words: &mut Words) -> Result<()> {
    add(context, "Breakpoint", &format!("break {}", words.rest()))
}

fn watch(context: &mut Context, words: &mut Words) -> Result<()> {
    add(context, "Watchpoint", &format!("watch {}", words.rest()))
}

fn add(context: &mut Context, kind: &str, command: &str) -> Result<()> {
    let machine = context.timeline.machine();
    let added = context.debugger.add_breakpoint(machine, command)?;
    let (number, line) = (added.number, format!("{kind} {} set: {}", added.number, added.command));
    if added.trigger.is_astray(machine) {
        context.debugger.warn(format!("breakpoint {number} is in no program or library that BASIC has loaded so far"));
    }
    context.print(line);
    Ok(())
}

fn list(context: &mut Context, words: &mut Words) -> Result<()> {
    words.end()?;
    for breakpoint in context.debugger.breakpoints().to_vec() {
        let state = if breakpoint.enabled { "on" } else { "off" };
        let fault = breakpoint.fault.map(|fault| format!("  (stops nothing: {fault})")).unwrap_or_default();
        context.print(format!(
            "{:>3} {state:<3} {:>6} hits  {}{fault}",
            breakpoint.number, breakpoint.hits, breakpoint.command
        ));
    }
    Ok(())
}

fn number(context: &mut Context, words: &mut Words) -> Result<u32> {
    let number = context.value(words, "the breakpoint's number")?;
    words.end()?;
    context.debugger.breakpoints.numbered(number).map(|_| number)
}

fn delete(context: &mut Context, words: &mut Words) -> Result<()> {
    let only = if words.keyword("all") { words.end().map(|()| None)? } else { Some(number(context, words)?) };
    context.debugger.breakpoints.remove(|breakpoint| only.is_none_or(|only| only == breakpoint.number));
    Ok(())
}

fn switch(context: &mut Context, words: &mut Words, enabled: bool) -> Result<()> {
    let number = number(context, words)?;
    context.debugger.breakpoints.numbered(number)?.enabled = enabled;
    context.debugger.breakpoints.look_again(context.timeline.machine());
    Ok(())
}

fn enable(context: &mut Context, words: &mut Words) -> Result<()> {
    switch(context, words, true)
}

fn disable(context: &mut Context, words: &mut Words) -> Result<()> {
    switch(context, words, false)
}

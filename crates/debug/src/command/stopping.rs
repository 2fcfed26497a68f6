//! Commands that set and manage breakpoints.

use syracuse_arm::Exception;
use syracuse_machine::Watch;
use syracuse_media::text::printable;

use super::context::Context;
use super::entry::{Command, commands};
use crate::breakpoints::{BreakpointOptions, EXCEPTIONS, Trigger};
use crate::error::{Result, refuse};
use crate::inspect::{CHIPS, Expression, register_number};
use crate::syntax::{Words, unquoted};

pub(super) const COMMANDS: &[Command] = commands! {
    "break ADDR | swi [NAME] | exception [KIND] | vidc|memc|cam|ioc|board [REGISTER] | raster LINE [hit N] [if EXPR] [log TEXT]",
        "Set a breakpoint", set_breakpoint;
    "watch ADDR [LENGTH] [read|write|access|change] [hit N] [if EXPR] [log TEXT]", "Set a watchpoint", watch;
    "breakpoints", "List breakpoints and watchpoints", list;
    "delete N | all", "Remove a breakpoint", delete;
    "disable N", "Turn a breakpoint off", disable;
    "enable N", "Turn a breakpoint on", enable;
};

const OPTIONS: [&str; 3] = ["hit", "if", "log"];
/// A `change` watchpoint compares all of its memory after every write to any of it.
const LONGEST_CHANGE: u32 = 1 << 16;

/// The next word, unless it starts the options.
fn qualifier<'a>(words: &mut Words<'a>) -> Option<&'a str> {
    if OPTIONS.iter().any(|option| words.is_next(option)) { None } else { words.optional().map(unquoted) }
}

fn set_breakpoint(context: &mut Context, words: &mut Words) -> Result<()> {
    let command = format!("break {}", words.remaining());
    // A program's own label may well be called raster or exception.
    let is_symbol = words.peek().is_some_and(|word| context.symbols().names().any(|name| name == word));
    let is_alone = words.peek() == Some(words.remaining());
    let trigger = if is_symbol && is_alone {
        Trigger::Address(context.code_address(words)?)
    } else if words.keyword("swi") {
        let number = |name| syracuse_riscos::swi::number(name).map_or_else(|| context.evaluate(name), Ok);
        Trigger::Swi(qualifier(words).map(number).transpose()?)
    } else if words.keyword("exception") {
        Trigger::Exceptions(exceptions(qualifier(words))?)
    } else if words.keyword("raster") {
        Trigger::RasterLine(match context.value(words, "the line")? {
            line @ 0..1024 => line,
            line => refuse!("VIDC has no line {line}: give one from 0 to 1023"),
        })
    } else if let Some((_, chip)) = CHIPS.into_iter().find(|(name, _)| words.keyword(name)) {
        let number = |name| register_number(chip, name).or_else(|error| context.evaluate(name).map_err(|_| error));
        Trigger::Chip(chip, qualifier(words).map(number).transpose()?)
    } else {
        Trigger::Address(context.code_address(words)?)
    };
    add(context, words, "Breakpoint", command, trigger)
}

/// With no kind named, those that mean a fault.
fn exceptions(name: Option<&str>) -> Result<u8> {
    use Exception::{Address, DataAbort, PrefetchAbort, Undefined};
    let Some(name) = name else {
        return Ok([Undefined, PrefetchAbort, DataAbort, Address].iter().map(|kind| 1 << *kind as u8).sum());
    };
    match EXCEPTIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        Some((_, kind)) => Ok(1 << *kind as u8),
        None => refuse!("there is no exception '{name}': choose {}", EXCEPTIONS.map(|known| known.0).join(", ")),
    }
}

fn watch(context: &mut Context, words: &mut Words) -> Result<()> {
    let command = format!("watch {}", words.remaining());
    let start = context.value(words, "the address")?;
    let length =
        context.optional_value(words, &["read", "write", "access", "change", "hit", "if", "log"])?.unwrap_or(4);
    if length == 0 || u64::from(start) + u64::from(length) > 1 << 26 {
        refuse!("cannot watch {length} bytes at &{start:X}: give at least one byte, below &4000000");
    }
    let access = |read, write| Trigger::Access(Watch { start, length, read, write });
    let trigger = if words.keyword("read") {
        access(true, false)
    } else if words.keyword("access") {
        access(true, true)
    } else if words.keyword("change") {
        if length > LONGEST_CHANGE {
            refuse!("at most {LONGEST_CHANGE} bytes can be watched for a change: watch for a write instead");
        }
        Trigger::Change { start, seen: vec![0; length as usize] }
    } else {
        words.keyword("write");
        access(false, true)
    };
    add(context, words, "Watchpoint", command, trigger)
}

fn add(context: &mut Context, words: &mut Words, kind: &str, command: String, trigger: Trigger) -> Result<()> {
    let mut options = BreakpointOptions::default();
    if words.keyword("hit") {
        options.first_hit = context.value(words, "the number of the hit")?.into();
    }
    if words.keyword("if") {
        options.condition = Some(match words.up_to("log") {
            "" => return Err(words.misuse("the condition is missing")),
            text => Expression::parse(text, context.symbols())?,
        });
    }
    if words.keyword("log") {
        options.log = Some(log_pieces(context, unquoted(words.text("the text to log")?))?);
    }
    words.end()?;
    let command = printable(&command.replace('\t', " "));
    let number = context.debugger.breakpoints.add(command.clone(), trigger, options);
    context.debugger.breakpoints.look_again(context.timeline.machine());
    context.print(format!("{kind} {number} set: {command}"));
    Ok(())
}

/// Splits text at each `{EXPR}`.
fn log_pieces(context: &Context, mut text: &str) -> Result<Vec<(String, Option<Expression>)>> {
    let mut pieces = Vec::new();
    while let Some((before, after)) = text.split_once('{') {
        let Some((value, rest)) = after.split_once('}') else { refuse!("in '{text}': a '}}' is missing") };
        pieces.push((printable(before), Some(Expression::parse(value, context.symbols())?)));
        text = rest;
    }
    pieces.push((printable(text), None));
    Ok(pieces)
}

fn list(context: &mut Context, words: &mut Words) -> Result<()> {
    words.end()?;
    for breakpoint in context.debugger.breakpoints().to_vec() {
        let state = if breakpoint.enabled { "on" } else { "off" };
        context
            .print(format!("{:>3} {state:<3} {:>6} hits  {}", breakpoint.number, breakpoint.hits, breakpoint.command));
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

//! Commands that set and manage breakpoints.

use syracuse_arm::Exception;
use syracuse_machine::Watch;

use super::Words;
use super::words::unquoted;
use crate::breakpoints::{EXCEPTIONS, Options, Trigger};
use crate::chips::{CHIPS, register_number};
use crate::debugger::Debugger;
use crate::error::{Result, refuse};
use crate::expression::Expression;
use crate::text::printable;

const OPTIONS: [&str; 3] = ["hit", "if", "log"];
/// A `change` watchpoint compares all of its memory after every write to any of it.
const LONGEST_CHANGE: u32 = 1 << 16;

/// The next word, unless it starts the options.
fn qualifier<'a>(words: &mut Words<'a>) -> Option<&'a str> {
    if OPTIONS.iter().any(|option| words.is_next(option)) { None } else { words.optional().map(unquoted) }
}

pub(super) fn set_breakpoint(debugger: &mut Debugger, words: &mut Words) -> Result<()> {
    let command = format!("break {}", words.remaining());
    // A program's own label may well be called raster or exception.
    let is_symbol = words.peek().is_some_and(|word| debugger.symbols().names().any(|name| name == word));
    let is_alone = words.peek() == Some(words.remaining());
    let trigger = if is_symbol && is_alone {
        Trigger::Address(debugger.code_address(words)?)
    } else if words.keyword("swi") {
        let number = |name| syracuse_riscos::swi::number(name).map_or_else(|| debugger.evaluate(name), Ok);
        Trigger::Swi(qualifier(words).map(number).transpose()?)
    } else if words.keyword("exception") {
        Trigger::Exceptions(exceptions(qualifier(words))?)
    } else if words.keyword("raster") {
        Trigger::RasterLine(match debugger.value(words, "the line")? {
            line @ 0..1024 => line,
            line => refuse!("VIDC has no line {line}: give one from 0 to 1023"),
        })
    } else if let Some((_, chip)) = CHIPS.into_iter().find(|(name, _)| words.keyword(name)) {
        let number = |name| register_number(chip, name).or_else(|error| debugger.evaluate(name).map_err(|_| error));
        Trigger::Chip(chip, qualifier(words).map(number).transpose()?)
    } else {
        Trigger::Address(debugger.code_address(words)?)
    };
    add(debugger, words, "Breakpoint", command, trigger)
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

pub(super) fn watch(debugger: &mut Debugger, words: &mut Words) -> Result<()> {
    let command = format!("watch {}", words.remaining());
    let start = debugger.value(words, "the address")?;
    let length =
        debugger.optional_value(words, &["read", "write", "access", "change", "hit", "if", "log"])?.unwrap_or(4);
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
    add(debugger, words, "Watchpoint", command, trigger)
}

fn add(debugger: &mut Debugger, words: &mut Words, kind: &str, command: String, trigger: Trigger) -> Result<()> {
    let mut options = Options::default();
    if words.keyword("hit") {
        options.first_hit = debugger.value(words, "the number of the hit")?.into();
    }
    if words.keyword("if") {
        options.condition = Some(match words.up_to("log") {
            "" => return Err(words.misuse("the condition is missing")),
            text => Expression::parse(text, debugger.symbols())?,
        });
    }
    if words.keyword("log") {
        options.log = Some(log_pieces(debugger, unquoted(words.text("the text to log")?))?);
    }
    words.end()?;
    let command = printable(&command.replace('\t', " "));
    let number = debugger.breakpoints.add(command.clone(), trigger, options);
    debugger.breakpoints.look_again(&debugger.machine);
    debugger.print(format!("{kind} {number} set: {command}"));
    Ok(())
}

/// Splits text at each `{EXPR}`.
fn log_pieces(debugger: &Debugger, mut text: &str) -> Result<Vec<(String, Option<Expression>)>> {
    let mut pieces = Vec::new();
    while let Some((before, after)) = text.split_once('{') {
        let Some((value, rest)) = after.split_once('}') else { refuse!("in '{text}': a '}}' is missing") };
        pieces.push((printable(before), Some(Expression::parse(value, debugger.symbols())?)));
        text = rest;
    }
    pieces.push((printable(text), None));
    Ok(pieces)
}

pub(super) fn list(debugger: &mut Debugger, words: &mut Words) -> Result<()> {
    words.end()?;
    for breakpoint in debugger.breakpoints().to_vec() {
        let state = if breakpoint.enabled { "on" } else { "off" };
        debugger
            .print(format!("{:>3} {state:<3} {:>6} hits  {}", breakpoint.number, breakpoint.hits, breakpoint.command));
    }
    Ok(())
}

fn number(debugger: &mut Debugger, words: &mut Words) -> Result<u32> {
    let number = debugger.value(words, "the breakpoint's number")?;
    words.end()?;
    debugger.breakpoints.numbered(number).map(|_| number)
}

pub(super) fn delete(debugger: &mut Debugger, words: &mut Words) -> Result<()> {
    let only = if words.keyword("all") { words.end().map(|()| None)? } else { Some(number(debugger, words)?) };
    debugger.breakpoints.remove(|breakpoint| only.is_none_or(|only| only == breakpoint.number));
    Ok(())
}

fn switch(debugger: &mut Debugger, words: &mut Words, enabled: bool) -> Result<()> {
    let number = number(debugger, words)?;
    debugger.breakpoints.numbered(number)?.enabled = enabled;
    debugger.breakpoints.look_again(&debugger.machine);
    Ok(())
}

pub(super) fn enable(debugger: &mut Debugger, words: &mut Words) -> Result<()> {
    switch(debugger, words, true)
}

pub(super) fn disable(debugger: &mut Debugger, words: &mut Words) -> Result<()> {
    switch(debugger, words, false)
}

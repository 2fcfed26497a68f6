//! Stopwatches.

use syracuse_machine::Limit;

use crate::command::context::Context;
use crate::error::{Result, refuse};
use crate::instruments::{Mark, Stopwatch, check_spelling};
use crate::recorders::memory_cycle;
use crate::syntax::Words;

/// Each is looked at whenever the machine stops.
const MOST_STOPWATCHES: usize = 64;
/// These mean something else in the command, or in an expression.
const KEYWORDS: [&str; 6] = ["go", "reset", "delete", "all", "search", "stop"];

/// The next word as the address of an instruction.
pub(super) fn mark(context: &Context, words: &mut Words) -> Result<Mark> {
    let text = words.peek().unwrap_or_default();
    let address = context.code_address(words)?;
    Ok(Mark::new(text, address, &context.debugger.parse(context.machine(), text)?))
}

pub(super) fn stopwatch(context: &mut Context, words: &mut Words) -> Result<()> {
    let program = &context.debugger.program;
    context.debugger.instruments.follow_symbols(program.symbols(), program.revision(), context.timeline.machine());
    if words.peek().is_none() {
        show(context, None);
        Ok(())
    } else if words.keyword("go") {
        let index = named(context, words)?;
        let stopwatch = &context.debugger.instruments.stopwatches[index];
        stopwatch.require_laps()?;
        let worst = stopwatch.figures().worst;
        let cycles = worst.length.0 / memory_cycle(context.machine()).0;
        context.debugger.go_back(context.timeline, Limit::time(worst.start))?;
        context.print(format!(
            "Back at the start of the worst lap, which takes {cycles} cycles, in frame {}",
            worst.frame
        ));
        Ok(())
    } else if words.keyword("reset") {
        let chosen = named_or_all(context, words)?;
        for stopwatch in &mut context.debugger.instruments.stopwatches[chosen] {
            stopwatch.reset(context.timeline.machine());
        }
        Ok(())
    } else if words.keyword("delete") {
        let chosen = named_or_all(context, words)?;
        context.debugger.instruments.stopwatches.drain(chosen);
        Ok(())
    } else if words.peek() == Some(words.remaining()) {
        let index = named(context, words)?;
        show(context, Some(index));
        Ok(())
    } else {
        add(context, words)
    }
}

/// The stopwatch that the line's last word names.
fn named(context: &Context, words: &mut Words) -> Result<usize> {
    let name = words.word("the stopwatch's name")?;
    words.end()?;
    match context.debugger.instruments.stopwatches.iter().position(|stopwatch| stopwatch.name == name) {
        Some(index) => Ok(index),
        None => refuse!("there is no stopwatch '{name}': 'stopwatch NAME FROM [TO]' makes one"),
    }
}

fn named_or_all(context: &Context, words: &mut Words) -> Result<std::ops::Range<usize>> {
    if words.keyword("all") {
        return words.end().map(|()| 0..context.debugger.instruments.stopwatches.len());
    }
    named(context, words).map(|index| index..index + 1)
}

fn add(context: &mut Context, words: &mut Words) -> Result<()> {
    let name = words.word("the name")?;
    check_spelling(name)?;
    if KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(name)) {
        return Err(words.misuse(format_args!("a stopwatch cannot be called '{name}'")));
    }
    let from = mark(context, words)?;
    let to = if words.peek().is_some() { mark(context, words)? } else { from.clone() };
    words.end()?;
    let route = [&from, &to].map(|mark| context.symbols().place(mark.address.unwrap_or(0))).join(" to ");
    let stopwatch = Stopwatch::new(name.to_owned(), [from, to], context.machine());
    let stopwatches = &mut context.debugger.instruments.stopwatches;
    match stopwatches.iter().position(|old| old.name == name) {
        Some(index) => stopwatches[index] = stopwatch,
        None if stopwatches.len() == MOST_STOPWATCHES => {
            refuse!("there are {MOST_STOPWATCHES} stopwatches: delete one first")
        }
        None => stopwatches.push(stopwatch),
    }
    context.print(format!("Stopwatch {name} set: from {route}"));
    Ok(())
}

fn show(context: &mut Context, only: Option<usize>) {
    let all = context.debugger.instruments.stopwatches();
    let shown = only.map_or(all, |index| &all[index..=index]);
    if shown.is_empty() {
        return context.print("There are no stopwatches: 'stopwatch NAME FROM [TO]' makes one");
    }
    let mut rows = vec![Stopwatch::HEADINGS.map(str::to_owned).to_vec()];
    rows.extend(shown.iter().map(|stopwatch| stopwatch.row(context.machine())));
    let remarks: Vec<String> = shown.iter().filter_map(Stopwatch::remark).collect();
    context.print_columns(&rows, |column| column > 0);
    remarks.into_iter().for_each(|remark| context.print(remark));
}

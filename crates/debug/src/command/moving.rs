//! Commands that move the machine through time.

use syracuse_basic::inspect::{Inspector, last_statement_of};
use syracuse_machine::{Limit, Machine, Time};
use syracuse_media::text::printable;

use super::context::Context;
use super::entry::{Command, commands};
use crate::basic::{self, LineStepper, LineStride};
use crate::breakpoints::{Trigger, WatchedVariable};
use crate::debugger::{Goal, Stepper, Stride, Task};
use crate::error::{Result, refuse};
use crate::inspect::word_at;
use crate::syntax::Words;

pub(super) const COMMANDS: &[Command] = commands! {
    "run DURATION", "Run for 2s, 20ms, 50f (frames) or 1000i (instructions)", run;
    "until ADDR [COUNT] | exit [within DURATION]", "Run until an instruction, or the program's end, past any breakpoints", until;
    "continue [to ADDR] [within DURATION]", "Run until a breakpoint, or an address", proceed;
    "pause", "Stop running", pause;
    "step [N | line | frame | raster]", "Execute instructions, a source line, a frame or a raster line", step;
    "next [line]", "Step over a call, or a source line with its calls", next;
    "finish", "Run until the routine returns", finish;
    "back [N | DURATION | line [over]]", "Go backwards", back;
    "reverse", "Go back to the last breakpoint or watchpoint", reverse;
    "who ADDR [go]", "Say what last wrote a word; with 'go', go back to it", who;
    "history [DURATION | off]", "Show or set how much of the past is kept", history;
    "replay", "Run to the end of the recording that is playing", replay;
};

/// How long a command waits for the program, unless it is told.
const PATIENCE: (Span, &str) = (Span::Time(Time::from_secs(60)), "60s");
/// Longer than any frame that VIDC can be programmed to make.
const LONGEST_FRAME: Time = Time::from_secs(1);

#[derive(Clone, Copy)]
enum Span {
    Time(Time),
    Frames(u64),
    Instructions(u64),
}

impl Span {
    fn parse(context: &Context, word: &str) -> Result<Self> {
        const SECOND: u64 = Time::TICKS_PER_SECOND;
        let has_unit = |unit: &&str| word.len() > unit.len() && word.to_ascii_lowercase().ends_with(*unit);
        let Some(unit) = ["ms", "us", "s", "f", "i"].into_iter().find(has_unit) else {
            refuse!("'{word}' is not a duration: write 2s, 20ms, 50f (frames) or 1000i (instructions)");
        };
        let amount = &word[..word.len() - unit.len()];
        let scaled = |scale: u64| match decimal(amount, scale) {
            Some(scaled) => Ok(scaled),
            None if amount.starts_with('-') => refuse!("a duration cannot be negative: 'back' goes backwards"),
            None => context.evaluate(amount).map(|count| u64::from(count).saturating_mul(scale)),
        };
        Ok(match unit {
            "f" => Self::Frames(scaled(1)?),
            "i" => Self::Instructions(scaled(1)?),
            "s" => Self::Time(Time(scaled(SECOND)?)),
            "ms" => Self::Time(Time(scaled(SECOND / 1000)?)),
            _ => Self::Time(Time(scaled(SECOND / 1_000_000)?)),
        })
    }

    fn end(self, machine: &Machine) -> Limit {
        match self {
            Self::Time(span) => Limit::time(machine.now() + span),
            Self::Instructions(count) => Limit::instructions(machine.instructions().saturating_add(count)),
            Self::Frames(count) => Limit {
                time: machine.now() + LONGEST_FRAME * count,
                ..Limit::frames(machine.frames().saturating_add(count))
            },
        }
    }
}

/// A decimal number, perhaps with a fraction, times `scale`. Exact, so that every host stops at the same tick.
fn decimal(text: &str, scale: u64) -> Option<u64> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let digits: u64 = format!("{whole}{fraction}").parse().ok()?;
    let scaled = u128::from(digits) * u128::from(scale) / 10u128.checked_pow(fraction.len() as u32)?;
    Some(scaled.try_into().unwrap_or(u64::MAX))
}

/// The `within DURATION` that may end a line.
fn within<'a>(context: &Context, words: &mut Words<'a>) -> Result<Option<(Span, &'a str)>> {
    let word = if words.keyword("within") { Some(words.word("the duration")?) } else { None };
    words.end()?;
    word.map(|word| Ok((Span::parse(context, word)?, word))).transpose()
}

fn await_goal(context: &Context, goal: Goal, (span, text): (Span, &str), failure: &str) -> Task {
    Task { failure: Some(format!("{failure} within {text}")), ..Task::new(goal, span.end(context.machine())) }
}

fn run(context: &mut Context, words: &mut Words) -> Result<()> {
    let span = Span::parse(context, words.word("the duration")?)?;
    words.end()?;
    context.debugger.task = Some(Task::new(Goal::Limit, span.end(context.machine())));
    Ok(())
}

/// Whether the next word is `keyword`, and is not the program's own label in another letter case.
fn is_keyword(context: &Context, words: &Words, keyword: &str) -> bool {
    words.peek() == Some(keyword) || words.is_next(keyword) && context.symbols().value(keyword).is_none()
}

/// An address, a source line or a routine of BASIC's, and what to call it.
fn destination(context: &Context, words: &mut Words) -> Result<(Trigger, String)> {
    let line = words.remaining();
    let read = context.debugger.reader(context.machine()).place(words)?;
    let word = line[..line.len() - words.remaining().len()].trim_end();
    if !read.options.conditions.is_empty() {
        refuse!("{word} has a condition: write 'break {word}', then 'continue'");
    }
    let name =
        if let Trigger::Address(address) = read.trigger { context.symbols().place(address) } else { word.to_owned() };
    Ok((read.trigger, name))
}

fn until_exit(context: &mut Context, words: &mut Words) -> Result<()> {
    let patience = within(context, words)?.unwrap_or(PATIENCE);
    if context.timeline.return_code().is_none() {
        let task = await_goal(context, Goal::Exit, patience, "the program did not end");
        context.debugger.task = Some(Task { heeds_breakpoints: false, ..task });
    }
    Ok(())
}

fn until(context: &mut Context, words: &mut Words) -> Result<()> {
    let after = words.after_next();
    let has_count = after.peek().is_some() && !after.is_next("within");
    if is_keyword(context, words, "exit") && !has_count {
        words.optional();
        return until_exit(context, words);
    }
    let (place, name) = destination(context, words)?;
    let count = context.optional_value(words, &["within"])?.unwrap_or(1);
    let patience = within(context, words)?.unwrap_or(PATIENCE);
    let failure = match count {
        0 => return Err(words.misuse("the count starts from 1")),
        1 => format!("{name} was not reached"),
        _ => format!("{name} was not reached {count} times"),
    };
    let task = await_goal(context, Goal::Arrival { place, count }, patience, &failure);
    context.debugger.task = Some(Task { heeds_breakpoints: false, ..task });
    Ok(())
}

fn proceed(context: &mut Context, words: &mut Words) -> Result<()> {
    let goal = match words.keyword("to") {
        true => Goal::Arrival { place: destination(context, words)?.0, count: 1 },
        false => Goal::Limit,
    };
    context.debugger.task = Some(match within(context, words)? {
        Some(patience) => await_goal(context, goal, patience, "nothing stopped the machine"),
        None => Task::new(goal, Limit::NONE),
    });
    Ok(())
}

fn pause(context: &mut Context, words: &mut Words) -> Result<()> {
    words.end().map(|()| context.debugger.pause())
}

fn stride(context: &mut Context, words: &mut Words, goal: Goal, failure: &str) -> Result<()> {
    let patience = within(context, words)?.unwrap_or(PATIENCE);
    context.debugger.task = Some(await_goal(context, goal, patience, failure));
    Ok(())
}

fn through_code(context: &Context, stride: Stride) -> Goal {
    Goal::Step(Stepper::starting(stride, context.machine(), context.symbols()))
}

fn through_basic(context: &Context, stride: LineStride) -> Goal {
    Goal::StepBasic(LineStepper::starting(stride, context.machine()))
}

/// Whether the lines to step by are BASIC's. They are too before it has started, and in machine code with no source.
fn has_basic_lines(context: &Context) -> Result<bool> {
    let (machine, symbols) = (context.machine(), context.symbols());
    let is_expected =
        machine.has_firmware() && (context.debugger.listing.is_some() || Inspector::of(machine).is_some());
    if basic::is_in_control(machine) || is_expected && symbols.place_containing(machine.cpu().pc()).is_none() {
        return Ok(true);
    } else if symbols.files().is_empty() {
        refuse!("there is no source to step through: load a listing with 'symbols FILE'");
    }
    Ok(false)
}

fn step_line(context: &mut Context, words: &mut Words, over_calls: bool) -> Result<()> {
    let goal = match (has_basic_lines(context)?, over_calls) {
        (true, true) => through_basic(context, LineStride::Over),
        (true, false) => through_basic(context, LineStride::Into),
        (false, true) => through_code(context, Stride::LineOver),
        (false, false) => through_code(context, Stride::LineInto),
    };
    stride(context, words, goal, "no other source line was reached")
}

fn step(context: &mut Context, words: &mut Words) -> Result<()> {
    let machine = context.machine();
    let (goal, span) = if words.keyword("line") {
        return step_line(context, words, false);
    } else if words.keyword("frame") {
        (Goal::Limit, Span::Frames(1))
    } else if words.keyword("raster") {
        (Goal::NextRasterLine(machine.beam().1), Span::Time(LONGEST_FRAME))
    } else {
        (Goal::Limit, Span::Instructions(context.optional_value(words, &[])?.unwrap_or(1).into()))
    };
    words.end()?;
    let heeds_breakpoints = !matches!(span, Span::Instructions(_));
    context.debugger.task = Some(Task { heeds_breakpoints, ..Task::new(goal, span.end(machine)) });
    Ok(())
}

fn next(context: &mut Context, words: &mut Words) -> Result<()> {
    if words.keyword("line") || basic::is_in_control(context.machine()) {
        return step_line(context, words, true);
    }
    stride(context, words, through_code(context, Stride::Over), "the call did not return")
}

fn finish(context: &mut Context, words: &mut Words) -> Result<()> {
    let goal = match Inspector::of(context.machine()).filter(Inspector::is_in_control) {
        Some(basic) if basic.calls().len() == 1 => {
            refuse!("the main program has nothing to return to: 'continue' runs on")
        }
        Some(_) => through_basic(context, LineStride::Out),
        None => through_code(context, Stride::Out),
    };
    stride(context, words, goal, "the routine did not return")
}

fn back_line(context: &mut Context, words: &mut Words) -> Result<()> {
    let over_calls = words.keyword("over");
    words.end()?;
    let is_basic = has_basic_lines(context)?;
    if !context.debugger.go_back_a_line(context.timeline, is_basic, over_calls) {
        refuse!("no earlier line was reached in the last {:.3} s", context.timeline.history().0.as_secs_f64());
    }
    Ok(())
}

fn back(context: &mut Context, words: &mut Words) -> Result<()> {
    if is_keyword(context, words, "line") {
        words.optional();
        return back_line(context, words);
    }
    let span = match words.optional() {
        None => Span::Instructions(1),
        Some(word) => match context.evaluate(word) {
            Ok(count) => Span::Instructions(count.into()),
            Err(error) => Span::parse(context, word).map_err(|_| error)?,
        },
    };
    words.end()?;
    let machine = context.machine();
    let earlier = |span: Time| machine.now().0.checked_sub(span.0).map(Time).map(Limit::time);
    let target = match span {
        Span::Instructions(count) => machine.instructions().checked_sub(count).map(Limit::instructions),
        Span::Time(span) => earlier(span),
        Span::Frames(count) => earlier(machine.frame().period * count),
    };
    match target {
        Some(target) => context.debugger.go_back(context.timeline, target),
        None => refuse!("cannot go back that far: the machine had not been switched on"),
    }
}

fn reverse(context: &mut Context, words: &mut Words) -> Result<()> {
    words.end()?;
    match context.debugger.reverse_continue(context.timeline) {
        Some(hit) => {
            context.debugger.announce(hit);
            context.debugger.narrate(context.timeline.machine());
        }
        None => context
            .print(format!("No breakpoint was hit in the last {:.3} s", context.timeline.history().0.as_secs_f64())),
    }
    Ok(())
}

fn who(context: &mut Context, words: &mut Words) -> Result<()> {
    let text = words.word("the address")?;
    let should_go = words.keyword("go");
    words.end()?;
    let variable = WatchedVariable::named(text, context.machine(), context.symbols())?;
    let (address, length) = match &variable {
        Some(variable) => (variable.address, variable.size),
        None => (context.evaluate(text)? & !3, 4),
    };
    let is_word = variable.as_ref().is_none_or(WatchedVariable::is_a_word_of_c);
    let value = is_word.then(|| word_at(context.machine(), address)).transpose()?;
    let name = if variable.is_some() { printable(text) } else { context.symbols().place(address) };
    let Some(store) = context.timeline.last_store(address, length) else {
        let span = context.timeline.history().0.as_secs_f64();
        context.print(format!("No instruction wrote {name} in the last {span:.3} s"));
        return Ok(());
    };
    let here = context.timeline.position();
    let seconds = (here.time - store.position.time).as_secs_f64();
    let line_of = |pause| basic::describe_line(&Inspector::of(context.machine())?, last_statement_of(&pause));
    let (writer, age) = match store.pause.and_then(line_of) {
        Some(line) => (line, format!("{seconds:.6} s")),
        None => {
            let instructions = here.instructions - store.position.instructions + 1;
            (context.symbols().place(store.pc), format!("{instructions} instructions ({seconds:.6} s)"))
        }
    };
    let change = value.map(|_| format!("&{:08X} to &{:08X}, ", store.old, store.new)).unwrap_or_default();
    context.print(format!("{name} was written at {writer}, {change}{age} ago"));
    if let Some(value) = value.filter(|value| *value != store.new) {
        context.print(format!("It has since become &{value:08X}: by a poke, or through another address"));
    }
    if should_go { context.debugger.go_back(context.timeline, store.position.one_step_back()) } else { Ok(()) }
}

fn history(context: &mut Context, words: &mut Words) -> Result<()> {
    let span = match words.optional() {
        None => {
            let (span, bytes) = context.timeline.history();
            context.print(format!("{:.3} s of history in {:.1} MB", span.as_secs_f64(), bytes as f64 / 1e6));
            return Ok(());
        }
        Some(word) if word.eq_ignore_ascii_case("off") => Time::ZERO,
        Some(word) => match Span::parse(context, word)? {
            Span::Time(span) => span,
            _ => return Err(words.misuse("the history is measured in seconds")),
        },
    };
    words.end()?;
    context.timeline.set_history_span(span);
    Ok(())
}

fn replay(context: &mut Context, words: &mut Words) -> Result<()> {
    words.end()?;
    if !context.timeline.is_replaying() {
        refuse!("no recording is playing: open one, or use 'load-state FILE', first");
    }
    context.debugger.task = Some(Task::new(Goal::EndOfRecording, Limit::NONE));
    Ok(())
}

//! The one script runner, which the headless run and the window share.

mod parsing;

use std::collections::VecDeque;
use std::sync::Arc;

use syracuse_machine::Time;

use self::parsing::{Item, OpenBlocks, Repeat, fill_in, refusal};
use crate::report::Error;
use crate::session::{Flow, Session};

#[derive(Clone, Debug)]
pub struct ScriptLine {
    /// Where it came from, for messages: a file and a line's number, say.
    pub origin: String,
    pub text: String,
}

/// A line that could not be done.
#[derive(Debug, thiserror::Error)]
#[error("{origin}: {error}")]
pub struct ScriptError {
    pub origin: String,
    pub error: Error,
}

/// What [`Script::advance`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptStep {
    /// It took a step, such as giving the session a line, which may have printed something.
    Started,
    /// Nothing, since a command needs the machine to be run further.
    Waiting,
    /// Nothing, since every line so far has been done, or is in a block that has yet to end.
    Finished,
    /// It gave the session a line that asks for the end.
    Quit,
}

/// A repeat that is being done.
#[derive(Debug)]
struct Pass {
    repeat: Arc<Repeat>,
    counter: u32,
    /// Counting this one.
    passes_left: u32,
    /// The place in the body.
    next: usize,
}

/// Commands, each of which starts when the one before has finished. Its owner sets the pace of the machine.
///
/// The default has no lines yet, and is for those that come one at a time.
#[derive(Debug, Default)]
pub struct Script {
    lines: VecDeque<ScriptLine>,
    /// No more lines will come.
    is_closed: bool,
    blocks: OpenBlocks,
    /// Outermost first.
    passes: Vec<Pass>,
    /// Of the line that was started last.
    origin: String,
}

impl Script {
    /// A whole script.
    pub fn new(lines: Vec<ScriptLine>) -> Self {
        Self { lines: lines.into(), is_closed: true, ..Self::default() }
    }

    pub fn push(&mut self, line: ScriptLine) {
        self.lines.push_back(line);
    }

    /// Says that no more lines will come, so that a `repeat` with no `end` is an error.
    pub fn close(&mut self) {
        self.is_closed = true;
    }

    /// Whether the lines that it has taken leave a `repeat` waiting for its `end`.
    pub fn is_in_block(&self) -> bool {
        self.blocks.origin().is_some()
    }

    pub fn is_repeating(&self) -> bool {
        !self.passes.is_empty()
    }

    /// Forgets all that is still to be done.
    pub fn abandon(&mut self) {
        self.lines.clear();
        self.blocks = OpenBlocks::default();
        self.passes.clear();
    }

    /// Starts the next line, if the last has finished. Each call does little, however long a repeat is.
    ///
    /// A failure ends the repeats that it is in.
    pub fn advance(&mut self, session: &mut Session) -> Result<ScriptStep, ScriptError> {
        if session.debugger().is_busy() {
            return Ok(ScriptStep::Waiting);
        }
        self.take_step(session).map_err(|error| self.fail(error))
    }

    /// As [`advance`](Self::advance), but a command that is waiting for the machine gets up to `slice` of its time.
    pub fn advance_or_run(&mut self, session: &mut Session, slice: Time) -> Result<ScriptStep, ScriptError> {
        let step = self.advance(session)?;
        if step == ScriptStep::Waiting {
            session.run(session.machine().now() + slice).map_err(|error| self.fail(error))?;
        }
        Ok(step)
    }

    fn take_step(&mut self, session: &mut Session) -> Result<ScriptStep, Error> {
        let item = if self.is_repeating() {
            self.next_in_repeat()
        } else if let Some(line) = self.lines.pop_front() {
            self.origin.clone_from(&line.origin);
            self.blocks.take(line)?
        } else if let Some(origin) = self.blocks.origin().filter(|_| self.is_closed) {
            self.origin = origin.to_owned();
            self.abandon();
            return Err(refusal("this 'repeat' has no 'end': add one, or put its commands on its line").into());
        } else {
            return Ok(ScriptStep::Finished);
        };
        let Some(item) = item else { return Ok(ScriptStep::Started) };

        let counters = self.counters();
        session.debugger_mut().instruments_mut().set_counters(counters.clone());
        let flow = self.perform(item, &counters, session);
        session.debugger_mut().instruments_mut().set_counters(Vec::new());
        Ok(if flow? == Flow::Quit { ScriptStep::Quit } else { ScriptStep::Started })
    }

    /// There is none at the end of a pass.
    fn next_in_repeat(&mut self) -> Option<Item> {
        let pass = self.passes.last_mut()?;
        if let Some(item) = pass.repeat.body.get(pass.next) {
            pass.next += 1;
            return Some(item.clone());
        }
        pass.next = 0;
        pass.counter = pass.counter.wrapping_add(1);
        pass.passes_left -= 1;
        self.passes.pop_if(|pass| pass.passes_left == 0);
        None
    }

    fn perform(&mut self, item: Item, counters: &[(String, u32)], session: &mut Session) -> Result<Flow, Error> {
        let repeat = match item {
            Item::Command(line) => {
                self.origin = line.origin;
                return session.command(&fill_in(&line.text, counters));
            }
            Item::Repeat(repeat) => repeat,
        };
        self.origin.clone_from(&repeat.origin);
        // As before any command, a known program is given its symbols.
        let (debugger, timeline) = session.debugger_and_timeline();
        debugger.recognise_program(timeline.machine());
        let count = session.evaluate(&fill_in(&repeat.count, counters))?;
        let first = session.evaluate(&fill_in(&repeat.first, counters))?;
        let is_plain_number =
            repeat.count.trim_start_matches('&').trim_start_matches("0x").bytes().all(|byte| byte.is_ascii_hexdigit());
        if count.cast_signed() < 0 && !is_plain_number {
            return Err(
                refusal(&format!("the count, {}, is {}: give 0 or more", repeat.count, count.cast_signed())).into()
            );
        }
        if count > 0 {
            self.passes.push(Pass { repeat, counter: first, passes_left: count, next: 0 });
        }
        Ok(Flow::Continue)
    }

    fn counters(&self) -> Vec<(String, u32)> {
        self.passes.iter().map(|pass| (pass.repeat.counter.clone(), pass.counter)).collect()
    }

    /// Says where the error came from, with the counters as they were.
    fn fail(&mut self, error: Error) -> ScriptError {
        let counters: Vec<String> = self.counters().iter().map(|(name, value)| format!("{name} = {value}")).collect();
        self.passes.clear();
        let origin = match counters.is_empty() {
            true => self.origin.clone(),
            false => format!("{} ({})", self.origin, counters.join(", ")),
        };
        ScriptError { origin, error }
    }
}

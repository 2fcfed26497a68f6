//! The one script runner, which the headless run and the window share.

use std::collections::VecDeque;

use syracuse_machine::Time;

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
    /// It gave the session a line, which may have printed something.
    Started,
    /// Nothing, since a command needs the machine to be run further.
    Waiting,
    /// Nothing, since every line has been done.
    Finished,
    /// It gave the session a line that asks for the end.
    Quit,
}

/// Commands, each of which starts when the one before has finished. Its owner sets the pace of the machine.
#[derive(Debug, Default)]
pub struct Script {
    lines: VecDeque<ScriptLine>,
    /// Of the line that was started last.
    origin: String,
}

impl Script {
    pub fn new(lines: Vec<ScriptLine>) -> Self {
        Self { lines: lines.into(), origin: String::new() }
    }

    /// Starts the next line, if the last has finished.
    pub fn advance(&mut self, session: &mut Session) -> Result<ScriptStep, ScriptError> {
        if session.debugger().is_busy() {
            return Ok(ScriptStep::Waiting);
        }
        let Some(line) = self.lines.pop_front() else { return Ok(ScriptStep::Finished) };
        self.origin = line.origin;
        match session.command(&line.text).map_err(|error| self.blame(error))? {
            Flow::Continue => Ok(ScriptStep::Started),
            Flow::Quit => Ok(ScriptStep::Quit),
        }
    }

    /// As [`advance`](Self::advance), but a command that is waiting for the machine gets up to `slice` of its time.
    pub fn advance_or_run(&mut self, session: &mut Session, slice: Time) -> Result<ScriptStep, ScriptError> {
        let step = self.advance(session)?;
        if step == ScriptStep::Waiting {
            session.run(session.machine().now() + slice).map_err(|error| self.blame(error))?;
        }
        Ok(step)
    }

    fn blame(&self, error: Error) -> ScriptError {
        ScriptError { origin: self.origin.clone(), error }
    }
}

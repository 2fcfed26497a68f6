//! Scripts in the window: the command line's, and blocks that are typed in the debugger's console.

use std::io::Write;
use std::time::{Duration, Instant};

use syracuse_debug::adapter::EditorStatus;
use syracuse_session::{Error, Script, ScriptLine, ScriptStep, Session};

use super::reporter::Reporter;
use crate::terminal::say;
use crate::window::emulator::messages::EmulatorReport;

/// Commands that need no running are started for this long at a time, so that a long `repeat` never holds the window up.
const LONGEST_BURST: Duration = Duration::from_millis(5);

pub struct ScriptRunner {
    /// What is left of it.
    script: Option<Script>,
    /// It is the command line's. While that lasts, output and errors go to the terminal, as in a headless run.
    is_from_terminal: bool,
    /// It should be followed again without delay.
    is_eager: bool,
}

impl ScriptRunner {
    pub fn new(lines: Vec<ScriptLine>) -> Self {
        Self { script: Some(Script::new(lines)), is_from_terminal: true, is_eager: false }
    }

    pub fn is_running(&self) -> bool {
        self.script.is_some()
    }

    /// Whether [`follow`](Self::follow) should be called again without delay.
    pub fn has_more_to_start(&self) -> bool {
        self.is_running() && self.is_eager
    }

    /// It takes the place of any script that is running.
    pub fn start_typed(&mut self, script: Script) {
        self.script = Some(script);
        self.is_from_terminal = false;
    }

    pub fn stop_typed(&mut self, session: &mut Session) {
        // Another of its commands may have started since the user paused the last.
        if !self.is_from_terminal && self.script.take().is_some() {
            session.debugger_mut().pause();
        }
    }

    /// Starts each of the script's commands when the one before has finished. After the command line's, the machine runs.
    pub fn follow(&mut self, session: &mut Session, reporter: &Reporter) {
        let started = Instant::now();
        while let Some(script) = &mut self.script {
            self.is_eager = started.elapsed() > LONGEST_BURST;
            if self.is_eager {
                break;
            }
            match script.advance(session) {
                Ok(ScriptStep::Waiting) => {
                    // The next can start as soon as the machine stops.
                    self.is_eager = !self.is_from_terminal;
                    break;
                }
                Ok(ScriptStep::Started) => self.pass_on_output(session, reporter),
                Ok(ScriptStep::Finished) => {
                    self.script = None;
                    // GDB or an editor finds the machine where the script left it.
                    let is_awaited =
                        session.gdb_status().is_some() || session.editor_status() == Some(EditorStatus::Attached);
                    if self.is_from_terminal && !is_awaited {
                        session.debugger_mut().resume();
                    }
                }
                Ok(ScriptStep::Quit) => {
                    self.script = None;
                    self.pass_on_output(session, reporter);
                    reporter.send(EmulatorReport::Quit(0));
                }
                Err(failure) => self.fail(session, &failure.error, &format!("{}: ", failure.origin), reporter),
            }
        }
    }

    /// An error ends a script, and with the command line's the app too. At other times it is a warning.
    pub fn fail(&mut self, session: &mut Session, error: &Error, origin: &str, reporter: &Reporter) {
        let text = format!("{origin}{error}");
        if self.script.take().is_some() && self.is_from_terminal {
            say(text);
            reporter.send(EmulatorReport::Quit(error.exit_status()));
        } else {
            session.debugger_mut().print(text.clone());
            reporter.warn(text);
        }
    }

    pub fn pass_on_output(&self, session: &mut Session, reporter: &Reporter) {
        let lines = session.debugger_mut().take_output();
        if self.is_running() && self.is_from_terminal {
            lines.iter().for_each(|line| _ = writeln!(std::io::stdout(), "{line}"));
        }
        if !lines.is_empty() {
            reporter.send(EmulatorReport::Output(lines));
        }
    }
}

//! The command line's script, run in the window.

use std::io::Write;

use syracuse_session::{Error, Script, ScriptLine, ScriptStep, Session};

use super::reporter::Reporter;
use crate::terminal::say;
use crate::window::emulator::messages::EmulatorReport;

/// What is left of the script. While there is one, output and errors go to the terminal, as in a headless run.
pub struct StartupScript(Option<Script>);

impl StartupScript {
    pub fn new(lines: Vec<ScriptLine>) -> Self {
        Self(Some(Script::new(lines)))
    }

    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// Starts each of the script's commands when the one before has finished, and then lets the machine run.
    pub fn follow(&mut self, session: &mut Session, reporter: &Reporter) {
        while let Some(script) = &mut self.0 {
            match script.advance(session) {
                Ok(ScriptStep::Waiting) => return,
                Ok(ScriptStep::Started) => self.pass_on_output(session, reporter),
                Ok(ScriptStep::Finished) => {
                    self.0 = None;
                    // GDB, if it is wanted, finds the machine where the script left it.
                    if session.gdb_status().is_none() {
                        session.debugger_mut().resume();
                    }
                }
                Ok(ScriptStep::Quit) => {
                    self.0 = None;
                    self.pass_on_output(session, reporter);
                    reporter.send(EmulatorReport::Quit(0));
                }
                Err(failure) => self.fail(session, &failure.error, &format!("{}: ", failure.origin), reporter),
            }
        }
    }

    /// An error ends a script, and the app with it. At other times it is a warning.
    pub fn fail(&mut self, session: &mut Session, error: &Error, origin: &str, reporter: &Reporter) {
        let text = format!("{origin}{error}");
        if self.0.take().is_some() {
            say(text);
            reporter.send(EmulatorReport::Quit(error.exit_status()));
        } else {
            session.debugger_mut().print(text.clone());
            reporter.warn(text);
        }
    }

    pub fn pass_on_output(&self, session: &mut Session, reporter: &Reporter) {
        let lines = session.debugger_mut().take_output();
        if self.0.is_some() {
            lines.iter().for_each(|line| _ = writeln!(std::io::stdout(), "{line}"));
        }
        if !lines.is_empty() {
            reporter.send(EmulatorReport::Output(lines));
        }
    }
}

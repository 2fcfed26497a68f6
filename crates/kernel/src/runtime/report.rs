//! Tells the user when a program needs what this system lacks, or has crashed.

use serde::{Deserialize, Serialize};
use syracuse_machine::{Notice, Time};
use syracuse_riscos::error::NO_SUCH_SWI;
use syracuse_riscos::swi;

use super::frame::Exit;
use super::os::Os;
use crate::Error;

/// A program that gives up this soon after a trouble is taken to have given up because of it.
const AFTERMATH: Time = Time::from_secs(2);

/// What becomes of a program that cannot have some part of RISC OS.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// It may well cope with an error.
    Optional,
    /// It cannot go on, so the user is told at once.
    Vital,
}

/// The part of RISC OS behind a SWI chunk that is not answered, or not all of it.
pub struct MissingChunk {
    pub chunk: u32,
    pub part: &'static str,
    pub need: Need,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Report {
    /// The latest trouble that the program was given a chance to cope with.
    trouble: Option<(Trouble, Time)>,
    /// The user has been told of the error that is on its way to the handler.
    told: bool,
    /// Until the first prompt, whatever runs was started for the user and not by them.
    has_prompted: bool,
}

#[derive(Clone, Serialize, Deserialize)]
enum Trouble {
    /// What was not provided.
    Lack(String),
    Crash(String),
}

impl Os<'_> {
    /// Stops the machine, naming what the program needs.
    pub fn report_lack(&mut self, what: &str) {
        self.tell(Trouble::Lack(what.into()));
    }

    pub fn report_crash(&mut self, description: String) {
        self.tell(Trouble::Crash(description));
    }

    /// A crash that the program's own error handler is about to see.
    pub fn note_crash(&mut self, description: String) {
        self.core.report.trouble = Some((Trouble::Crash(description), self.machine.now()));
    }

    pub fn missing_swi(&mut self, number: u32, name: Option<String>) {
        let missing = self.registry.provided::<MissingChunk>().find(|missing| missing.chunk == swi::chunk_of(number));
        let swi = match name {
            Some(name) => format!("SWI {name} (&{number:X})"),
            None => format!("SWI &{number:X}"),
        };
        let what = missing.map_or(swi.clone(), |missing| format!("{}, for {swi}", missing.part));
        let is_unhandled = self.frame.exit == (Exit::Swi { x: false }) && !self.has_error_handler();
        if is_unhandled || missing.is_some_and(|missing| missing.need == Need::Vital) {
            self.report_lack(&what);
        } else {
            self.core.report.trouble = Some((Trouble::Lack(what), self.machine.now()));
        }
    }

    /// An error is being returned to a caller that asked to see errors.
    pub fn note_error(&mut self, error: &Error) {
        if let Some(what) = error.lack() {
            self.core.report.trouble = Some((Trouble::Lack(what.into()), self.machine.now()));
        }
    }

    /// An error is on its way to the error handler.
    pub fn report_error(&mut self, error: &Error) {
        if let Some(what) = error.lack().filter(|_| !self.core.report.told) {
            self.report_lack(what);
        }
    }

    /// A program has ended, by an error if there is one.
    pub fn report_end(&mut self, error: Option<&Error>) {
        let is_shared = self.core.is_shared;
        let unattended = !self.core.report.has_prompted && !is_shared;
        let now = self.machine.now();
        let trouble = self.core.report.trouble.take().filter(|&(_, when)| now - when < AFTERMATH);
        let error = error.filter(|&error| error.number != Error::escape().number);
        if !self.core.report.told {
            match (trouble, error) {
                (Some((crash @ Trouble::Crash(_), _)), _) if !is_shared => self.tell(crash),
                (Some((lack, _)), Some(error)) if error.number == NO_SUCH_SWI => self.tell(lack),
                (Some((Trouble::Lack(what), _)), Some(error)) if unattended => {
                    self.report_lack(&format!("{what} (it stopped with \"{}\")", error.message));
                }
                (_, Some(error)) if unattended => {
                    self.report_crash(format!("The program stopped with error &{:X}: {}", error.number, error.message));
                }
                _ => {}
            }
        }
        self.core.report.told = false;
    }

    pub(crate) fn has_prompted(&self) -> bool {
        self.core.report.has_prompted
    }

    pub(crate) fn note_prompt(&mut self) {
        self.core.report.has_prompted = true;
    }

    fn tell(&mut self, trouble: Trouble) {
        self.core.report.trouble = None;
        self.core.report.told = true;
        // Guest text must reach a terminal as text.
        let plain = |text: String| text.replace(|c: char| c.is_control() && c != '\n', "?");
        self.machine.notify(match trouble {
            Trouble::Lack(what) => Notice::Unsupported(plain(format!(
                "This program needs {what}, which the built-in operating system does not provide"
            ))),
            Trouble::Crash(description) => Notice::Crash(plain(description)),
        });
    }
}

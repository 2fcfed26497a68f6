//! The program's end: its return code, or the error that it did not handle.

use std::fmt::Write;

use serde::{Deserialize, Serialize};
use syracuse_machine::{Computer, Notice, Time, psr};
use syracuse_riscos::error;

use super::{Program, Stage, plain, text_at};

/// The return code of a program that has ended by an error.
pub const FAILED: i32 = 2;

/// "ABEX" in R1 says that OS_Exit has a return code in R2.
const HAS_RETURN_CODE: u32 = 0x5845_4241;
/// What `Sys$RCLimit` allows at first. OS_Exit makes an error of any other code.
const USUAL_RETURN_CODES: std::ops::RangeInclusive<i32> = 0..=256;
/// In an error's number: it is an exception, or as bad as one.
const SERIOUS: u32 = 1 << 31;
/// A program that gives up this soon after an abort is taken to have given up because of it.
const AFTERMATH: Time = Time::from_secs(2);
const APPLICATION_SPACE_END: u32 = 0x180_0000;

/// Where BBC BASIC keeps what REPORT prints.
const BASIC_REPORT: u32 = 0x8000;
/// Where it keeps ERR and ERL. Acorn's has them in this order, and the built-in one in the other.
const BASIC_ERROR_WORDS: [u32; 2] = [0x8680, 0x868C];

/// An error that has got past all of the program's handlers.
#[derive(Clone, Debug)]
pub struct Failure {
    pub number: u32,
    pub message: String,
}

impl Failure {
    /// Reads an error block.
    pub fn at(computer: &dyn Computer, block: u32) -> Self {
        Self { number: computer.peek(block & !3).unwrap_or(0), message: text_at(computer, block.wrapping_add(4)) }
    }

    pub fn is_serious(&self) -> bool {
        self.number & SERIOUS != 0
    }

    /// BASIC does not say on which line it was when it passes an error on, but its workspace still does.
    fn basic_line(&self, computer: &dyn Computer) -> Option<u32> {
        if text_at(computer, BASIC_REPORT) != self.message {
            return None;
        }
        let line = match BASIC_ERROR_WORDS.map(|address| computer.peek(address)) {
            [Some(number), line] | [line, Some(number)] if number == self.number => line,
            _ => None,
        };
        line.filter(|&line| line != 0)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Ending {
    /// The return code, if the program were to end now.
    code: i32,
    /// That came from setting `Sys$ReturnCode`, and not from an exit.
    code_was_set: bool,
    /// That came from an exit whose code RISC OS has dropped, so an exit handler will pass on a zero in its place.
    code_was_dropped: bool,
    /// What `Sys$ReturnCode` holds, unless the program has set it since.
    variable: i32,
    /// The latest abort, which the program's own handler was given.
    abort: Option<(String, Time)>,
    /// One of the tasks that it has started has ended by an error.
    has_failed: bool,
}

/// A return code that has been given to OS_Exit.
#[derive(Clone, Copy, Default)]
pub struct ReturnCode {
    meant: i32,
    /// What `Sys$ReturnCode` gets. RISC OS drops the code unless R0 could be an error block, but a test that has failed
    /// must not pass because of what it left there.
    stored: i32,
}

impl ReturnCode {
    /// From R0 to R2.
    pub fn given_in([block, mark, code]: [u32; 3]) -> Option<Self> {
        let meant = code.cast_signed();
        let stored = if block & !psr::PC == 0 { meant } else { 0 };
        (mark == HAS_RETURN_CODE).then_some(Self { meant, stored })
    }
}

/// An exception's message, over R0 to R15.
pub fn describe_abort(message: &str, registers: &[u32]) -> String {
    let mut text = message.to_owned();
    for (number, value) in registers.iter().enumerate() {
        write!(text, "{}R{number:<2} = &{value:08X}", if number % 4 == 0 { "\n" } else { "  " }).ok();
    }
    text
}

impl Program {
    /// What `Sys$ReturnCode` holds now. It is to be told before each exit, and before the end.
    pub fn hear_return_code_variable(&mut self, value: i32) {
        let ending = &mut self.ending;
        if std::mem::replace(&mut ending.variable, value) != value {
            ending.code = value;
            ending.code_was_set = true;
        }
    }

    /// OS_Exit has been called from `link`.
    ///
    /// RISC OS takes one with no code to mean zero. But BASIC and Obey files end with such a call whatever their
    /// programs have said, so it counts only if it is the program's own.
    pub fn hear_exit(&mut self, code: Option<ReturnCode>, link: u32) {
        let ending = &mut self.ending;
        let is_own = link & psr::PC < APPLICATION_SPACE_END;
        let ReturnCode { meant, stored } = code.unwrap_or_default();
        ending.variable = stored;
        if ending.code_was_dropped && meant == 0 {
            return;
        }
        if code.is_some() || is_own && !ending.code_was_set {
            ending.code_was_dropped = meant != stored;
            ending.code = meant;
            ending.code_was_set = false;
        }
    }

    /// An Obey file's return code is that of the last program that it runs.
    pub fn hear_new_application(&mut self) {
        self.ending.code = 0;
        self.ending.code_was_set = false;
        self.ending.code_was_dropped = false;
    }

    /// An exception or the like, which a handler may yet deal with.
    pub fn hear_abort(&mut self, computer: &dyn Computer, description: String) {
        let now = computer.now();
        // Handlers pass an error on by raising it again, and by then the registers are lost.
        let is_known = self.recent_abort(now).is_some_and(|known| known.lines().next() == description.lines().next());
        if self.is_running() && !is_known {
            self.ending.abort = Some((description, now));
        }
    }

    pub(super) fn hear_postmortem(&mut self, computer: &dyn Computer) {
        if self.recent_abort(computer.now()).is_none() {
            self.hear_abort(computer, "The program has aborted, and the C library has printed why".into());
        }
    }

    fn recent_abort(&self, now: Time) -> Option<&str> {
        self.ending.abort.as_ref().filter(|(_, when)| now - *when < AFTERMATH).map(|(text, _)| text.as_str())
    }

    /// The error that OS_Exit then raises is whatever R0 points at, which is seldom an error block.
    fn is_code_refused(&self) -> bool {
        !USUAL_RETURN_CODES.contains(&self.ending.code)
    }

    /// A failure's message, with what else is known of it.
    pub fn explain(&self, computer: &dyn Computer, failure: &Failure) -> String {
        let Ending { code, .. } = self.ending;
        match failure.basic_line(computer) {
            _ if self.is_code_refused() => format!("The program's return code, {code}, is beyond Sys$RCLimit"),
            Some(line) => format!("{} at line {line}", failure.message),
            None => failure.message.clone(),
        }
    }

    /// Tells of the first failure, unless it is only for the person at the machine. The program may have other tasks, so it
    /// has not yet ended.
    pub fn report_failure(&mut self, computer: &mut dyn Computer, failure: &Failure) {
        if !self.is_running() {
            return;
        }
        let is_escape = failure.number == error::ESCAPE && !self.wishes.is_console;
        let abort = self.recent_abort(computer.now()).filter(|_| failure.is_serious());
        let is_wanted = failure.is_serious() || self.wishes.stops_at_errors && !is_escape;
        if is_wanted && !self.ending.has_failed {
            let message = self.explain(computer, failure);
            let text = match abort.and_then(|abort| abort.split_once('\n')) {
                Some((_, registers)) => format!("{message}\n{registers}"),
                None if self.is_code_refused() => message,
                None => format!("The program stopped with error &{:X}: {message}", failure.number),
            };
            computer.notify(Notice::Crash(plain(&text)));
        }
        self.hear_failure();
    }

    /// The same, for one that has been told of in another way.
    pub fn hear_failure(&mut self) {
        self.ending.has_failed = true;
    }

    /// Nothing of the program is left.
    pub fn end(&mut self, computer: &mut dyn Computer) {
        if !self.is_running() {
            return;
        }
        self.stage = Stage::Ended;
        let Ending { code, mut has_failed, .. } = self.ending;
        // The C library deals with an abort by printing a postmortem and leaving with a return code.
        if let Some(abort) = self.recent_abort(computer.now()).filter(|_| code != 0 && !has_failed) {
            computer.notify(Notice::Crash(plain(abort)));
            has_failed = true;
        }
        computer.notify(Notice::Exit(if has_failed { FAILED } else { code }));
    }

    /// It waits for what cannot come, so at the console it is over.
    pub(super) fn give_up(&mut self, computer: &mut dyn Computer, reason: &str) {
        computer.notify(Notice::Crash(plain(reason)));
        self.hear_failure();
        self.end(computer);
    }
}

#[cfg(test)]
mod tests {
    use syracuse_machine::{Config, Machine, Model};

    use super::*;
    use crate::Wishes;

    fn notices_of_failure(number: u32, stops_at_errors: bool) -> Vec<Notice> {
        let mut machine = Machine::new(Config::new(Model::A3000), vec![0; 512 << 10].into(), [0; 240]).unwrap();
        let mut program = Program::new(Wishes { stops_at_errors, ..Wishes::default() });
        program.start();
        program.report_failure(&mut machine, &Failure { number, message: "Oops\x1B".into() });
        program.end(&mut machine);
        machine.take_notices()
    }

    #[test]
    fn someone_at_the_window_is_stopped_only_for_an_abort() {
        let crash = |number: &str| Notice::Crash(format!("The program stopped with error &{number}: Oops?"));
        assert_eq!(notices_of_failure(5, false), [Notice::Exit(FAILED)]);
        assert_eq!(notices_of_failure(5, true), [crash("5"), Notice::Exit(FAILED)]);
        assert_eq!(notices_of_failure(error::ESCAPE, true), [Notice::Exit(FAILED)]);
        assert_eq!(notices_of_failure(error::DATA_ABORT, false), [crash("80000002"), Notice::Exit(FAILED)]);
    }
}

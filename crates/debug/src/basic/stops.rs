//! Breakpoints in BASIC. They are kept by lines and names, so they can be set before the program is loaded.

use std::sync::Arc;

use syracuse_basic::inspect::{Inspector, ProgramLine, Text};
use syracuse_machine::{Machine, Stops};
use syracuse_media::text::printable;

use super::{describe_line, statement_stops};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum BasicStop {
    /// A line by its number, in whichever program is running or only in the one with these bytes.
    Line { number: u16, library: Option<String>, program: Option<Arc<[u8]>> },
    /// A line by how many come before it.
    Row { index: usize, library: Option<String> },
    /// The first statement of `PROCname` or `FNname`.
    Routine(String),
    /// An error that ends the program, or any error.
    Error { trapped_too: bool },
}

impl BasicStop {
    /// The address of the statement that it stops before, if that is in memory.
    pub(crate) fn address(&self, basic: &Inspector) -> Option<u32> {
        let in_library = |library: &Option<String>| basic.texts().into_iter().find(|text| text.library == *library);
        let from = |text: Text, is_first: &dyn Fn(&ProgramLine) -> bool| {
            basic.lines(&text).skip_while(|line| !is_first(line)).find_map(|line| basic.way_in(&line))
        };
        match self {
            Self::Line { program: Some(program), .. } if !basic.is_program(program) => None,
            Self::Line { number, library, .. } => from(in_library(library)?, &|line| line.number == *number),
            Self::Row { index, library } => from(in_library(library)?, &|line| line.index == *index),
            Self::Routine(name) => basic
                .texts()
                .into_iter()
                .find_map(|text| from(text, &|line| basic.defined(line).as_ref() == Some(name))),
            Self::Error { .. } => None,
        }
    }

    pub(crate) fn add_to(&self, stops: &mut Stops, machine: &Machine) {
        let statements = statement_stops(stops, machine);
        statements.errors |= matches!(self, Self::Error { .. });
        statements.addresses.extend(Inspector::of(machine).and_then(|basic| self.address(&basic)));
    }

    pub(crate) fn is_met(&self, machine: &Machine) -> bool {
        let Some(mut basic) = machine.pause().and_then(|_| Inspector::of(machine)) else { return false };
        match self {
            Self::Error { trapped_too } => basic.raised_error().is_some_and(|error| *trapped_too || !error.is_trapped),
            _ => basic.arrival().is_some_and(|arrival| self.address(&basic) == Some(arrival)),
        }
    }

    /// What follows `Breakpoint 1` when it has been met.
    pub(crate) fn describe(machine: &Machine) -> String {
        let Some(mut basic) = Inspector::of(machine) else { return String::new() };
        let line = describe_line(&basic, basic.present_statement()).unwrap_or_else(|| "a typed line".to_owned());
        match basic.raised_error() {
            Some(error) => format!(": {} (error {}) at {line}", printable(&error.message), error.number),
            None => format!(" at {line}"),
        }
    }
}

//! Breakpoints in BASIC. They are kept by lines and names, so they can be set before the program is loaded.

use std::cell::RefCell;
use std::sync::Arc;

use syracuse_basic::inspect::{Excerpt, Inspector, ProgramLine, Text};
use syracuse_machine::{Machine, Stops};
use syracuse_media::text::printable;

use super::{describe_line, statement_stops};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum BasicPlace {
    /// A line by its number, in whichever program is running or only in the one with these bytes.
    Line { number: u16, library: Option<String>, program: Option<Arc<[u8]>> },
    /// A line by how many come before it.
    Row { index: usize, library: Option<String> },
    /// The first statement of `PROCname` or `FNname`.
    Routine(String),
    /// An error that ends the program, or any error.
    Error { trapped_too: bool },
}

impl BasicPlace {
    /// The line that it names, and the address of the statement that it stops before, which may be further down.
    fn search(&self, basic: &Inspector) -> Option<(ProgramLine, u32)> {
        let way_in = |line: ProgramLine| match self {
            Self::Routine(_) => basic.way_in_from_above(&line),
            _ => basic.way_in(&line),
        };
        let from = |text: Text, is_first: &dyn Fn(&ProgramLine) -> bool| {
            let mut lines = basic.lines(&text).skip_while(|line| !is_first(line)).peekable();
            let first = *lines.peek()?;
            Some((first, lines.find_map(way_in)?))
        };
        let in_library = |library: &Option<String>| basic.texts().into_iter().find(|text| text.library == *library);
        match self {
            Self::Line { number, library, .. } => from(in_library(library)?, &|line| line.number == *number),
            Self::Row { index, library } => from(in_library(library)?, &|line| line.index == *index),
            Self::Routine(name) => basic
                .texts()
                .into_iter()
                .find_map(|text| from(text, &|line| basic.defined(line).as_ref() == Some(name))),
            Self::Error { .. } => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BasicStop {
    place: BasicPlace,
    /// What the last search found, so that a hit does not cost a walk through the whole program.
    found: RefCell<Option<(Excerpt, u32)>>,
}

impl BasicStop {
    pub(crate) fn new(place: BasicPlace) -> Self {
        Self { place, found: RefCell::default() }
    }

    /// The address of the statement that it stops before, if that is in memory.
    pub(crate) fn address(&self, basic: &Inspector) -> Option<u32> {
        let mut found = self.found.borrow_mut();
        if !found.as_ref().is_some_and(|(excerpt, _)| basic.still_has(excerpt)) {
            *found = self.place.search(basic).map(|(line, address)| (basic.excerpt(&line, address), address));
        }
        found.as_ref().map(|(_, address)| *address)
    }

    fn is_for(&self, basic: &Inspector) -> bool {
        !matches!(&self.place, BasicPlace::Line { program: Some(program), .. } if !basic.is_program(program))
    }

    /// Whether it names a line or a routine that the program in memory does not have.
    pub(crate) fn is_astray(&self, basic: &Inspector) -> bool {
        !matches!(self.place, BasicPlace::Error { .. }) && (self.address(basic).is_none() || !self.is_for(basic))
    }

    pub(crate) fn add_to(&self, stops: &mut Stops, machine: &Machine) {
        let statements = statement_stops(stops, machine);
        statements.errors |= matches!(self.place, BasicPlace::Error { .. });
        statements.addresses.extend(Inspector::of(machine).and_then(|basic| self.address(&basic)));
    }

    pub(crate) fn is_met(&self, machine: &Machine) -> bool {
        let Some(mut basic) = machine.pause().and_then(|_| Inspector::of(machine)) else { return false };
        match self.place {
            BasicPlace::Error { trapped_too } => {
                basic.raised_error().is_some_and(|error| trapped_too || !error.is_trapped)
            }
            _ => basic.arrival().is_some_and(|arrival| self.address(&basic) == Some(arrival)) && self.is_for(&basic),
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

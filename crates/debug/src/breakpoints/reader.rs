//! Reading a `break` or a `watch`, which is done again whenever the symbols change.

use std::path::PathBuf;

use syracuse_arm::Exception;
use syracuse_machine::Machine;

use super::watched::Home;
use super::{Breakpoint, BreakpointOptions, EXCEPTIONS, Trigger};
use crate::basic::{BasicPlace, BasicStop, Listing};
use crate::error::{Result, refuse};
use crate::inspect::{CHIPS, Expression, register_number};
use crate::instruments::Instruments;
use crate::records::ProgramInfo;
use crate::symbols::Symbols;
use crate::syntax::{Words, unquoted};

const OPTIONS: [&str; 3] = ["hit", "if", "log"];
const RASTER_LINES: u32 = 1024;

/// All that a breakpoint's command can mention.
pub(crate) struct Reader<'a> {
    pub machine: &'a Machine,
    pub program: &'a ProgramInfo,
    pub listing: Option<&'a Listing>,
    pub instruments: &'a Instruments,
}

/// What a command means now.
pub(crate) struct Reading {
    pub trigger: Trigger,
    pub options: BreakpointOptions,
    pub place: Option<(PathBuf, u32)>,
}

impl From<Trigger> for Reading {
    fn from(trigger: Trigger) -> Self {
        Self { trigger, options: BreakpointOptions::default(), place: None }
    }
}

impl From<BasicPlace> for Reading {
    fn from(place: BasicPlace) -> Self {
        Trigger::Basic(BasicStop::new(place)).into()
    }
}

fn is_option_next(words: &Words) -> bool {
    OPTIONS.iter().any(|option| words.is_next(option))
}

/// The next word, unless it starts the options.
pub(super) fn qualifier<'a>(words: &mut Words<'a>) -> Option<&'a str> {
    if is_option_next(words) { None } else { words.optional().map(unquoted) }
}

/// With no kind named, those that mean a fault.
fn exceptions(name: Option<&str>) -> Result<u8> {
    use Exception::{Address, DataAbort, PrefetchAbort, Undefined};
    let Some(name) = name else {
        return Ok([Undefined, PrefetchAbort, DataAbort, Address].iter().map(|kind| 1 << *kind as u8).sum());
    };
    match EXCEPTIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        Some((_, kind)) => Ok(1 << *kind as u8),
        None => refuse!("there is no exception '{name}': choose {}", EXCEPTIONS.map(|known| known.0).join(", ")),
    }
}

impl Reader<'_> {
    pub(crate) const BREAK: &'static str = "break ADDR | FILE:LINE | function NAME | \"STOP\" | line N [in LIBRARY] | PROCname \
        | error [all] | swi [NAME] | exception [KIND] | vidc|memc|cam|ioc|board [REGISTER] | raster LINE \
        [hit N] [if EXPR] [log TEXT]";
    pub(crate) const WATCH: &'static str =
        "watch ADDR [LENGTH] [read|write|access|change] [hit N] [if EXPR] [log TEXT]";

    pub(super) fn symbols(&self) -> &Symbols {
        self.program.symbols()
    }

    pub(super) fn parse(&self, text: &str) -> Result<Expression> {
        self.instruments.parse(text, self.symbols())
    }

    pub(super) fn value(&self, text: &str) -> Result<u32> {
        self.parse(text)?.evaluate(self.machine)
    }

    /// `command` starts with `break` or `watch`. If it has been read `before` and pinned, only the options are read.
    pub(crate) fn read(&self, command: &str, before: Option<&Breakpoint>) -> Result<Reading> {
        let (name, rest) = command.split_once(' ').unwrap_or((command, ""));
        let words = &mut Words::new(rest, if name == "watch" { Self::WATCH } else { Self::BREAK });
        let was_global = before.and_then(|it| it.options.variable.as_ref()).is_some_and(|it| it.home == Home::Global);
        let mut reading = match before.filter(|before| before.options.is_pinned) {
            Some(Breakpoint { trigger, options, .. }) => {
                while qualifier(words).is_some() {}
                let variable = options.variable.clone();
                let options = BreakpointOptions { is_pinned: true, variable, ..BreakpointOptions::default() };
                Reading { options, ..trigger.clone().into() }
            }
            None if name == "watch" => self.watch(words, was_global)?,
            None => self.trigger(words)?,
        };
        self.options(words, &mut reading)?;
        words.end()?;
        Ok(reading)
    }

    fn trigger(&self, words: &mut Words) -> Result<Reading> {
        // A program's own label may well be called raster or exception.
        let is_symbol = words.peek().is_some_and(|word| self.symbols().names().any(|name| name == word));
        let is_alone = words.peek() == Some(words.remaining());
        // These words came later than labels could have them, so they give way to any label that they could be.
        let could_be_label = words.peek().is_some_and(|word| self.symbols().value(word).is_some());
        let after = words.after_next();
        let is_label = could_be_label && (after.peek().is_none() || is_option_next(&after));
        if is_symbol && is_alone {
            self.place(words)
        } else if words.keyword("swi") {
            let number = |name| syracuse_riscos::swi::number(name).map_or_else(|| self.value(name), Ok);
            Ok(Trigger::Swi(qualifier(words).map(number).transpose()?).into())
        } else if words.keyword("exception") {
            Ok(Trigger::Exceptions(exceptions(qualifier(words))?).into())
        } else if words.keyword("raster") {
            match self.value(words.word("the line")?)? {
                line @ 0..RASTER_LINES => Ok(Trigger::RasterLine(line).into()),
                line => refuse!("VIDC has no line {line}: give one from 0 to {}", RASTER_LINES - 1),
            }
        } else if let Some((_, chip)) = CHIPS.into_iter().find(|(name, _)| words.keyword(name)) {
            let number = |name| register_number(chip, name).or_else(|error| self.value(name).map_err(|_| error));
            Ok(Trigger::Chip(chip, qualifier(words).map(number).transpose()?).into())
        } else if is_label {
            self.place(words)
        } else if words.keyword("function") {
            self.function(unquoted(words.word("the function")?))
        } else if words.keyword("error") {
            self.need_builtin_basic()?;
            Ok(BasicPlace::Error { trapped_too: words.keyword("all") }.into())
        } else {
            self.place(words)
        }
    }
}

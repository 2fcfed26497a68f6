//! Reading a `break` or a `watch`, which is done again whenever the symbols change.

use std::path::PathBuf;

use syracuse_arm::Exception;
use syracuse_arm::psr::PC as PC_MASK;
use syracuse_basic::inspect::Inspector;
use syracuse_machine::{Machine, Watch};

use super::formula::{self, Formula};
use super::{BreakpointOptions, EXCEPTIONS, Trigger, WantedHits, WatchedVariable, innermost_scope};
use crate::basic::{self, BasicStop, Listing};
use crate::error::{Result, refuse};
use crate::inspect::{CHIPS, Expression, register_number};
use crate::instruments::Instruments;
use crate::records::ProgramInfo;
use crate::symbols::Symbols;
use crate::syntax::{Words, file_and_line, nearest, unquoted};

const OPTIONS: [&str; 3] = ["hit", "if", "log"];
const ACCESSES: [&str; 4] = ["read", "write", "access", "change"];
/// A `change` watchpoint compares all of its memory after every write to any of it.
const LONGEST_CHANGE: u32 = 1 << 16;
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

impl From<BasicStop> for Reading {
    fn from(stop: BasicStop) -> Self {
        Trigger::Basic(stop).into()
    }
}

fn is_option_next(words: &Words) -> bool {
    OPTIONS.iter().any(|option| words.is_next(option))
}

/// The next word, unless it starts the options.
fn qualifier<'a>(words: &mut Words<'a>) -> Option<&'a str> {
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

    fn symbols(&self) -> &Symbols {
        self.program.symbols()
    }

    fn parse(&self, text: &str) -> Result<Expression> {
        self.instruments.parse(text, self.symbols())
    }

    fn value(&self, text: &str) -> Result<u32> {
        self.parse(text)?.evaluate(self.machine)
    }

    /// `command` starts with `break` or `watch`. A trigger that is `pinned` stays, and only the options are read.
    pub(crate) fn read(&self, command: &str, pinned: Option<Trigger>) -> Result<Reading> {
        let (name, rest) = command.split_once(' ').unwrap_or((command, ""));
        let words = &mut Words::new(rest, if name == "watch" { Self::WATCH } else { Self::BREAK });
        let mut reading = match pinned {
            Some(trigger) => {
                while qualifier(words).is_some() {}
                let options = BreakpointOptions { is_pinned: true, ..BreakpointOptions::default() };
                Reading { options, ..trigger.into() }
            }
            None if name == "watch" => self.watch(words)?,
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
        let mut after = Words::new(words.remaining(), "");
        after.optional();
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
            Ok(BasicStop::Error { trapped_too: words.keyword("all") }.into())
        } else {
            self.place(words)
        }
    }

    /// An address, a line of source, a named stop or a routine of BASIC's.
    pub(crate) fn place(&self, words: &mut Words) -> Result<Reading> {
        let word = words.word("the address")?;
        if word.eq_ignore_ascii_case("line") && self.symbols().value(word).is_none() {
            let number = self.value(words.word("the line's number")?)?;
            let library = if words.keyword("in") { Some(unquoted(words.word("the library")?)) } else { None };
            return self.basic_line(number, library);
        }
        let is_basic = self.listing.is_some() || basic::is_in_control(self.machine);
        if let Some((file, line)) = file_and_line(word) {
            self.source_line(file, line)
        } else if word.starts_with('"') {
            self.named_stop(unquoted(word))
        } else if let (true, Ok(number)) = (is_basic, word.parse::<u16>()) {
            self.basic_line(number.into(), None)
        } else if self.is_basic_routine(word) {
            self.function(word)
        } else {
            let expression = self.parse(word)?;
            let mut reading = self.at_instruction(expression.evaluate(self.machine)?)?;
            reading.options.is_pinned = !expression.is_constant();
            Ok(reading)
        }
    }

    fn at_instruction(&self, address: u32) -> Result<Reading> {
        if address & !PC_MASK != 0 {
            refuse!("no instruction can be at &{address:X}: give a multiple of 4 below &4000000");
        }
        let place = self.symbols().place_containing(address);
        let place = place.map(|place| (self.symbols().files()[place.file].path.clone(), place.line));
        Ok(Reading { place, ..Trigger::Address(address).into() })
    }

    fn is_basic_routine(&self, name: &str) -> bool {
        let may_be_basic =
            self.listing.is_some() || self.symbols().names().next().is_none() || basic::is_in_control(self.machine);
        let has_keyword = ["PROC", "FN"].iter().any(|keyword| name.len() > keyword.len() && name.starts_with(keyword));
        may_be_basic && has_keyword && self.symbols().value(name).is_none()
    }

    /// Where a routine has its parameters: in C, that is after its prologue.
    fn function(&self, name: &str) -> Result<Reading> {
        if self.is_basic_routine(name) {
            self.need_builtin_basic()?;
            if self.listing.is_some_and(|listing| listing.surely_lacks(name)) {
                refuse!("the program has no DEF {name}: letter case matters");
            }
            return Ok(BasicStop::Routine(name.to_owned()).into());
        }
        let entry = self.value(name)?;
        let function = self.symbols().debug_info().and_then(|info| info.function_at(entry));
        self.at_instruction(function.filter(|function| function.entry == entry).map_or(entry, |function| function.body))
    }

    fn named_stop(&self, name: &str) -> Result<Reading> {
        let names = || self.program.named_stops().map(|stop| stop.name.as_str());
        let found = self.program.named_stops().find(|stop| stop.name.eq_ignore_ascii_case(name));
        match (found, nearest(name, names())) {
            (Some(stop), _) if !stop.text.starts_with('"') => self.read(&format!("break {}", stop.text), None),
            (None, Some(meant)) => refuse!("there is no stop \"{name}\": did you mean \"{meant}\"?"),
            _ => refuse!("there is no stop \"{name}\": 'stops' lists those of the program's description"),
        }
    }

    fn source_line(&self, file: &str, line: u32) -> Result<Reading> {
        if let Some(listing) = self.listing.filter(|listing| listing.is_called(file)) {
            self.need_builtin_basic()?;
            let Some((number, row)) = listing.line_from_row(line).filter(|_| line > 0) else {
                refuse!(
                    "{file} has no statement at or below row {line}: for BASIC's own numbers, write 'break line {line}'"
                );
            };
            let stop = BasicStop::Line { number, library: None, program: Some(listing.program.clone()) };
            return Ok(Reading { place: Some((listing.path.clone(), row)), ..stop.into() });
        } else if let (Some(library), Some(index)) = (basic::text_named(file), (line as usize).checked_sub(1)) {
            self.need_builtin_basic()?;
            return Ok(self.placed(BasicStop::Row { index, library }, Some((file.into(), line))));
        }
        let (place, addresses) = self.symbols().addresses_of(file, line)?;
        let path = self.symbols().files()[place.file].path.clone();
        Ok(Reading { place: Some((path, place.line)), ..Trigger::Line(addresses).into() })
    }

    fn basic_line(&self, number: u32, library: Option<&str>) -> Result<Reading> {
        self.need_builtin_basic()?;
        let Ok(number) = u16::try_from(number) else { refuse!("BASIC has no line {number}: they end at 65279") };
        let mut place = None;
        if let Some(listing) = self.listing.filter(|_| library.is_none()) {
            place = listing.line_from_number(number).map(|(_, row)| (listing.path.clone(), row));
            if place.is_none() && !listing.loads_others() {
                let name = listing.path.file_name().unwrap_or_default().display();
                refuse!(
                    "{name} has no statement at line {number}: for a row of the file, write 'break {name}:{number}'"
                );
            }
        }
        Ok(self.placed(BasicStop::Line { number, library: library.map(str::to_owned), program: None }, place))
    }

    /// With the place that the program in memory gives it, or else `otherwise`.
    fn placed(&self, stop: BasicStop, otherwise: Option<(PathBuf, u32)>) -> Reading {
        let in_memory = Inspector::of(self.machine).and_then(|basic| {
            let (text, line) = basic.line_holding(stop.address(&basic)?)?;
            Some(basic::place_of(&basic, self.listing, &text, &line))
        });
        Reading { place: in_memory.or(otherwise), ..stop.into() }
    }

    fn need_builtin_basic(&self) -> Result<()> {
        if !self.machine.has_firmware() {
            refuse!(
                "only the built-in system's BASIC can be stopped by its lines: run the program with '--rom builtin'"
            );
        }
        Ok(())
    }

    /// A variable of C's or BASIC's in the innermost frame, with its address and its size.
    pub(crate) fn variable(&self, text: &str) -> Option<(Formula, u32, u32)> {
        let in_c = || {
            let variable = self.symbols().debug_info()?.evaluate(&innermost_scope(self.machine), text).ok()?;
            Some((Formula::C(text.to_owned()), variable.address?, variable.size))
        };
        let in_basic = || {
            let (address, size) = Inspector::of(self.machine)?.show(0, text).ok()?.place?;
            Some((Formula::Basic(text.to_owned()), address, size))
        };
        in_c().or_else(in_basic)
    }

    fn watch(&self, words: &mut Words) -> Result<Reading> {
        let word = words.word("the address")?;
        let mut options = BreakpointOptions::default();
        let (start, usual_length) = match self.parse(word) {
            Ok(expression) => {
                options.is_pinned = !expression.is_constant();
                (expression.evaluate(self.machine)?, 4)
            }
            Err(error) => {
                let (formula, address, size) = self.variable(word).ok_or(error)?;
                options.is_pinned = true;
                options.variable = Some(WatchedVariable { name: word.to_owned(), formula, address });
                (address, size)
            }
        };
        let length = if ACCESSES.iter().any(|access| words.is_next(access)) { None } else { qualifier(words) };
        let length = length.map_or(Ok(usual_length), |length| self.value(length))?;
        if length == 0 || u64::from(start) + u64::from(length) > 1 << 26 {
            refuse!("cannot watch {length} bytes at &{start:X}: give at least one byte, below &4000000");
        }
        let access = |read, write| Trigger::Access(Watch { start, length, read, write });
        let trigger = if words.keyword("read") {
            access(true, false)
        } else if words.keyword("access") {
            access(true, true)
        } else if words.keyword("change") {
            if length > LONGEST_CHANGE {
                refuse!("at most {LONGEST_CHANGE} bytes can be watched for a change: watch for a write instead");
            }
            Trigger::Change { start, seen: vec![0; length as usize] }
        } else {
            words.keyword("write");
            access(false, true)
        };
        Ok(Reading { options, ..trigger.into() })
    }

    /// On a line of C or BASIC an expression is in that language. Elsewhere it is the debugger's own, unless only the
    /// program's variables make sense of it.
    fn formula(&self, trigger: &Trigger, text: &str) -> Result<Formula> {
        let is_c = |address: &u32| self.symbols().debug_info().is_some_and(|info| info.is_c_at(*address));
        let in_c = Formula::C(text.to_owned());
        match (trigger, self.parse(text)) {
            (Trigger::Basic(_), _) => Formula::basic(text),
            (Trigger::Line(addresses), _) if addresses.iter().any(is_c) => Ok(in_c),
            (_, Ok(expression)) if !expression.is_constant() => Ok(Formula::Machine(expression)),
            (Trigger::Address(address), _) if is_c(address) => Ok(in_c),
            (Trigger::Access(_) | Trigger::Change { .. }, Err(_)) if basic::is_in_control(self.machine) => {
                Formula::basic(text)
            }
            (_, parsed) => parsed.map(Formula::Machine),
        }
    }

    /// `N` or `>=N`, `>N`, `==N` or `%N`.
    fn wanted_hits(&self, word: &str) -> Result<WantedHits> {
        let number = word.trim_start_matches(['>', '=', '%']);
        match (&word[..word.len() - number.len()], u64::from(self.value(number)?)) {
            ("" | ">=", first) => Ok(WantedHits::From(first)),
            (">", last_passed) => Ok(WantedHits::From(last_passed + 1)),
            ("=" | "==", only @ 1..) => Ok(WantedHits::Only(only)),
            ("%", period @ 1..) => Ok(WantedHits::Every(period)),
            _ => refuse!("'{word}' chooses no hits: write N (from that one on), >N, ==N or %N (every Nth), from 1"),
        }
    }

    /// A named stop's own options stay unless they are given again, and its condition stays in any case.
    fn options(&self, words: &mut Words, Reading { trigger, options, .. }: &mut Reading) -> Result<()> {
        if words.keyword("hit") {
            options.wanted_hits = self.wanted_hits(words.word("the number of the hit")?)?;
        }
        if words.keyword("if") {
            match words.up_to("log") {
                "" => return Err(words.misuse("the condition is missing")),
                text => options.conditions.push(self.formula(trigger, text)?),
            }
        }
        if words.keyword("log") {
            let text = unquoted(words.text("the text to log")?);
            options.log = Some(formula::template(text, |value| self.formula(trigger, value))?);
        }
        Ok(())
    }
}

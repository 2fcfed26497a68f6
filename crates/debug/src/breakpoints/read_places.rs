//! Reading a place in the code: an address, a line of source, a function or a named stop.

use syracuse_arm::psr::PC as PC_MASK;
use syracuse_basic::inspect::Inspector;

use super::Trigger;
use super::reader::{Reader, Reading};
use crate::basic;
use crate::error::{Result, refuse};
use crate::syntax::{Words, file_and_line, nearest, unquoted};

impl Reader<'_> {
    /// An address, a line of source, a named stop or a routine of BASIC's.
    pub(crate) fn place(&self, words: &mut Words) -> Result<Reading> {
        let word = words.word("the address")?;
        if word.eq_ignore_ascii_case("line") && self.symbols().value(word).is_none() {
            let number = self.value(words.word("the line's number")?)?;
            return self.basic_line(number, words);
        }
        let is_basic = self.listing.is_some() || basic::is_in_control(self.machine);
        if let Some((file, line)) = file_and_line(word) {
            self.source_line(file, line)
        } else if word.starts_with('"') {
            self.named_stop(unquoted(word))
        } else if let (true, Ok(number)) = (is_basic, word.parse::<u16>()) {
            self.basic_line(number.into(), words)
        } else if self.is_basic_routine(word) {
            self.function(word)
        } else {
            self.address(word)
        }
    }

    fn address(&self, text: &str) -> Result<Reading> {
        // A label of BASIC's assembler is one of its variables.
        let in_basic = || Inspector::of(self.machine)?.show(0, text).ok()?.integer;
        let (address, is_pinned) = match self.parse(text) {
            Ok(expression) => (expression.evaluate(self.machine)?, !expression.is_constant()),
            Err(error) => (in_basic().ok_or(error)? as u32, true),
        };
        let mut reading = self.at_instruction(address)?;
        reading.options.is_pinned = is_pinned;
        Ok(reading)
    }

    fn at_instruction(&self, address: u32) -> Result<Reading> {
        if address & !PC_MASK != 0 {
            refuse!("no instruction can be at &{address:X}: give a multiple of 4 below &4000000");
        }
        let place = self.symbols().place_containing(address);
        let place = place.map(|place| (self.symbols().files()[place.file].path.clone(), place.line));
        Ok(Reading { place, ..Trigger::Address(address).into() })
    }

    /// Where a routine has its parameters: in C, that is after its prologue.
    pub(super) fn function(&self, name: &str) -> Result<Reading> {
        if self.is_basic_routine(name) {
            return self.basic_routine(name);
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
        if let Some(reading) = self.basic_row(file, line)? {
            return Ok(reading);
        }
        let (place, addresses) = self.symbols().addresses_of(file, line)?;
        let path = self.symbols().files()[place.file].path.clone();
        Ok(Reading { place: Some((path, place.line)), ..Trigger::Line(addresses).into() })
    }
}

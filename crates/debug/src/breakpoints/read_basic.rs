//! Reading a place in a BASIC program.

use std::path::PathBuf;

use syracuse_basic::inspect::Inspector;

use super::reader::{Reader, Reading};
use crate::basic::{self, BasicPlace, BasicStop};
use crate::error::{Result, refuse};
use crate::syntax::{Words, unquoted};

impl Reader<'_> {
    pub(super) fn is_basic_routine(&self, name: &str) -> bool {
        let may_be_basic =
            self.listing.is_some() || self.symbols().names().next().is_none() || basic::is_in_control(self.machine);
        let has_keyword = ["PROC", "FN"].iter().any(|keyword| name.len() > keyword.len() && name.starts_with(keyword));
        may_be_basic && has_keyword && self.symbols().value(name).is_none()
    }

    pub(super) fn basic_routine(&self, name: &str) -> Result<Reading> {
        self.need_builtin_basic()?;
        let routine = BasicPlace::Routine(name.to_owned());
        if self.listing.is_some_and(|listing| listing.surely_lacks(name)) && self.in_memory(&routine).is_none() {
            refuse!("the program has no DEF {name}: letter case matters");
        }
        Ok(routine.into())
    }

    /// There is none if the file is not BASIC's.
    pub(super) fn basic_row(&self, file: &str, line: u32) -> Result<Option<Reading>> {
        if let Some(listing) = self.listing.filter(|listing| listing.is_called(file)) {
            self.need_builtin_basic()?;
            let Some((number, row)) = listing.line_from_row(line).filter(|_| line > 0) else {
                refuse!(
                    "{file} has no statement at or below row {line}: for BASIC's own numbers, write 'break line {line}'"
                );
            };
            let line = BasicPlace::Line { number, library: None, program: Some(listing.program.clone()) };
            return Ok(Some(Reading { place: Some((listing.path.clone(), row)), ..line.into() }));
        }
        let Some((library, index)) = basic::text_named(file).zip((line as usize).checked_sub(1)) else {
            return Ok(None);
        };
        self.need_builtin_basic()?;
        let row = BasicPlace::Row { index, library };
        Ok(Some(Reading { place: self.in_memory(&row).or(Some((file.into(), line))), ..row.into() }))
    }

    /// `words` may go on with `in LIBRARY`.
    pub(super) fn basic_line(&self, number: u32, words: &mut Words) -> Result<Reading> {
        self.need_builtin_basic()?;
        let Ok(number) = u16::try_from(number) else { refuse!("BASIC has no line {number}: they end at 65279") };
        let library = if words.keyword("in") { Some(unquoted(words.word("the library")?)) } else { None };
        let line = BasicPlace::Line { number, library: library.map(str::to_owned), program: None };
        let mut place = self.in_memory(&line);
        if let Some(listing) = self.listing.filter(|_| library.is_none() && place.is_none()) {
            place = listing.line_from_number(number).map(|(_, row)| (listing.path.clone(), row));
            if place.is_none() && !listing.loads_others() {
                let name = listing.path.file_name().unwrap_or_default().display();
                refuse!(
                    "{name} has no statement at line {number}: for a row of the file, write 'break {name}:{number}'"
                );
            }
        }
        Ok(Reading { place, ..line.into() })
    }

    /// The file and the row that the program in memory gives a place.
    fn in_memory(&self, place: &BasicPlace) -> Option<(PathBuf, u32)> {
        let basic = Inspector::of(self.machine)?;
        let (text, line) = basic.line_holding(BasicStop::new(place.clone()).address(&basic)?)?;
        Some(basic::place_of(self.listing.filter(|listing| listing.is_in_memory(&basic)), &text, &line))
    }

    pub(super) fn need_builtin_basic(&self) -> Result<()> {
        if !self.machine.has_firmware() {
            refuse!(
                "only the built-in system's BASIC can be stopped by its lines: run the program with '--rom builtin'"
            );
        }
        Ok(())
    }
}

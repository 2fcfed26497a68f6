//! From addresses to source lines, and back.

use std::ops::Range;
use std::path::Path;

use super::source::{Code, Role};
use super::{SourceFile, SourcePlace, Symbols, paths};
use crate::error::{Result, refuse};

impl Symbols {
    pub fn files(&self) -> &[SourceFile] {
        &self.source.files
    }

    /// The index in [`files`](Self::files) of the file with this path, or of the only one whose path ends with it.
    pub fn file_named(&self, name: &str) -> Result<usize> {
        self.source.file_named(name)
    }

    /// The shortest end of a file's path that names no other.
    pub fn file_name(&self, file: usize) -> String {
        self.source.short_name(file)
    }

    /// `main.s:30`
    pub fn describe_line(&self, place: SourcePlace) -> String {
        format!("{}:{}", self.file_name(place.file), place.line)
    }

    pub fn text_of(&self, place: SourcePlace) -> Option<&str> {
        self.files().get(place.file)?.line(place.line)
    }

    /// The line of the statement that starts at the address. All of a macro's code is one statement, at its call.
    pub fn place_at(&self, address: u32) -> Option<SourcePlace> {
        let code = self.source.code_containing(address)?;
        (code.range.start == address && code.role != Role::Filler).then_some(code.place)
    }

    /// Every address at which a statement starts, lowest first.
    pub fn statement_addresses(&self) -> Vec<u32> {
        self.source.starts().filter(|address| self.place_at(*address).is_some()).collect()
    }

    /// The line that made the byte at the address.
    pub fn place_containing(&self, address: u32) -> Option<SourcePlace> {
        self.source.code_containing(address).map(|code| code.place)
    }

    /// The line of a macro's body that made the byte at the address.
    pub fn macro_line_containing(&self, address: u32) -> Option<SourcePlace> {
        self.source.macro_line_containing(address).map(|code| code.place)
    }

    /// Where the line's first code or data went, if it made any.
    pub fn address_of_line(&self, place: SourcePlace) -> Option<u32> {
        self.source.first_address(place)
    }

    /// The first line with code at or below this one, and the start of each copy of that code, lowest first.
    pub fn addresses_of(&self, file: &str, line: u32) -> Result<(SourcePlace, Vec<u32>)> {
        let wanted = SourcePlace { file: self.file_named(file)?, line };
        if line == 0 {
            refuse!("there is no line 0: lines are counted from 1");
        }
        let found = self.source.next_stop(wanted);
        let last = found.as_ref().map_or(u32::MAX, |(place, _)| place.line);
        if let Some(section) = self.unplaced.iter().find(|section| section.has_code_in(wanted.file, line..=last)) {
            refuse!("{}", section.refusal(&self.describe_line(wanted)));
        }
        match found {
            Some(found) => Ok(found),
            None => refuse!("{} has no code at line {line} or below it", self.file_name(wanted.file)),
        }
    }

    /// Returns the file's number, which is the same for the same path. Its text is looked for once all are added.
    pub(crate) fn add_file(&mut self, path: impl AsRef<Path>) -> usize {
        self.source.add_file(paths::tidied(&paths::from_any_host(&path.as_ref().to_string_lossy())))
    }

    /// Adds a row of a line table. A statement with an empty range takes a breakpoint, but owns no bytes.
    ///
    /// Of statements of one line that follow each other, only the first takes the line's breakpoint.
    pub(crate) fn add_code(&mut self, range: Range<u32>, place: SourcePlace, is_statement: bool) {
        let runs_on = |last: &Code| last.place == place && last.range.end == range.start && last.role != Role::Filler;
        let role = match is_statement {
            true if self.source.code().last().is_some_and(runs_on) => Role::Sequel,
            true => Role::Statement,
            false => Role::Filler,
        };
        self.source.add_code(Code { range, place, role });
    }
}

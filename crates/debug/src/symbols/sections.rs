//! Sections that an assembler left for a linker to place. Their labels and lines are offsets until then.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use syracuse_media::text::printable;

use super::Symbols;
use super::source::Code;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Unplaced {
    pub name: String,
    pub size: Option<u32>,
    pub labels: BTreeMap<String, u32>,
    pub code: Vec<Code>,
}

/// Where a linker put a section.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Linked {
    pub name: String,
    pub range: Range<u32>,
}

impl Unplaced {
    pub fn has_code_in(&self, file: usize, lines: RangeInclusive<u32>) -> bool {
        let mut stops = self.code.iter().filter(|code| code.takes_a_breakpoint());
        stops.any(|code| code.place.file == file && lines.contains(&code.place.line))
    }

    pub fn refusal(&self, what: &str) -> String {
        let name = &self.name;
        format!(
            "{what} is in the section {name}, which has no address yet: load the linker's map or ELF file too, \
             or give it with 'symbols section {name} ADDR'"
        )
    }
}

impl Symbols {
    /// Tells where a linker put a section, so that a listing of it can be placed.
    pub(crate) fn add_section(&mut self, name: &str, range: Range<u32>) {
        self.linked.push(Linked { name: printable(name), range });
    }

    /// Adds a label of an object file, which has only an offset in its section.
    pub(crate) fn add_unplaced_label(&mut self, section: &str, name: &str, offset: u32) {
        let section = printable(section);
        if self.unplaced.last().is_none_or(|last| last.name != section) {
            self.unplaced.push(Unplaced { name: section, ..Unplaced::default() });
        }
        if let Some(last) = self.unplaced.last_mut() {
            last.labels.insert(printable(name), offset);
        }
    }

    /// Says why a name that a file defines has no value.
    pub fn why_unknown(&self, name: &str) -> Option<String> {
        let has_it = |section: &&Unplaced| section.labels.keys().any(|label| label.eq_ignore_ascii_case(name));
        self.unplaced.iter().find(has_it).map(|section| section.refusal(name))
    }
}

//! Keeping track of which line made which bytes.

use std::collections::HashMap;
use std::ops::Range;

use super::{Pass, SourcePosition};
use crate::program::SourceLine;

/// Lines, each with the offsets of its bytes.
#[derive(Default)]
pub(super) struct Listing {
    pub lines: Vec<(SourcePosition, Range<usize>)>,
    pub macro_lines: Vec<(SourcePosition, Range<usize>)>,
    /// For each source, how many of its lines have been listed.
    reached: HashMap<usize, usize>,
}

impl Pass<'_, '_> {
    /// Adds the line just assembled to the listing.
    pub fn list(&mut self, place: SourcePosition) {
        let bytes = self.line_start..self.bytes.len();
        if self.calls.is_empty() {
            self.list_skipped_lines(place);
            let reached = self.listing.reached.entry(place.source).or_default();
            *reached = (place.line + 1).max(*reached);
            self.listing.lines.push((place, bytes));
        } else if !bytes.is_empty() {
            self.listing.macro_lines.push((place, bytes));
        }
    }

    /// Lists the lines before this one that were not assembled, such as macros' bodies, so that the text is whole.
    pub(super) fn list_skipped_lines(&mut self, next: SourcePosition) {
        if !self.calls.is_empty() {
            return;
        }
        let reached = self.listing.reached.entry(next.source).or_default();
        let nothing = self.line_start..self.line_start;
        let skipped = (*reached..next.line).map(|line| (SourcePosition { line, ..next }, nothing.clone()));
        self.listing.lines.extend(skipped);
        *reached = next.line.max(*reached);
    }

    pub(super) fn source_lines(&self, listed: &[(SourcePosition, Range<usize>)]) -> Vec<SourceLine> {
        let line = |(place, bytes): &(SourcePosition, Range<usize>)| SourceLine {
            address: self.origin.wrapping_add(bytes.start as u32),
            length: bytes.len() as u32,
            file: self.sources.short_name(place.source),
            number: place.line as u32 + 1,
            text: self.sources.get(place.source).lines().get(place.line).map_or("        LTORG", |text| text).into(),
        };
        listed.iter().map(line).collect()
    }
}

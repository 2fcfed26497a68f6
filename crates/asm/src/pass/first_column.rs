//! Operations that were not indented, and so read as labels.
//!
//! `NOP` alone in the first column is a sound label. It is taken for a slip unless something refers to it.

use super::control::{Statement, is_keyword};
use super::{Pass, SourcePosition};
use crate::error::Fault;
use crate::mnemonic::{Form, Mnemonic};

/// Those that can stand with no operand.
const BARE_DIRECTIVES: [&str; 7] = ["ALIGN", "LTORG", "ROUT", "ENTRY", "NOFP", "KEEP", "END"];
const BARE_KEYWORDS: [&str; 6] = ["ELSE", "ENDIF", "WEND", "MACRO", "MEND", "MEXIT"];
#[rustfmt::skip]
const DIRECTIVES_WITH_OPERANDS: [&str; 31] = [
    "DCB", "DCW", "DCD", "DCWU", "DCDU", "DCFS", "DCFD", "EQUB", "EQUS", "EQUW", "EQUD", "SPACE", "FILL", "INCBIN",
    "BIN", "ORG", "MAP", "GBLA", "GBLL", "GBLS", "LCLA", "LCLL", "LCLS", "ASSERT", "INFO", "AREA", "EXPORT", "IMPORT",
    "OPT", "TTL", "SUBT",
];
/// Usual names for a label that only a debugger refers to, unless they are in capitals.
const USUAL_LABELS: [&str; 2] = ["ENTRY", "END"];

fn is_among(words: &[&str], word: &str) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

fn advice(word: &str) -> String {
    format!("`{word}` in the first column is a label: indent it, or write `{word}:` if a label is meant")
}

impl Statement<'_> {
    /// The label, if it is all that the line holds and only its column makes it one.
    fn lone_word(&self, text: &str) -> Option<&str> {
        let label = self.label.filter(|_| self.operation.is_empty())?;
        text.strip_prefix(label).filter(|rest| !rest.starts_with(':')).map(|_| label)
    }
}

impl Pass<'_, '_> {
    /// Whether the word would be an operation, if it were indented.
    pub(super) fn is_operation(&self, word: &str) -> bool {
        Mnemonic::parse(&word.to_ascii_uppercase()).is_some()
            || is_keyword(word)
            || is_among(&BARE_DIRECTIVES, word)
            || is_among(&DIRECTIVES_WITH_OPERANDS, word)
            || self.macros.contains_key(word)
    }

    /// Takes note of a line that is being assembled, if it may be an operation.
    pub(super) fn suspect(&mut self, statement: &Statement, text: &str, place: SourcePosition) {
        let Some(word) = statement.lone_word(text) else { return };
        let upper = word.to_ascii_uppercase();
        let is_bare = Mnemonic::parse(&upper).is_some_and(|mnemonic| mnemonic.form == Form::Bare)
            || is_among(&BARE_DIRECTIVES, word)
            || is_among(&BARE_KEYWORDS, word)
            || self.find_macro(word).is_some();
        if is_bare && (word == upper || !is_among(&USUAL_LABELS, word)) {
            self.suspects.insert(place, word.to_owned());
        }
    }

    /// Takes note of a line that is being passed over, if it may have been meant to end the block.
    pub(super) fn suspect_of_closing(&mut self, statement: &Statement, text: &str, place: SourcePosition) {
        if let Some(word) = statement.lone_word(text).filter(|word| is_among(&BARE_KEYWORDS, word)) {
            self.suspects.insert(place, word.to_owned());
        }
    }

    /// These faults come first, since they explain others.
    pub(super) fn report_suspects(&mut self) {
        if self.abandoned {
            return;
        }
        let others = std::mem::take(&mut self.errors);
        for (place, word) in std::mem::take(&mut self.suspects) {
            if !self.used_names.contains(&word) {
                self.report(place, "", Fault { at: 0, message: advice(&word) });
            }
        }
        let reported = self.errors.clone();
        let is_new =
            |other: &crate::Error| !reported.iter().any(|new| (&new.file, new.line) == (&other.file, other.line));
        self.errors.extend(others.into_iter().filter(is_new));
        self.errors.truncate(super::MAX_ERRORS);
    }
}

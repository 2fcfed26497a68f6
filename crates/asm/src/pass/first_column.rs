//! Operations that were not indented, and so read as labels.
//!
//! `NOP` alone in the first column is a sound label. So are `SWI` in `SWI &11`, since `&` is `DCD`, and `BNE` in
//! `BNE end`, which ends the file. Each is taken for a slip unless something refers to it.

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

fn is_in_capitals(word: &str) -> bool {
    !word.contains(char::is_lowercase)
}

fn form_of(word: &str) -> Option<Form> {
    Mnemonic::parse(&word.to_ascii_uppercase()).map(|mnemonic| mnemonic.form)
}

fn advice(word: &str) -> String {
    format!("`{word}` in the first column is a label: indent it, or write `{word}:` if a label is meant")
}

impl Statement<'_> {
    /// The label, if only its column makes it one.
    fn unmarked_label(&self, text: &str) -> Option<&str> {
        self.label.filter(|label| text.strip_prefix(label).is_some_and(|rest| !rest.starts_with(':')))
    }

    /// The same, if it is all that the line holds.
    fn lone_word(&self, text: &str) -> Option<&str> {
        self.unmarked_label(text).filter(|_| self.operation.is_empty())
    }

    /// Whether the operation could be the prefix of a number or of a local label, as in `&11` and `%B10`.
    fn is_prefix(&self) -> bool {
        matches!(self.operation, "&" | "%") && self.operands.rest().starts_with(|next: char| next.is_alphanumeric())
    }

    /// Whether the operation could be a name, as in `BNE end`. `ROUT` has a label as a rule.
    fn is_last_word(&self) -> bool {
        let mut operands = self.operands;
        self.operation.starts_with(char::is_alphabetic) && self.operation != "ROUT" && operands.at_end()
    }
}

impl Pass<'_, '_> {
    /// Whether the word would be an operation, if it were indented.
    pub(super) fn is_operation(&self, word: &str) -> bool {
        form_of(word).is_some()
            || is_keyword(word)
            || is_among(&BARE_DIRECTIVES, word)
            || is_among(&DIRECTIVES_WITH_OPERANDS, word)
            || self.macros.contains_key(word)
    }

    /// Takes note of a line that is being assembled, if it may be an operation.
    pub(super) fn suspect(&mut self, statement: &Statement, text: &str, place: SourcePosition) {
        let Some(word) = statement.unmarked_label(text) else { return };
        let is_suspect = if statement.operation.is_empty() {
            self.can_stand_alone(word) && (is_in_capitals(word) || !is_among(&USUAL_LABELS, word))
        } else if statement.is_prefix() {
            self.can_take_one_operand(word)
        } else {
            // In `space ALIGN`, the letter case tells the label from the operation.
            let is_told_by_case = is_in_capitals(statement.operation) && !is_in_capitals(word);
            statement.is_last_word() && !is_told_by_case && self.can_take_one_operand(word)
        };
        if is_suspect {
            self.suspects.insert(place, word.to_owned());
        }
    }

    fn can_stand_alone(&self, word: &str) -> bool {
        form_of(word) == Some(Form::Bare)
            || is_among(&BARE_DIRECTIVES, word)
            || is_among(&BARE_KEYWORDS, word)
            || self.find_macro(word).is_some()
    }

    fn can_take_one_operand(&self, word: &str) -> bool {
        matches!(form_of(word), Some(Form::Branch | Form::Swi))
            || is_among(&DIRECTIVES_WITH_OPERANDS, word)
            || is_among(&["ALIGN", "IF", "WHILE", "GET", "INCLUDE"], word)
            || self.find_macro(word).is_some()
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

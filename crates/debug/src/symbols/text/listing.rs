//! What all listings have in common: the text of their sources, and telling data from code.

use std::sync::Arc;

use super::words::split_word;
use crate::symbols::model::source::shown;
use crate::symbols::{SourcePlace, Symbols};

/// How many lines a listing may pass over in all.
const MOST_UNLISTED_LINES: usize = 1 << 20;

#[rustfmt::skip]
const DATA_DIRECTIVES: [(u32, &[&str]); 3] = [
    (1, &["dcb", "=", "equb", "equs", "byte", "ascii", "asciz", "string", "incbin", "bin", "db", "dc.b", "ds.b"]),
    (2, &["dcw", "dcwu", "equw", "short", "half", "hword", "2byte", "dw", "dc.w", "ds.w"]),
    (4, &[
        "dcd", "dcdu", "&", "equd", "dcfs", "dcfd", "ltorg", "long", "word", "int", "4byte", "8byte", "quad", "float",
        "single", "double", "dc.l", "ds.l", "%", "space", "fill", "skip", "zero", "ds",
    ]),
];
const PADDING_DIRECTIVES: [&str; 7] = ["align", "balign", "p2align", "balignl", "cnop", "even", "org"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Content {
    Instructions,
    /// With the size of each item.
    Data(u32),
    Padding,
}

/// The words with which a line's operation may be written: the first, and the second in case that is a label.
pub(super) fn operations(text: &str) -> impl Iterator<Item = &str> {
    let text = text.split(';').next().unwrap_or_default();
    let (first, rest) = split_word(text);
    let (first, rest, may_be_label) = match first.split_once(':') {
        Some((label, _)) => ("", &text.trim_start()[label.len() + 1..], true),
        None => (first, rest, !text.starts_with(char::is_whitespace) || first.starts_with('.')),
    };
    let second = if may_be_label { split_word(rest.trim_start_matches(':')).0 } else { "" };
    [first, second].into_iter().filter(|word| !word.is_empty())
}

pub(super) fn is_directive(word: &str, names: &[&str]) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(word.strip_prefix('.').unwrap_or(word)))
}

/// What a directive makes, or else instructions.
pub(super) fn content_of(operation: &str) -> Content {
    match DATA_DIRECTIVES.iter().find(|(_, names)| is_directive(operation, names)) {
        Some((width, _)) => Content::Data(*width),
        None if is_directive(operation, &PADDING_DIRECTIVES) => Content::Padding,
        None => Content::Instructions,
    }
}

/// Space that is not whole words is shown as bytes.
pub(super) fn width_within(range: &std::ops::Range<u32>, width: u32) -> u32 {
    let fits = range.start.is_multiple_of(width) && range.len() >= width as usize;
    if fits { width } else { 1 }
}

/// The lines of each source file, as far as they have been listed.
#[derive(Default)]
pub(super) struct Texts {
    files: Vec<Vec<String>>,
    unlisted: usize,
}

impl Texts {
    pub fn set(&mut self, place: SourcePlace, text: &str) -> Result<(), String> {
        let Some(index) = (place.line as usize).checked_sub(1) else { return Ok(()) };
        self.files.resize(self.files.len().max(place.file + 1), Vec::new());
        let lines = &mut self.files[place.file];
        self.unlisted += index.saturating_sub(lines.len());
        if self.unlisted > MOST_UNLISTED_LINES {
            return Err(format!("it jumps to line {} of a source; make the listing again", place.line));
        }
        lines.resize(lines.len().max(index + 1), String::new());
        lines[index] = shown(text);
        Ok(())
    }

    pub fn get(&self, place: SourcePlace) -> Option<&str> {
        self.files.get(place.file)?.get((place.line as usize).checked_sub(1)?).map(String::as_str)
    }

    pub fn hand_to(self, symbols: &mut Symbols) {
        for (file, lines) in symbols.source.files.iter_mut().zip(self.files) {
            file.lines = Arc::from(lines);
        }
    }
}

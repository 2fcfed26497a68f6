//! The listings that `syracuse asm` writes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use super::listing::{Content, Texts, content_of, width_within};
use super::words::{bad_line, hex_word, is_name, split_word};
use crate::symbols::model::paths;
use crate::symbols::model::source::{Code, Role};
use crate::symbols::{SourcePlace, Symbols};
use crate::syntax::number;

const FILE_NOTE: &str = "; file ";

pub(super) fn is_listing(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim_start).skip_while(|line| !line.starts_with(FILE_NOTE));
    let has_code = |line: &str| Line::parse(line).is_some_and(|line| line.code.is_some());
    lines.any(|line| has_code(line) || note(line, "end").and_then(hex_word).is_some())
}

/// What follows `; KIND`.
fn note<'a>(line: &'a str, kind: &str) -> Option<&'a str> {
    let (word, rest) = split_word(line.trim_start().strip_prefix(';')?);
    (word == kind).then(|| rest.trim())
}

/// `00008000 E92D5400   12 source`, with the first two columns blank where nothing was assembled.
struct Line<'a> {
    /// The address and the first word.
    code: Option<(u32, u32)>,
    number: u32,
    text: &'a str,
}

impl<'a> Line<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (first, rest) = split_word(line);
        let (code, (number, text)) = match hex_word(first) {
            Some(address) => (Some((address, hex_word(split_word(rest).0)?)), split_word(split_word(rest).1)),
            None => (None, (first, rest)),
        };
        Some(Self { code, number: number.parse().ok()?, text: text.strip_prefix(' ').unwrap_or(text) })
    }
}

#[derive(Default)]
struct Reader<'a> {
    symbols: Symbols,
    texts: Texts,
    /// The way from the listing's folder to that of the sources.
    folder: PathBuf,
    files: BTreeMap<&'a str, usize>,
    file: Option<usize>,
    /// The lines that made something, with their addresses and first words.
    made: Vec<(SourcePlace, u32, u32)>,
    end: Option<u32>,
    macro_lines: Vec<Code>,
    /// Older listings have no list of symbols, so their labels are read from the lines.
    labels: Vec<(&'a str, u32)>,
    waiting_labels: Vec<&'a str>,
}

pub(super) fn parse(text: &str) -> Result<Symbols, String> {
    let folder = text.lines().find_map(|line| note(line, "sources")).map(paths::from_any_host).unwrap_or_default();
    let mut reader = Reader { folder, ..Reader::default() };
    for (index, line) in text.lines().enumerate() {
        if reader.read(line)?.is_none() {
            return Err(bad_line(index, line, "is not part of a listing; make the listing again"));
        }
    }
    Ok(reader.finish())
}

impl<'a> Reader<'a> {
    /// Returns nothing for a line that is damaged.
    fn read(&mut self, line: &'a str) -> Result<Option<()>, String> {
        if line.trim_start().starts_with(';') {
            return Ok(self.read_note(line));
        }
        let Some(file) = self.file.filter(|_| !line.trim().is_empty()) else { return Ok(Some(())) };
        let Some(line) = Line::parse(line) else { return Ok(None) };
        let place = SourcePlace { file, line: line.number };
        self.texts.set(place, line.text)?;
        self.made.extend(line.code.map(|(address, word)| (place, address, word)));
        self.look_for_label(&line);
        Ok(Some(()))
    }

    fn read_note(&mut self, line: &'a str) -> Option<()> {
        if let Some(name) = note(line, "file") {
            self.file = Some(self.file_called(name));
        } else if let Some(address) = note(line, "end") {
            self.end = Some(hex_word(address)?);
        } else if let Some(rest) = note(line, "macro") {
            let (address, rest) = split_word(rest);
            let (length, rest) = split_word(rest);
            let (line, name) = split_word(rest);
            let start = hex_word(address)?;
            let range = start..start.saturating_add(length.parse().ok()?);
            let place = SourcePlace { line: line.parse().ok()?, file: self.file_called(name.trim()) };
            self.macro_lines.push(Code { range, place, role: Role::MacroLine });
        } else if let Some(rest) = note(line, "symbol") {
            match rest.split_whitespace().collect::<Vec<_>>()[..] {
                [name, "=", value] => self.symbols.add_label(name, number(value)?),
                [name, "=", value, ";", "constant"] => self.symbols.add_constant(name, number(value)?),
                _ => return None,
            }
        }
        Some(())
    }

    fn file_called(&mut self, name: &'a str) -> usize {
        *self.files.entry(name).or_insert_with(|| self.symbols.add_file(self.folder.join(name)))
    }

    /// A label is the first word of a line that assembles something, or stands alone before one.
    fn look_for_label(&mut self, line: &Line<'a>) {
        let (label, operation) = label_and_operation(line.text);
        let is_alone = operation.is_empty() || operation.eq_ignore_ascii_case("ROUT");
        if is_name(label) && (is_alone || line.code.is_some()) {
            self.waiting_labels.push(label);
        }
        if let Some((address, _)) = line.code {
            self.labels.extend(self.waiting_labels.drain(..).map(|name| (name, address)));
        }
    }

    fn content_at(&self, place: SourcePlace) -> Content {
        content_of(label_and_operation(self.texts.get(place).unwrap_or_default()).1)
    }

    fn finish(mut self) -> Symbols {
        if self.end.is_none() {
            self.labels.iter().for_each(|(name, address)| self.symbols.add_label(name, *address));
        }
        // The first line given for an address is the innermost, which made its bytes.
        let mut pieces = BTreeMap::new();
        let mut contents = BTreeMap::new();
        for code in std::mem::take(&mut self.macro_lines) {
            let content = *contents.entry(code.place).or_insert_with(|| self.content_at(code.place));
            let (_, innermost) = *pieces.entry(code.range.start).or_insert((code.range.end, content));
            if innermost == Content::Instructions {
                self.symbols.source.add_code(code);
            }
        }
        let made = std::mem::take(&mut self.made);
        for (index, &(place, start, word)) in made.iter().enumerate() {
            let next = made.get(index + 1).map(|next| next.1).or(self.end).filter(|next| *next > start);
            let range = start..next.unwrap_or(start.saturating_add(4));
            self.symbols.add_bytes(start, &word.to_le_bytes()[..range.len().min(4)]);
            let inner = pieces.range(range.clone()).map(|(start, (end, content))| (*start..*end, *content));
            let mut inner: Vec<_> = inner.collect();
            if inner.is_empty() {
                inner.push((range.clone(), self.content_at(place)));
            }
            self.add_line(place, range, &inner);
        }
        self.texts.hand_to(&mut self.symbols);
        self.symbols
    }

    /// The line's statement starts at the first instruction among its pieces.
    fn add_line(&mut self, place: SourcePlace, range: Range<u32>, pieces: &[(Range<u32>, Content)]) {
        let first_instruction = pieces.iter().find(|(_, content)| *content == Content::Instructions);
        let split = first_instruction.map_or(range.end, |(piece, _)| piece.start);
        for (range, role) in [(range.start..split, Role::Filler), (split..range.end, Role::Statement)] {
            if !range.is_empty() {
                self.symbols.source.add_code(Code { range, place, role });
            }
        }
        for (piece, content) in pieces {
            if let Content::Data(width) = content {
                self.symbols.add_data(piece.clone(), width_within(piece, *width));
            }
        }
    }
}

/// Either may be empty.
fn label_and_operation(text: &str) -> (&str, &str) {
    let text = text.split([';', '\\']).next().unwrap_or_default();
    let (word, rest) = split_word(text);
    let name = word.trim_start_matches('.').trim_end_matches(':');
    let is_label = name != word || !text.starts_with(char::is_whitespace);
    let (label, operation) = if is_label { (name, split_word(rest).0) } else { ("", word) };
    // `=`, `&` and `%` need no space after them, and nor does a word before a quote.
    let length = operation.find(|character: char| !character.is_alphanumeric()).unwrap_or(operation.len());
    (label, operation.get(..length.max(1)).unwrap_or(operation))
}

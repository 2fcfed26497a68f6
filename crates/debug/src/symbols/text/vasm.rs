//! vasm's listings: the wide style, and the old one of earlier versions and of `-Lfmt=old`.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::expansion::{Expansion, Origin, Owners};
use super::listing::{Content, Texts, content_of, operations, width_within};
use super::{bad_line, hex, hex_word, is_name, split_word};
use crate::symbols::sections::Unplaced;
use crate::symbols::source::{Code, Role};
use crate::symbols::{SourcePlace, Symbols};
use crate::syntax::number;

const DAMAGED: &str = "is not part of a listing; make the listing again";
const FAILED: &str = "tells of an error, so the addresses are wrong; correct the source and build it again";
/// With no list of sections, a label below where programs load is taken for an offset.
const APPLICATION_BASE: u32 = 0x8000;

/// The bytes that one line has made so far.
struct Made {
    section: u32,
    range: Range<u32>,
    /// Whether the line reserves space, whose length shows only in where the next begins.
    is_open_ended: bool,
    content: Content,
    owners: Owners,
}

#[derive(Default)]
struct Reader {
    symbols: Symbols,
    texts: Texts,
    expansion: Expansion,
    /// By number, the end of each section that was listed, if that is known.
    section_ends: HashMap<u32, Option<u32>>,
    unplaced: BTreeMap<u32, Unplaced>,
    file: Option<usize>,
    /// What the latest line would make.
    content: Option<Content>,
    made: Vec<Made>,
    /// Whether the latest line is the last of `made`.
    has_made: bool,
    /// Whether a linker has yet to fill in some of the bytes.
    has_imports: bool,
}

pub(super) fn parse(text: &str) -> Result<Symbols, String> {
    let mut reader = Reader::default();
    let has_names = text.lines().any(|line| line.trim() == "Symbols by name:");
    let mut part = "Source:";
    for (index, line) in text.lines().enumerate() {
        let (first, rest) = split_word(line);
        if let Some(next) = heading(first, rest) {
            part = next;
            if part == "Source:" {
                reader.file = Some(reader.symbols.add_file(rest.trim().trim_matches('"')));
            }
            continue;
        }
        let is_sound = match (first, part) {
            ("", _) => Some(()),
            (_, "Sections:") => reader.section_line(first, rest),
            (_, "Source:") if first.starts_with("^-ERROR") => return Err(bad_line(index, line, FAILED)),
            (_, "Source:") => reader.wide_line(line)?,
            (_, "name:") => reader.symbol_line(first, split_word(rest).0),
            // That part does not tell labels from constants and offsets, so it serves only if it is all there is.
            _ if has_names => Some(()),
            _ => hex(first).map(|value| reader.symbols.add_label(split_word(rest).0, value)),
        };
        is_sound.ok_or_else(|| bad_line(index, line, DAMAGED))?;
    }
    Ok(reader.finish())
}

/// The last word of a line that starts a part of the listing, less any file's name.
fn heading<'a>(first: &'a str, rest: &'a str) -> Option<&'a str> {
    match (first, split_word(rest)) {
        ("Sections:" | "Source:", _) => Some(first),
        ("Symbols" | "Labels", ("by", order)) => Some(order.trim()),
        _ => None,
    }
}

/// Its lines name sources and sections by numbers, which are explained at the end.
pub(super) fn parse_old_style(text: &str) -> Result<Symbols, String> {
    let part = |heading| {
        let lines = text.lines().map(str::trim).skip_while(move |line| *line != heading).skip(1);
        lines.take_while(|line| !["Sources:", "Symbols:"].contains(line)).map(split_word)
    };
    let mut reader = Reader::default();
    let mut sections = HashMap::new();
    for (key, name) in part("Sections:") {
        if let Some(section) = key.strip_prefix('S').and_then(|digits| digits.parse().ok()) {
            reader.add_section(section, name.trim(), None);
            sections.insert(name.trim(), section);
        }
    }
    let names: HashMap<_, _> = part("Sources:").map(|(key, name)| (key, name.trim())).collect();
    if names.is_empty() {
        return Err("it ends before its list of sources; make the listing again".into());
    }
    let mut origins = HashMap::new();
    for (index, line) in text.lines().enumerate().take_while(|(_, line)| line.trim() != "Sections:") {
        let (first, rest) = split_word(line);
        let Some((key, number)) = first.split_once(':') else { continue };
        let is_sound = match names.get(key) {
            Some(_) if rest.starts_with(" E") => return Err(bad_line(index, line, FAILED)),
            Some(name) => {
                let origin = *origins.entry(key).or_insert_with(|| reader.origin_of(name));
                reader.old_line(origin, name, number, rest)?
            }
            None if key.starts_with('S') => reader.old_bytes(&key[1..], number.trim_end_matches(':'), rest),
            None => Some(()),
        };
        is_sound.ok_or_else(|| bad_line(index, line, DAMAGED))?;
    }
    part("Symbols:").for_each(|(name, rest)| _ = reader.old_symbol(name, rest, &sections));
    Ok(reader.finish())
}

/// Adds `Name A:00008000` from a list that has only such lines.
pub(super) fn add_lone_symbol(symbols: &mut Symbols, name: &str, value: &str) -> Option<()> {
    let (kind, digits) = value.split_once(':')?;
    let value = hex(digits).filter(|_| is_name(name))?;
    match kind {
        "E" | "S" => symbols.add_constant(name, value),
        "R" => {}
        _ if kind == "A" || value >= APPLICATION_BASE => symbols.add_label(name, value),
        _ => symbols.add_unplaced_label(kind, name, value),
    }
    Some(())
}

/// vasm calls a section that `org` starts `seg8000` or `org0001:8000`.
fn is_named_by_address(section: &str) -> bool {
    let address = section.strip_prefix("seg").or_else(|| Some(section.strip_prefix("org")?.split_once(':')?.1));
    address.and_then(hex).is_some()
}

impl Reader {
    /// `00: ".text" (0-4C)`
    fn section_line(&mut self, key: &str, rest: &str) -> Option<()> {
        let (name, range) = rest.trim().strip_suffix(')')?.rsplit_once('(')?;
        let (start, end) = range.split_once('-')?;
        self.add_section(hex(key.strip_suffix(':')?)?, name.trim().trim_matches('"'), Some(hex(start)?..hex(end)?));
        Some(())
    }

    fn add_section(&mut self, section: u32, name: &str, range: Option<Range<u32>>) {
        let end = range.as_ref().map(|range| range.end);
        self.section_ends.insert(section, end);
        if range.is_none_or(|range| range.start == 0) && !is_named_by_address(name) {
            self.unplaced.insert(section, Unplaced { size: end, ..Unplaced::named(name) });
        }
    }

    /// `00:00008000 00542DE9   636:  STMFD ...`, or either half of that alone.
    fn wide_line(&mut self, line: &str) -> Result<Option<()>, String> {
        let (first, after_first) = split_word(line);
        let start = first.split_once(':').and_then(|(section, address)| Some((hex(section)?, hex_word(address)?)));
        let (digits, rest) = if start.is_some() { split_word(after_first) } else { ("", line) };
        let (numbered, text) = split_word(rest);
        // M and R in place of the colon mark the lines of a macro and of a repeat.
        let origin = [(':', Origin::File), ('M', Origin::Macro), ('R', Origin::Repeat)];
        let origin =
            origin.into_iter().find_map(|(mark, origin)| Some((origin, numbered.strip_suffix(mark)?.parse().ok()?)));
        match origin {
            Some((origin, number)) => self.line(origin, number, text.strip_prefix(' ').unwrap_or(text))?,
            None if start.is_some() && !numbered.is_empty() => return Ok(None),
            None => {}
        }
        let Some((section, address)) = start else { return Ok(Some(())) };
        if digits == "*" {
            self.made.last_mut().into_iter().for_each(|made| made.is_open_ended = true);
            return Ok(Some(()));
        }
        let pairs = (0..digits.len()).step_by(2).map(|at| digits.get(at..at + 2).unwrap_or("odd"));
        Ok(self.bytes(section, address, pairs))
    }

    /// `Name 00:00000040`
    fn symbol_line(&mut self, name: &str, value: &str) -> Option<()> {
        self.has_imports |= matches!(value, "external" | "COM");
        // The rest are imports, and the hidden names of local labels.
        let Some((kind, digits)) = value.split_once(':').filter(|_| is_name(name)) else { return Some(()) };
        match hex(kind).filter(|section| kind.len() > 1 && self.section_ends.contains_key(section)) {
            Some(section) => self.add_label(name, section, hex(digits)?),
            None => add_lone_symbol(&mut self.symbols, name, value)?,
        }
        Some(())
    }

    fn origin_of(&self, source: &str) -> Origin {
        match source.starts_with("REPEAT:") {
            true => Origin::Repeat,
            false if self.expansion.may_call(source) => Origin::Macro,
            false => Origin::File,
        }
    }

    /// What follows the source's key in `F00:0007       text`.
    fn old_line(&mut self, origin: Origin, source: &str, number: &str, rest: &str) -> Result<Option<()>, String> {
        const ERROR_COLUMN: &str = "       ";
        let Ok(number) = number.parse() else { return Ok(None) };
        if origin == Origin::File {
            self.file = Some(self.symbols.add_file(source));
        }
        self.line(origin, number, rest.strip_prefix(ERROR_COLUMN).unwrap_or(rest)).map(Some)
    }

    /// The parts of `S01:00000000:  00 00 A0 E3 [R]`.
    fn old_bytes(&mut self, section: &str, address: &str, bytes: &str) -> Option<()> {
        self.has_imports |= bytes.contains("[R]");
        self.bytes(section.parse().ok()?, hex(address)?, bytes.split_whitespace().filter(|word| *word != "[R]"))
    }

    /// `Name LAB (0x40) sec=.text`, or `Name EXPR(32768=0x8000) ABS`.
    fn old_symbol(&mut self, name: &str, rest: &str, sections: &HashMap<&str, u32>) -> Option<()> {
        let has = |flag| rest.split_whitespace().any(|word| word == flag);
        let (kind, value) = rest.split_once('(').filter(|_| is_name(name) && !has("INTERNAL"))?;
        let value = value.split_once(')')?.0.rsplit('=').next()?;
        let value = number(value).or_else(|| value.parse().ok().map(i32::cast_unsigned))?;
        match kind.trim() {
            "LAB" | "EXPR" if has("ABS") => self.symbols.add_label(name, value),
            "LAB" => self.add_label(name, *sections.get(rest.split_once("sec=")?.1.trim())?, value),
            "EXPR" => self.symbols.add_constant(name, value),
            _ => {}
        }
        Some(())
    }

    fn add_label(&mut self, name: &str, section: u32, value: u32) {
        match self.unplaced.get_mut(&section) {
            Some(unplaced) => _ = unplaced.labels.insert(name.to_owned(), value),
            None => self.symbols.add_label(name, value),
        }
    }

    fn line(&mut self, origin: Origin, number: u32, text: &str) -> Result<(), String> {
        if origin != Origin::File {
            self.expansion.expanded_line(origin, number, text, &self.texts);
        } else if let Some(file) = self.file {
            let place = SourcePlace { file, line: number };
            self.texts.set(place, text)?;
            self.expansion.file_line(place, text);
        }
        // In the usual syntax a directive starts with a dot, and a word without one may be an operand or a label.
        let is_dotted = operations(text).any(|operation| operation.starts_with('.'));
        let mut contents = operations(text).filter(|word| word.starts_with('.') == is_dotted).map(content_of);
        self.content = contents.find(|content| *content != Content::Instructions);
        self.has_made = false;
        Ok(())
    }

    /// Adds bytes to the latest line.
    fn bytes<'a>(&mut self, section: u32, address: u32, pairs: impl Iterator<Item = &'a str>) -> Option<()> {
        let bytes: Vec<u8> = pairs.map(|pair| u8::from_str_radix(pair, 16).ok()).collect::<Option<_>>()?;
        let end = address.checked_add(bytes.len() as u32)?;
        self.symbols.add_bytes(address, &bytes);
        if std::mem::replace(&mut self.has_made, true) {
            self.made.last_mut().into_iter().for_each(|made| made.range.end = made.range.end.max(end));
            return Some(());
        }
        let content = self.content.unwrap_or(Content::Instructions);
        let owners = self.expansion.owners(content == Content::Instructions);
        self.has_made = owners.is_some();
        self.made.extend(owners.map(|owners| Made {
            section,
            range: address..end,
            is_open_ended: false,
            content,
            owners,
        }));
        Some(())
    }

    fn finish(mut self) -> Symbols {
        let mut made = std::mem::take(&mut self.made);
        let mut next_starts = self.section_ends.clone();
        for line in made.iter_mut().rev() {
            let next = next_starts.insert(line.section, Some(line.range.start)).flatten();
            line.range.end = line.range.end.max(next.filter(|_| line.is_open_ended).unwrap_or_default());
        }
        made.into_iter().for_each(|made| self.add_made(made));
        if self.has_imports || !self.unplaced.is_empty() {
            self.symbols.image.clear();
        }
        let is_used = |section: &Unplaced| !section.labels.is_empty() || !section.code.is_empty();
        self.symbols.unplaced.extend(self.unplaced.into_values().filter(is_used));
        self.texts.hand_to(&mut self.symbols);
        self.symbols
    }

    fn add_made(&mut self, Made { section, range, content, owners, .. }: Made) {
        let role = if owners.starts_line { Role::Statement } else { Role::Filler };
        let in_macros = owners.macro_lines.into_iter().map(|place| (place, Role::MacroLine));
        let code =
            in_macros.chain([(owners.line, role)]).map(|(place, role)| Code { range: range.clone(), place, role });
        let data = if let Content::Data(width) = content { Some(width_within(&range, width)) } else { None };
        // Code after `rorg` has its real address, which is beyond the section's offsets.
        match self.unplaced.get_mut(&section).filter(|unplaced| unplaced.size.is_none_or(|size| range.start < size)) {
            Some(unplaced) => {
                unplaced.code.extend(code);
                unplaced.data.extend(data.map(|width| (range.clone(), width)));
            }
            None => {
                code.for_each(|code| self.symbols.source.add_code(code));
                data.into_iter().for_each(|width| self.symbols.add_data(range.clone(), width));
            }
        }
    }
}

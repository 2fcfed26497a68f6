//! vasm's listings, which come in two styles.

mod expansion;
pub(super) mod old_style;
pub(super) mod wide;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use self::expansion::{Expansion, Origin, Owners};
use super::listing::{Content, Texts, content_of, operations, width_within};
use super::words::{hex, is_name};
use crate::symbols::model::sections::Unplaced;
use crate::symbols::model::source::{Code, Role};
use crate::symbols::{SourcePlace, Symbols};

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
    fn add_section(&mut self, section: u32, name: &str, range: Option<Range<u32>>) {
        let end = range.as_ref().map(|range| range.end);
        self.section_ends.insert(section, end);
        if range.is_none_or(|range| range.start == 0) && !is_named_by_address(name) {
            self.unplaced.insert(section, Unplaced { size: end, ..Unplaced::named(name) });
        }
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

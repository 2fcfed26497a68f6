//! Sections that an assembler left for a linker to place. Their labels and lines are offsets until then.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

use syracuse_media::text::printable;

use super::Symbols;
use super::names::Definition;
use super::source::Code;

/// A name that more labels than this share says nothing of where a section is.
const MOST_NAMESAKES: usize = 64;
/// Labels come in any order, but an object with very many sections has about one label in each.
const SECTIONS_SEARCHED: usize = 64;

#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::symbols) struct Unplaced {
    pub name: String,
    pub size: Option<u32>,
    pub labels: BTreeMap<String, u32>,
    pub code: Vec<Code>,
    /// Each with the size of its items.
    pub data: Vec<(Range<u32>, u32)>,
    /// Whether the linker's addresses contradict it.
    pub is_from_another_build: bool,
}

/// Where a linker put a section.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::symbols) struct Linked {
    pub name: String,
    pub range: Range<u32>,
    /// Whether it is one object file's part, rather than those of all of them together.
    pub is_one_part: bool,
}

impl Unplaced {
    pub fn named(name: &str) -> Self {
        Self { name: printable(name), ..Self::default() }
    }

    pub fn renumbered(&self, numbers: &[usize]) -> Self {
        Self { code: self.code.iter().map(|code| code.renumbered(numbers)).collect(), ..self.clone() }
    }

    pub fn has_code_in(&self, file: usize, lines: RangeInclusive<u32>) -> bool {
        let mut stops = self.code.iter().filter(|code| code.takes_a_breakpoint());
        stops.any(|code| code.place.file == file && lines.contains(&code.place.line))
    }

    pub fn refusal(&self, what: &str) -> String {
        let name = &self.name;
        let remedy = match self.is_from_another_build {
            true => "its listing and the linker's addresses are from different builds, so make both again".into(),
            false => format!("load the linker's map or ELF file too, or write 'symbols section {name} ADDR'"),
        };
        format!("{what} is in the section {name}, which has no address: {remedy}")
    }
}

#[derive(Default)]
struct LinkedIndex<'a> {
    /// By name and size in words. Each part of one object is also there with no size.
    starts: BTreeMap<(&'a str, Option<u32>), BTreeSet<u32>>,
    names_with_parts: BTreeSet<&'a str>,
}

impl<'a> LinkedIndex<'a> {
    fn of(sections: &'a [Linked]) -> Self {
        let mut index = Self::default();
        for Linked { name, range, is_one_part } in sections {
            let words = (range.len() as u32).div_ceil(4);
            index.starts.entry((name, Some(words))).or_default().insert(range.start);
            if *is_one_part {
                index.starts.entry((name, None)).or_default().insert(range.start);
                index.names_with_parts.insert(name);
            }
        }
        index
    }

    /// The starts of those that could be this section alone, going by its name and size.
    fn starts_like(&'a self, section: &'a Unplaced) -> &'a BTreeSet<u32> {
        static NONE: BTreeSet<u32> = BTreeSet::new();
        self.starts.get(&(section.name.as_str(), section.size.map(|size| size.div_ceil(4)))).unwrap_or(&NONE)
    }
}

/// What the linker's files say of where a section went.
enum Placing {
    At(u32),
    Unknown,
    Contradicted,
}

impl Symbols {
    /// Tells where a linker put a section, so that a listing of it can be placed.
    pub(crate) fn add_section(&mut self, name: &str, range: Range<u32>) {
        self.linked.push(Linked { name: printable(name), range, is_one_part: false });
    }

    /// Adds a label of an object file, which has only an offset in its section.
    pub(crate) fn add_unplaced_label(&mut self, section: &str, name: &str, offset: u32) {
        let section = Unplaced::named(section);
        let mut recent = (0..self.unplaced.len()).rev().take(SECTIONS_SEARCHED);
        let index = recent.find(|index| self.unplaced[*index].name == section.name).unwrap_or_else(|| {
            self.unplaced.push(section);
            self.unplaced.len() - 1
        });
        self.unplaced[index].labels.insert(printable(name), offset);
    }

    pub(in crate::symbols) fn why_unplaced(&self, name: &str) -> Option<String> {
        let exactly = self.unplaced.iter().find(|section| section.labels.contains_key(name));
        let is_like = |section: &&Unplaced| section.labels.keys().any(|label| label.eq_ignore_ascii_case(name));
        exactly.or_else(|| self.unplaced.iter().find(is_like)).map(|section| section.refusal(name))
    }

    /// The names of the sections that have no address.
    pub(crate) fn unplaced_sections(&self) -> impl Iterator<Item = &str> {
        self.unplaced.iter().map(|section| section.name.as_str())
    }

    /// Says why code may have no source, if a section that has some is without an address.
    pub(crate) fn why_no_source(&self) -> Option<String> {
        let has_code = |section: &&Unplaced| section.code.iter().any(Code::takes_a_breakpoint);
        self.unplaced.iter().find(has_code).map(|section| section.refusal("the listing's code"))
    }

    /// Gives an address to every section that has this name.
    pub(crate) fn place_section(&mut self, name: &str, address: u32) {
        let named: Vec<_> = self.unplaced.extract_if(.., |section| section.name == name).collect();
        named.into_iter().for_each(|section| self.place_at_address(section, address));
    }

    /// Gives an address to every section whose place a linker's map or symbols tell.
    pub(crate) fn place_linked_sections(&mut self) {
        let index = LinkedIndex::of(&self.linked);
        // All are worked out first, so that one listing's labels never place another's.
        let placings: Vec<_> = self.unplaced.iter().map(|section| self.placing(section, &index)).collect();
        for (section, placing) in std::mem::take(&mut self.unplaced).into_iter().zip(placings) {
            match placing {
                Placing::At(address) => self.place_at_address(section, address),
                Placing::Unknown => self.unplaced.push(section),
                Placing::Contradicted => self.unplaced.push(Unplaced { is_from_another_build: true, ..section }),
            }
        }
    }

    /// A label that both know gives the address. Failing that, the section's name and size do.
    fn placing(&self, section: &Unplaced, index: &LinkedIndex) -> Placing {
        let by_labels = section.labels.iter().filter_map(|(name, offset)| self.starts_implied_by(name, *offset));
        let by_labels = by_labels.reduce(|some, others| &some & &others);
        let by_size = index.starts_like(section);
        // A map that lists each object's part must have this one.
        let must_be_listed = index.names_with_parts.contains(section.name.as_str());
        let starts: Vec<u32> = match &by_labels {
            Some(starts) => starts.iter().copied().filter(|start| !must_be_listed || by_size.contains(start)).collect(),
            None => by_size.iter().copied().take(2).collect(),
        };
        match starts[..] {
            [only] => Placing::At(only),
            [] if must_be_listed || by_labels.is_some() => Placing::Contradicted,
            _ => Placing::Unknown,
        }
    }

    /// Where a section could start, if the label at `offset` in it is one that has an address already.
    fn starts_implied_by(&self, name: &str, offset: u32) -> Option<BTreeSet<u32>> {
        let tells_something = |known: &&Definition| known.values.len() + known.outranked.len() <= MOST_NAMESAKES;
        let known = self.definitions.get(name).filter(|known| known.is_label()).filter(tells_something)?;
        let addresses = known.values.iter().chain(&known.outranked);
        Some(addresses.filter_map(|address| address.checked_sub(offset)).collect())
    }

    fn place_at_address(&mut self, section: Unplaced, start: u32) {
        let moved = |range: Range<u32>| Some(start.checked_add(range.start)?..start.checked_add(range.end)?);
        for (name, offset) in section.labels {
            self.add_local_label(&name, start.wrapping_add(offset), 0);
        }
        for code in section.code {
            if let Some(range) = moved(code.range) {
                self.source.add_code(Code { range, ..code });
            }
        }
        for (range, width) in section.data {
            self.add_data(moved(range).unwrap_or_default(), width);
        }
    }
}

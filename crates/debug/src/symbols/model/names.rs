//! From names to values, and from addresses to names.

use std::collections::BTreeSet;
use std::ops::Range;

use syracuse_media::text::printable;

use super::Symbols;

/// How far past a label of no known size an address is still described by it.
const LABEL_REACH: u32 = 0x1000;
const MOST_ADDRESSES_NAMED: usize = 4;

/// Where one file defines a name twice, the higher rank has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::symbols) enum Rank {
    Constant,
    /// A label that its object file keeps to itself.
    Local,
    Global,
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::symbols) struct Definition {
    pub rank: Rank,
    /// With more than one, the name stands for none of them.
    pub values: BTreeSet<u32>,
    /// The addresses of local labels that have the name of a global one.
    pub outranked: Vec<u32>,
}

/// One definition of a name, for a list of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Meaning<'a> {
    Label { address: u32, size: Option<u32> },
    Constant(u32),
    Unplaced { section: &'a str, offset: u32 },
}

impl Definition {
    pub fn value(&self) -> Option<u32> {
        self.values.first().copied().filter(|_| self.values.len() == 1)
    }

    pub fn is_label(&self) -> bool {
        self.rank != Rank::Constant
    }
}

impl Symbols {
    /// Of several labels for one address, the first describes it.
    pub(crate) fn add_label(&mut self, name: &str, address: u32) {
        self.add_sized_label(name, address, 0);
    }

    /// A label that describes just `size` bytes, unless that is 0.
    pub(crate) fn add_sized_label(&mut self, name: &str, address: u32, size: u32) {
        self.define(name, address, Rank::Global);
        self.describe_as(name, address, size);
    }

    /// The same, but a global label of that name takes precedence.
    pub(crate) fn add_local_label(&mut self, name: &str, address: u32, size: u32) {
        self.define(name, address, Rank::Local);
        self.describe_as(name, address, size);
    }

    /// A constant can be used in an expression, but never describes an address.
    pub(crate) fn add_constant(&mut self, name: &str, value: u32) {
        self.define(name, value, Rank::Constant);
    }

    /// Adds a label in place of whatever had its name.
    pub(crate) fn replace_label(&mut self, name: &str, address: u32) {
        let mut newer = Self::default();
        newer.add_label(name, address);
        self.merge_names(&newer);
    }

    fn define(&mut self, name: &str, value: u32, rank: Rank) {
        let known = self.definitions.entry(printable(name));
        let known = known.or_insert(Definition { rank, values: BTreeSet::new(), outranked: Vec::new() });
        if !known.is_label() {
            known.values.clear();
        } else if rank > known.rank {
            known.outranked.extend(std::mem::take(&mut known.values));
        }
        known.rank = known.rank.max(rank);
        if rank == known.rank {
            known.values.insert(value);
        } else if rank == Rank::Local {
            known.outranked.push(value);
        }
    }

    fn describe_as(&mut self, name: &str, address: u32, size: u32) {
        self.labels.entry(address).or_insert_with(|| printable(name));
        if size > 0 {
            self.sizes.entry(address).or_insert(size);
        }
    }

    pub(in crate::symbols) fn merge_names(&mut self, newer: &Self) {
        for (name, new) in &newer.definitions {
            // What a listing calls a constant is often a variable's offset from a register, which is no address.
            if !new.is_label() && self.definitions.get(name).is_some_and(Definition::is_label) {
                continue;
            }
            let Some(old) = self.definitions.insert(name.clone(), new.clone()) else { continue };
            // A label that has moved, as they do when a program is built again, no longer describes its old place.
            for address in old.values.difference(&new.values) {
                if self.labels.get(address) == Some(name) && newer.labels.get(address) != Some(name) {
                    self.labels.remove(address);
                    self.sizes.remove(address);
                }
            }
        }
        for (address, name) in &newer.labels {
            if self.labels.insert(*address, name.clone()).is_some_and(|old| old != *name) {
                self.sizes.remove(address);
            }
        }
        self.sizes.extend(&newer.sizes);
    }

    /// The symbol of that name or, failing that, the only one that differs from it just in letter case.
    pub fn value(&self, name: &str) -> Option<u32> {
        self.definition(name)?.value()
    }

    fn definition(&self, name: &str) -> Option<&Definition> {
        if let Some(exact) = self.definitions.get(name) {
            return Some(exact);
        }
        if self.unplaced.iter().any(|section| section.labels.contains_key(name)) {
            return None;
        }
        let mut alike = self.definitions.iter().filter(|(known, _)| known.eq_ignore_ascii_case(name));
        alike.next().filter(|_| alike.next().is_none()).map(|(_, definition)| definition)
    }

    /// Says why a name that a file defines has no value.
    pub fn why_unknown(&self, name: &str) -> Option<String> {
        let Some(Definition { values, .. }) = self.definition(name) else { return self.why_unplaced(name) };
        let shown: Vec<_> = values.iter().take(MOST_ADDRESSES_NAMED).map(|value| format!("&{value:X}")).collect();
        let more = if values.len() > shown.len() { "..." } else { "" };
        let count = values.len();
        (count > 1).then(|| format!("{count} labels are called {name} ({}{more}): give the address", shown.join(", ")))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.definitions.keys().map(String::as_str)
    }

    /// Every definition of every name.
    pub(crate) fn meanings(&self) -> impl Iterator<Item = (&str, Meaning<'_>)> {
        let placed = self.definitions.iter().flat_map(move |(name, definition)| {
            definition.values.iter().map(move |&value| match definition.is_label() {
                true => (name.as_str(), Meaning::Label { address: value, size: self.sizes.get(&value).copied() }),
                false => (name.as_str(), Meaning::Constant(value)),
            })
        });
        let unplaced = self.unplaced.iter().flat_map(|section| {
            let meaning = |offset: &u32| Meaning::Unplaced { section: &section.name, offset: *offset };
            section.labels.iter().map(move |(name, offset)| (name.as_str(), meaning(offset)))
        });
        placed.chain(unplaced)
    }

    pub fn label(&self, address: u32) -> Option<&str> {
        self.labels.get(&address).map(String::as_str)
    }

    /// The bytes of the function or object that the address lies in, if a file gave its size.
    pub fn extent(&self, address: u32) -> Option<Range<u32>> {
        let (start, size) = self.sizes.range(..=address).next_back()?;
        Some(*start..start.saturating_add(*size)).filter(|extent| extent.contains(&address))
    }

    /// The nearest label at or below the address, with the distance from it: `MainLoop+&1C`.
    pub fn describe(&self, address: u32) -> Option<String> {
        let (start, name) = self.labels.range(..=address).next_back()?;
        let offset = address - start;
        let is_in_reach = offset <= LABEL_REACH && !self.sizes.contains_key(start);
        match offset {
            0 => Some(name.clone()),
            _ if is_in_reach || self.extent(address).is_some() => Some(format!("{name}+&{offset:X}")),
            _ => None,
        }
    }

    /// The address in hexadecimal, with its description if it has one.
    pub fn place(&self, address: u32) -> String {
        match self.describe(address) {
            Some(name) => format!("&{address:08X} {name}"),
            None => format!("&{address:08X}"),
        }
    }
}

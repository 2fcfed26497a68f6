//! Names for addresses and numbers, and the source lines that go with them.

mod apcs;
mod elf;
mod lines;
mod paths;
mod sections;
mod source;
mod text;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use syracuse_media::text::{decode_checked, printable};

pub(crate) use apcs::find_apcs_names;

pub use source::{SourceFile, SourcePlace};

use self::sections::{Linked, Unplaced};
use self::source::Source;
use crate::dwarf::DebugInfo;
use crate::error::{Error, Result};

/// How far past a label an address is still described by it.
const LABEL_REACH: u32 = 0x1000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Symbols {
    source: Source,
    unplaced: Vec<Unplaced>,
    linked: Vec<Linked>,
    sizes: BTreeMap<u32, u32>,
    debug_info: Option<SharedDebugInfo>,
    values: BTreeMap<String, u32>,
    labels: BTreeMap<u32, String>,
    listed: Vec<SourceLine>,
    /// Indices into `source`, by the address of the line's first byte.
    lines: BTreeMap<u32, usize>,
}

/// Equal only to itself.
#[derive(Clone)]
struct SharedDebugInfo(Arc<DebugInfo>);

impl PartialEq for SharedDebugInfo {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for SharedDebugInfo {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("DWARF")
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SourceLine {
    /// Where the line's code or data went, if it made any.
    pub address: Option<u32>,
    pub number: u32,
    pub text: String,
}

impl Symbols {
    /// Reads any kind of symbol file or listing, told by its content.
    pub(crate) fn parse(path: &Path, bytes: &[u8]) -> Result<Self> {
        let symbols = if bytes.starts_with(b"\x7FELF") {
            elf::parse(bytes)
        } else {
            text::parse(&decode_checked(bytes).map_err(|cause| Error::reading(path, cause))?)
        };
        match symbols.map_err(|cause| Error::reading(path, cause))? {
            found if found == Self::default() => Err(Error::reading(
                path,
                "it holds no symbols; give a listing, an ELF file or lines of 'name = address'",
            )),
            found => Ok(found),
        }
    }

    /// Of several labels for one address, the first describes it.
    pub(crate) fn add_label(&mut self, name: &str, address: u32) {
        self.add_constant(name, address);
        self.labels.entry(address).or_insert_with(|| printable(name));
    }

    /// A label that describes just `size` bytes, unless that is 0.
    pub(crate) fn add_sized_label(&mut self, name: &str, address: u32, size: u32) {
        self.add_label(name, address);
        if size > 0 {
            self.sizes.entry(address).or_insert(size);
        }
    }

    /// The bytes of the function or object that the address lies in, if a file gave its size.
    pub fn extent(&self, address: u32) -> Option<std::ops::Range<u32>> {
        let (start, size) = self.sizes.range(..=address).next_back()?;
        Some(*start..start.saturating_add(*size)).filter(|extent| extent.contains(&address))
    }

    pub(crate) fn set_debug_info(&mut self, info: Arc<DebugInfo>) {
        self.debug_info = Some(SharedDebugInfo(info));
    }

    pub(crate) fn debug_info(&self) -> Option<&Arc<DebugInfo>> {
        self.debug_info.as_ref().map(|shared| &shared.0)
    }

    /// A constant can be used in an expression, but never describes an address.
    pub(crate) fn add_constant(&mut self, name: &str, value: u32) {
        self.values.insert(printable(name), value);
    }

    fn add_line(&mut self, address: Option<u32>, number: u32, text: &str) {
        if let Some(address) = address {
            self.lines.entry(address).or_insert(self.listed.len());
        }
        self.listed.push(SourceLine { address, number, text: printable(&text.trim_end().replace('\t', "    ")) });
    }

    /// Adds `newer`, whose names and source replace any that are here.
    pub(crate) fn merge(&mut self, newer: Self) {
        // A label that has moved, as they do when a program is assembled again, no longer describes its old place.
        let has_moved = |address: u32, name: &String| {
            newer.values.get(name).is_some_and(|new| *new != address && newer.labels.contains_key(new))
        };
        self.labels.retain(|address, name| !has_moved(*address, name));
        self.values.extend(newer.values);
        self.labels.extend(newer.labels);
        self.sizes.extend(newer.sizes);
        self.source.merge(&newer.source);
        self.debug_info = newer.debug_info.or(self.debug_info.take());
        if !newer.listed.is_empty() {
            self.listed = newer.listed;
            self.lines = newer.lines;
        }
    }

    /// The symbol of that name or, failing that, the only one that differs from it just in letter case.
    pub fn value(&self, name: &str) -> Option<u32> {
        self.values.get(name).copied().or_else(|| {
            let mut alike = self.values.iter().filter(|(known, _)| known.eq_ignore_ascii_case(name));
            alike.next().filter(|_| alike.next().is_none()).map(|(_, value)| *value)
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.values.keys().map(String::as_str)
    }

    pub fn label(&self, address: u32) -> Option<&str> {
        self.labels.get(&address).map(String::as_str)
    }

    /// The nearest label at or below the address, with the distance from it: `MainLoop+&1C`.
    pub fn describe(&self, address: u32) -> Option<String> {
        let (start, name) = self.labels.range(address.saturating_sub(LABEL_REACH)..=address).next_back()?;
        Some(match address - start {
            0 => name.clone(),
            offset => format!("{name}+&{offset:X}"),
        })
    }

    /// The address in hexadecimal, with its description if it has one.
    pub fn place(&self, address: u32) -> String {
        match self.describe(address) {
            Some(name) => format!("&{address:08X} {name}"),
            None => format!("&{address:08X}"),
        }
    }

    /// Every line of the last listing loaded.
    pub fn source(&self) -> &[SourceLine] {
        &self.listed
    }

    /// The index in [`source`](Self::source) of the line whose code starts at the address.
    pub fn line_at(&self, address: u32) -> Option<usize> {
        self.lines.get(&address).copied()
    }

    /// The index of the line that the address lies in, if it lies within the listing.
    pub fn line_containing(&self, address: u32) -> Option<usize> {
        self.lines.range(address..).next()?;
        self.lines.range(..=address).next_back().map(|(_, index)| *index)
    }
}

//! Names for addresses and numbers, and the source lines that go with them.

mod apcs;
mod data;
mod elf;
mod lines;
mod names;
mod paths;
mod reading;
mod sections;
mod source;
mod text;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use apcs::find_apcs_names;
pub use data::Datum;
pub(crate) use names::Meaning;
pub use reading::describes_code;
pub use source::{SourceFile, SourcePlace};

use self::data::Stretch;
use self::names::Definition;
use self::sections::{Linked, Unplaced};
use self::source::Source;
use crate::dwarf::DebugInfo;

/// What one file says of a program, or what several do together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Symbols {
    definitions: BTreeMap<String, Definition>,
    /// The name that describes each address.
    labels: BTreeMap<u32, String>,
    /// The sizes of functions and objects, by their addresses.
    sizes: BTreeMap<u32, u32>,
    source: Source,
    /// By the address of its first byte.
    data: BTreeMap<u32, Stretch>,
    unplaced: Vec<Unplaced>,
    linked: Vec<Linked>,
    /// Runs of the program's bytes, with their addresses, as far as the file gives them. They are not merged.
    image: Vec<(u32, Vec<u8>)>,
    debug_info: Option<SharedDebugInfo>,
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

impl Symbols {
    pub(crate) fn set_debug_info(&mut self, info: Arc<DebugInfo>) {
        self.debug_info = Some(SharedDebugInfo(info));
    }

    pub(crate) fn debug_info(&self) -> Option<&Arc<DebugInfo>> {
        self.debug_info.as_ref().map(|shared| &shared.0)
    }

    /// Adds `newer`, which wins where the two disagree.
    pub(crate) fn merge(&mut self, newer: &Self) {
        self.merge_names(newer);
        self.merge_data(newer);
        let numbers = self.source.merge(&newer.source);
        self.unplaced.extend(newer.unplaced.iter().map(|section| section.renumbered(&numbers)));
        self.linked.extend_from_slice(&newer.linked);
        self.debug_info = newer.debug_info.clone().or(self.debug_info.take());
    }
}

// OLD: to be deleted once the window and the stepper have moved to `SourcePlace`.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceLine {
    pub address: Option<u32>,
    pub number: u32,
    pub text: String,
}

impl Symbols {
    pub fn source(&self) -> Vec<SourceLine> {
        let mut all = Vec::new();
        for (file, source) in self.files().iter().enumerate() {
            for (line, text) in (1..).zip(source.lines.iter()) {
                let address = self.address_of_line(SourcePlace { file, line });
                all.push(SourceLine { address, number: line, text: text.clone() });
            }
        }
        all
    }

    fn index_of(&self, place: SourcePlace) -> usize {
        self.files()[..place.file].iter().map(|file| file.lines.len()).sum::<usize>() + place.line as usize - 1
    }

    pub fn line_containing(&self, address: u32) -> Option<usize> {
        self.place_containing(address).map(|place| self.index_of(place))
    }
}

//! What is known of a program's addresses, whatever kind of file told it.

mod data;
mod lines;
mod names;
pub(super) mod paths;
pub(super) mod sections;
pub(super) mod source;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use data::Datum;
pub(crate) use names::Meaning;
pub use source::{SourceFile, SourcePlace};

use self::data::Stretch;
use self::names::Definition;
use self::sections::{Linked, Unplaced};
use self::source::Source;
use crate::dwarf::DebugInfo;

/// What one file says of a program, or what several do together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Symbols {
    pub(super) definitions: BTreeMap<String, Definition>,
    /// The name that describes each address.
    labels: BTreeMap<u32, String>,
    /// The sizes of functions and objects, by their addresses.
    sizes: BTreeMap<u32, u32>,
    pub(super) source: Source,
    /// By the address of its first byte.
    data: BTreeMap<u32, Stretch>,
    pub(super) unplaced: Vec<Unplaced>,
    pub(super) linked: Vec<Linked>,
    /// Runs of the program's bytes, with their addresses, as far as the file gives them. They are not merged.
    pub(super) image: Vec<(u32, Vec<u8>)>,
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

    /// Adds some of the program's bytes, by which it can be told from another build.
    pub(crate) fn add_bytes(&mut self, address: u32, bytes: &[u8]) {
        match self.image.last_mut() {
            _ if bytes.is_empty() => {}
            Some((start, run)) if u64::from(*start) + run.len() as u64 == u64::from(address) => run.extend(bytes),
            _ => self.image.push((address, bytes.to_vec())),
        }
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

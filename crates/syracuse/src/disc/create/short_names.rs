//! A name that was given a tag, such as `50_~6EAH/txt` for `50%.txt`, may be too long for a disc only by that tag.

use std::collections::{BTreeMap, HashSet};

use syracuse_media::names::tags::untagged;
use syracuse_media::volume::{Entry, fold};

use super::room::Room;

/// The names in a source that have lost their tags, by their paths on the new disc.
#[derive(Default)]
pub(super) struct ShortNames(BTreeMap<Vec<String>, String>);

impl ShortNames {
    /// Drops each tag that is all that keeps a name off the disc, unless a neighbour has the name that would be left.
    pub fn shorten(&mut self, directory: &[String], entries: &mut [Entry], room: &Room) {
        if entries.iter().all(|entry| room.holds_name(&entry.name)) {
            return;
        }
        let mut taken: HashSet<String> = entries.iter().map(|entry| fold(&entry.name)).collect();
        for entry in entries.iter_mut().filter(|entry| !room.holds_name(&entry.name)) {
            if let Some(short) =
                untagged(&entry.name).filter(|short| room.holds_name(short) && taken.insert(fold(short)))
            {
                let path = [directory, std::slice::from_ref(&short)].concat();
                self.0.insert(path, std::mem::replace(&mut entry.name, short));
            }
        }
    }

    /// The source's own path for one on the new disc.
    pub fn in_source(&self, path: &[String]) -> Vec<String> {
        (0..path.len()).map(|depth| self.0.get(&path[..=depth]).unwrap_or(&path[depth]).clone()).collect()
    }

    pub fn paths(&self) -> Vec<Vec<String>> {
        self.0.keys().cloned().collect()
    }
}

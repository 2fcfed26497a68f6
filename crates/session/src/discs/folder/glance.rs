//! A quick look through a folder that may be huge, to learn that it is too much before it is indexed.

use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};

use syracuse_media::names;
use syracuse_media::volume::Entry;

use super::host_side::root::{DELETED_MARKER, LONGEST_FILE, is_litter};
use super::{HostFolder, Volume};
use crate::store::text_of;

impl HostFolder {
    /// Gives `visit` what is sure to be shown of the folder at `path`, until it objects. It gets a host path, an entry
    /// with only its kind and length, and the number of objects before it in its directory.
    pub fn glance<E>(path: &Path, mut visit: impl FnMut(&Path, &Entry, usize) -> Result<(), E>) -> Result<(), E> {
        let mut waiting = vec![path.to_owned()];
        while let Some(directory) = waiting.pop() {
            let mut children: Vec<DirEntry> = fs::read_dir(directory).into_iter().flatten().flatten().collect();
            children.sort_by_cached_key(DirEntry::file_name);
            for (others, (path, entry)) in children.iter().filter_map(surely_shown).enumerate() {
                visit(&path, &entry, others)?;
                waiting.extend(entry.is_directory.then_some(path));
            }
        }
        Ok(())
    }

    /// Where an object is on the host.
    pub fn host_path(&mut self, path: &[String]) -> Option<PathBuf> {
        match self.find(path) {
            Ok(found) => Some(self.in_full(&found.path())),
            Err(_) => self.entry(path).ok().map(|_| self.path.clone()),
        }
    }
}

/// Links and `.inf` files may be shown or not.
fn surely_shown(child: &DirEntry) -> Option<(PathBuf, Entry)> {
    let (name, path, metadata) = (text_of(&child.file_name()), child.path(), child.metadata().ok()?);
    if is_litter(&name) || names::inf_subject(&name).is_some() {
        None
    } else if metadata.is_dir() && path.join(DELETED_MARKER).symlink_metadata().is_err() {
        Some((path, Entry { is_directory: true, ..Entry::default() }))
    } else if metadata.is_file() && metadata.len() <= LONGEST_FILE {
        Some((path, Entry { length: metadata.len() as u32, ..Entry::default() }))
    } else {
        None
    }
}

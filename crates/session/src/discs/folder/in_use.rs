//! The files of host folders that a machine has read. Only a change to one of those can matter to its run, so a watch
//! costs the same however large a folder is, and sources, logs and screenshots in it set nothing off.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::discs::mark::Mark;

/// Files past this many are not followed.
const MOST_FILES: usize = 4096;

/// Each file as it was when first read, or `None` if the machine has changed it since the last look. All of a machine's
/// folders share one, since two of them may show the same file.
#[derive(Clone, Default)]
pub(crate) struct FilesInUse(Arc<Mutex<BTreeMap<PathBuf, Option<Mark>>>>);

impl FilesInUse {
    fn files(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Option<Mark>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn note_read(&self, path: PathBuf) {
        let mut files = self.files();
        if files.len() < MOST_FILES {
            files.entry(path).or_insert_with_key(|path| Some(Mark::of(path)));
        }
    }

    /// The machine is about to change this file, or this directory and all that is in it.
    pub(super) fn note_change(&self, path: &Path) {
        let mut files = self.files();
        let within = files.range_mut(path.to_owned()..).take_while(|(other, _)| other.starts_with(path));
        within.for_each(|(_, mark)| *mark = None);
    }

    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        self.files().keys().cloned().collect()
    }

    pub(crate) fn keep_only(&self, is_wanted: impl Fn(&Path) -> bool) {
        self.files().retain(|path, _| is_wanted(path));
    }

    /// The files that others have changed, each as it was and as it is.
    pub(crate) fn changes(&self) -> Vec<(PathBuf, Mark, Mark)> {
        let mut changes = Vec::new();
        for (path, mark) in self.files().iter_mut() {
            let now = Mark::of(path);
            let before = *mark.get_or_insert(now);
            if !now.has_contents_of(&before) {
                changes.push((path.clone(), before, now));
            }
        }
        changes
    }
}

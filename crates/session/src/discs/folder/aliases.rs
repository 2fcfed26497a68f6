//! A move copies and then deletes. It would leave nothing if its two ends were one file, as they are when a link, or a
//! second disc on the same folder, gives the file two names.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::host_side::naming::own_name;
use super::{FilesInUse, HostFolder};

#[cfg(unix)]
type DirectoryId = (u64, u64);
#[cfg(not(unix))]
type DirectoryId = PathBuf;

/// Where a file really is. The name has no suffix, since a copy changes that as it goes.
type RealFile = (DirectoryId, String);
/// How a file was reached: the disc's number, and the host path in that with no suffix.
type Route = (usize, PathBuf);

/// The files that may have been copied onto themselves, on any of a machine's discs. There can be many, since RISC OS
/// may copy several before it deletes the first.
#[derive(Clone, Default)]
pub(crate) struct Rewritten(Arc<Mutex<HashMap<RealFile, Route>>>);

impl Rewritten {
    fn files(&self) -> MutexGuard<'_, HashMap<RealFile, Route>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For a renaming, which gives a file another route but no second one.
    pub(super) fn clear(&self) {
        self.files().clear();
    }
}

impl HostFolder {
    /// Makes this a machine's disc number `volume`. All its folders share `rewritten` and `files_in_use`.
    pub(crate) fn join(&mut self, volume: usize, rewritten: &Rewritten, files_in_use: &FilesInUse) {
        self.files_in_use = files_in_use.clone();
        self.volume = volume;
        self.rewritten = rewritten.clone();
    }

    #[cfg(unix)]
    fn directory_id(&self, directory: &Path) -> Option<DirectoryId> {
        use cap_std::fs::MetadataExt;
        self.root.dir.metadata(directory).ok().map(|metadata| (metadata.dev(), metadata.ino()))
    }

    #[cfg(not(unix))]
    fn directory_id(&self, directory: &Path) -> Option<DirectoryId> {
        self.in_full(directory).canonicalize().ok()
    }

    fn real_file(&self, path: &Path) -> Option<RealFile> {
        let real = Path::new(".").join(self.root.behind_link(path).ok()?);
        Some((self.directory_id(real.parent()?)?, own_name(real.file_name()?)))
    }

    fn route(&self, path: &Path) -> Route {
        (self.volume, path.with_file_name(own_name(path.file_name().unwrap_or_default())))
    }

    /// For when a file has been replaced. Only one that has kept its length can have been copied onto itself.
    pub(super) fn note_rewriting(&self, path: &Path, has_same_length: bool) {
        let Some(file) = self.real_file(path) else { return };
        if has_same_length {
            self.rewritten.files().insert(file, self.route(path));
        } else {
            self.rewritten.files().remove(&file);
        }
    }

    /// Whether deleting a file would delete what has been written under another of its names. Says so once.
    pub(super) fn is_its_own_copy(&self, path: &Path) -> bool {
        let is_file = self.root.dir.symlink_metadata(path).is_ok_and(|metadata| metadata.is_file());
        let written_by = self.real_file(path).filter(|_| is_file).and_then(|file| self.rewritten.files().remove(&file));
        written_by.is_some_and(|route| route != self.route(path))
    }
}

//! What can be told of a host file without reading it.

use std::fs::{self, Metadata};
use std::path::Path;

use crate::store::{FileId, Stamp};

/// While this stays the same, so does the file, or its absence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Mark {
    found: Option<(FileId, Stamp)>,
    /// When anything about it last changed. Unlike its date, a tool cannot put this back.
    touched: (i64, i64),
}

#[cfg(unix)]
fn touched(metadata: &Metadata) -> (i64, i64) {
    use std::os::unix::fs::MetadataExt;
    (metadata.ctime(), metadata.ctime_nsec())
}

#[cfg(not(unix))]
fn touched(_: &Metadata) -> (i64, i64) {
    (0, 0)
}

impl Mark {
    pub(crate) fn of(path: &Path) -> Self {
        let Some(metadata) = fs::metadata(path).ok().filter(Metadata::is_file) else { return Self::default() };
        let id = FileId::at(path).unwrap_or_default();
        Self { found: Some((id, Stamp::of(&metadata))), touched: touched(&metadata) }
    }

    /// `None` if there is no such file.
    pub(crate) fn length(&self) -> Option<u64> {
        self.found.map(|(_, stamp)| stamp.length)
    }

    /// As far as its date and length say.
    pub(crate) fn has_contents_of(&self, other: &Self) -> bool {
        self.found == other.found
    }
}

//! Telling one host file from another, and one moment of a file from the next.

use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

/// Zero where the host does not say.
fn nanoseconds(time: io::Result<SystemTime>) -> u64 {
    let since_1970 = time.ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    since_1970.unwrap_or_default().as_nanos() as u64
}

/// What a file keeps when it is renamed, moved within its volume, touched or written, and what a copy does not share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FileId {
    /// Hosts give a deleted file's number to the next new one, so it is not enough alone.
    number: u64,
    created: u64,
}

impl FileId {
    pub(crate) fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let number = std::os::unix::fs::MetadataExt::ino(metadata);
        #[cfg(not(unix))]
        let number = 0;
        Self { number, created: nanoseconds(metadata.created()) }
    }

    pub(crate) fn at(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().map(|metadata| Self::of(&metadata))
    }

    /// The name that the file has in `folder`, if it is there.
    pub(crate) fn find_in(self, folder: &Path) -> Option<PathBuf> {
        let entries = fs::read_dir(folder).ok()?.flatten();
        entries.map(|entry| entry.path()).find(|path| Self::at(path) == Some(self))
    }

    /// Whether the file was certainly there at that time.
    pub(crate) fn is_older_than(self, time: SystemTime) -> bool {
        self.created != 0 && self.created < nanoseconds(Ok(time))
    }
}

/// While this stays the same, nobody has written to the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub length: u64,
    /// In nanoseconds since 1970.
    pub modified: u64,
}

impl Stamp {
    pub(crate) fn of(metadata: &Metadata) -> Self {
        Self { length: metadata.len(), modified: nanoseconds(metadata.modified()) }
    }
}

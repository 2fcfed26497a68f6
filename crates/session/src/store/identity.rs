//! Telling one host file from another, and one moment of a file from the next.

use std::fs::{self, File, Metadata};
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
#[derive(Clone, Copy, Debug, Default, Eq, Serialize, Deserialize)]
pub(crate) struct FileId {
    number: u64,
    created: u64,
}

impl PartialEq for FileId {
    /// Unix gives a deleted file's number to the next new one, so it is not enough alone. NTFS never does, while Windows
    /// gives a new file the date of one that has just had its name. On FAT neither is sure, so what goes by this
    /// checks contents as well.
    fn eq(&self, other: &Self) -> bool {
        let is_number_enough = cfg!(windows) && self.number != 0;
        self.number == other.number && (is_number_enough || self.created == other.created)
    }
}

impl FileId {
    #[cfg(unix)]
    fn of_metadata(metadata: &Metadata) -> Self {
        Self { number: std::os::unix::fs::MetadataExt::ino(metadata), created: nanoseconds(metadata.created()) }
    }

    #[cfg(unix)]
    pub(crate) fn of(file: &File) -> io::Result<Self> {
        Ok(Self::of_metadata(&file.metadata()?))
    }

    #[cfg(unix)]
    pub(crate) fn at(path: &Path) -> Option<Self> {
        Some(Self::of_metadata(&path.metadata().ok()?))
    }

    #[cfg(windows)]
    pub(crate) fn of(file: &File) -> io::Result<Self> {
        let number = winapi_util::file::information(file)?.file_index();
        Ok(Self { number, created: nanoseconds(file.metadata()?.created()) })
    }

    #[cfg(windows)]
    pub(crate) fn at(path: &Path) -> Option<Self> {
        Self::of(winapi_util::Handle::from_path_any(path).ok()?.as_file()).ok()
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

//! The host's side of a folder: what one of its objects is, and writing a file safely.

use std::ffi::OsStr;
use std::fmt;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use cap_std::fs::{Dir, File, Metadata, OpenOptions};
use syracuse_media::file_type;
use syracuse_media::inf::Inf;
use syracuse_media::names;
use syracuse_media::volume::{Entry, LOCKED, PUBLIC_READ, READ, WRITE};

use super::naming::{fitted, own_name};
use super::scan::scan;
use crate::report::cause;
use crate::store::{Replacement, text_of};

pub(crate) const USUAL_ATTRIBUTES: u8 = READ | WRITE | PUBLIC_READ;
/// RISC OS 3 takes lengths and pointers for signed.
pub(crate) const LONGEST_FILE: u64 = i32::MAX as u64;
/// With a process's number, the name under which a file is written before it replaces another.
const TEMPORARY_PREFIX: &str = ".syracuse-";
/// Is in a directory that the guest has deleted, but that holds something which the guest could not see.
pub(crate) const DELETED_MARKER: &str = ".syracuse-deleted";

/// Why something in a host folder is not shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unshown {
    /// macOS, Windows or Syracuse left it there.
    Litter,
    /// A link that leads out of the folder, or nowhere.
    StrayLink,
    /// A link to a directory that holds it.
    Loop,
    /// A device, a pipe or a socket.
    NotAFile,
    TooLarge,
    /// A directory that the guest has deleted, and that holds only what is not shown.
    Deleted,
    Unreadable(String),
}

impl fmt::Display for Unshown {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Litter => write!(f, "it is the host system's own housekeeping"),
            Self::StrayLink => write!(f, "it is a link that is absolute, or leads out of the folder or nowhere"),
            Self::Loop => write!(f, "it is a link to a folder that holds it"),
            Self::NotAFile => write!(f, "it is a device, a pipe or a socket"),
            Self::TooLarge => write!(f, "RISC OS cannot hold a file of 2 GB or more"),
            Self::Deleted => write!(f, "it was deleted in RISC OS, and holds nothing that RISC OS can see"),
            Self::Unreadable(cause) => write!(f, "it cannot be read: {cause}"),
        }
    }
}

pub(crate) fn is_litter(host_name: &str) -> bool {
    let is_number = |text: &str| text.parse::<u32>().is_ok();
    names::is_litter(host_name)
        || host_name == DELETED_MARKER
        || host_name.strip_prefix(TEMPORARY_PREFIX).is_some_and(is_number)
}

pub(crate) fn temporary_beside(path: &Path) -> PathBuf {
    path.with_file_name(format!("{TEMPORARY_PREFIX}{}", std::process::id()))
}

/// Paths are from the folder, and none leads out of it.
pub(crate) struct Root {
    pub dir: Dir,
    /// Seconds by which the guest's clock is ahead of UTC.
    pub utc_offset: i64,
}

impl Root {
    pub(crate) fn changed_at(&self, directory: &Path) -> Option<SystemTime> {
        Some(self.dir.metadata(directory).ok()?.modified().ok()?.into_std())
    }

    /// Whether anything at all has this name, even a link that leads nowhere.
    pub(crate) fn is_taken(&self, path: &Path) -> bool {
        self.dir.symlink_metadata(path).is_ok()
    }

    /// What a file or a directory is, or a link to one.
    fn inspect(&self, directory: &Path, host_name: &OsStr) -> Result<Metadata, Unshown> {
        let path = directory.join(host_name);
        let mut metadata = self.dir.symlink_metadata(&path).map_err(|error| Unshown::Unreadable(cause(&error)))?;
        if metadata.is_symlink() {
            metadata = self.dir.metadata(&path).map_err(|_| Unshown::StrayLink)?;
            if metadata.is_dir() && self.leads_back(directory, &path) {
                return Err(Unshown::Loop);
            }
        } else if metadata.is_dir() && self.is_deleted(&path) {
            return Err(Unshown::Deleted);
        }
        if !metadata.is_file() && !metadata.is_dir() {
            Err(Unshown::NotAFile)
        } else if metadata.is_file() && metadata.len() > LONGEST_FILE {
            Err(Unshown::TooLarge)
        } else {
            Ok(metadata)
        }
    }

    /// Whether a link in `directory` leads to one of the directories by which it was reached.
    fn leads_back(&self, directory: &Path, link: &Path) -> bool {
        let Ok(target) = self.dir.canonicalize(link) else { return true };
        let holds = |ancestor: &Path| self.dir.canonicalize(ancestor).is_ok_and(|real| real.starts_with(&target));
        directory.ancestors().any(holds)
    }

    pub(crate) fn is_deleted(&self, directory: &Path) -> bool {
        self.is_taken(&directory.join(DELETED_MARKER))
            && scan(self, directory).is_ok_and(|contents| contents.objects.is_empty())
    }

    /// An object under its own name, with all that its `.inf` file says.
    pub(crate) fn describe(&self, directory: &Path, host_name: &OsStr, inf: Option<&Inf>) -> Result<Entry, Unshown> {
        let metadata = self.inspect(directory, host_name)?;
        let mut entry = Entry { name: own_name(host_name), attributes: USUAL_ATTRIBUTES, ..Entry::default() };
        let date = self.date_of(&metadata);
        if metadata.is_dir() {
            entry.is_directory = true;
            (entry.load, entry.exec) = file_type::stamp(file_type::DATA, date);
        } else {
            entry.length = metadata.len() as u32;
            (entry.load, entry.exec) = names::addressing(&text_of(host_name)).addresses(date);
        }
        if let Some(inf) = inf {
            inf.apply(&mut entry);
            entry.name = fitted(&entry.name);
        }
        if metadata.is_file() && metadata.permissions().readonly() && entry.attributes & LOCKED == 0 {
            entry.attributes = entry.attributes & !WRITE | LOCKED;
        }
        Ok(entry)
    }

    fn date_of(&self, metadata: &Metadata) -> u64 {
        let modified = metadata.modified().ok().and_then(|time| time.into_std().duration_since(UNIX_EPOCH).ok());
        let since = modified.unwrap_or_default();
        let seconds = (since.as_secs() as i64).saturating_add(self.utc_offset);
        syracuse_riscos::date::from_unix(seconds) + u64::from(since.subsec_millis() / 10)
    }

    /// None unless this is a `.inf` file that can describe `subject`.
    pub(crate) fn read_inf(&self, directory: &Path, inf_name: &OsStr, subject: &OsStr) -> Option<Inf> {
        let path = directory.join(inf_name);
        self.dir.metadata(&path).ok().filter(|metadata| metadata.is_file() && metadata.len() <= Inf::MAX_BYTES)?;
        let mut bytes = Vec::new();
        self.dir.open(path).ok()?.take(Inf::MAX_BYTES).read_to_end(&mut bytes).ok()?;
        Inf::parse(&bytes, &text_of(subject))
    }

    pub(crate) fn open_to_write(&self, path: &Path) -> io::Result<File> {
        self.dir.open_with(path, OpenOptions::new().write(true))
    }

    /// Makes an empty file that is to replace `old`, and so has its permissions.
    pub(crate) fn create_like(&self, path: &Path, old: &Path) -> io::Result<File> {
        let file = self.dir.open_with(path, OpenOptions::new().write(true).create_new(true))?;
        let _ = self.dir.metadata(old).and_then(|old| file.set_permissions(old.permissions()));
        Ok(file)
    }

    /// The file that a link leads to, which is the one to replace; any other path stands for itself.
    pub(crate) fn behind_link(&self, path: &Path) -> io::Result<PathBuf> {
        let is_link = self.dir.symlink_metadata(path).is_ok_and(|metadata| metadata.is_symlink());
        if is_link { self.dir.canonicalize(path) } else { Ok(path.to_owned()) }
    }

    /// Creates or replaces a file in one step.
    pub(crate) fn put(&self, path: &Path, data: &[u8], date: Option<u64>) -> io::Result<()> {
        let mut replacement = Replacement::within(&self.dir, &self.behind_link(path)?)?;
        if !data.is_empty() {
            replacement.write_all(data)?;
            replacement.file().sync_data()?;
        }
        self.set_date_of(replacement.file(), date);
        replacement.commit_unsynced()
    }

    pub(crate) fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.dir.rename(from, &self.dir, to)
    }

    /// A host that will not take a date keeps its own, which is no reason to fail.
    pub(crate) fn set_date(&self, path: &Path, date: Option<u64>) {
        if let Ok(file) = self.open_to_write(path).or_else(|_| self.dir.open(path)) {
            self.set_date_of(&file.into_std(), date);
        }
    }

    fn set_date_of(&self, file: &std::fs::File, date: Option<u64>) {
        let Some(date) = date else { return };
        let Ok(seconds) = u64::try_from(syracuse_riscos::date::to_unix(date) - self.utc_offset) else { return };
        let since = Duration::from_secs(seconds) + Duration::from_millis(date % 100 * 10);
        let _ = file.set_modified(UNIX_EPOCH + since);
    }

    pub(crate) fn set_read_only(&self, path: &Path, is_read_only: bool) -> io::Result<()> {
        let mut permissions = self.dir.metadata(path)?.permissions();
        if permissions.readonly() == is_read_only {
            return Ok(());
        }
        #[cfg(unix)]
        {
            use cap_std::fs::PermissionsExt;
            const ANYONE_WRITES: u32 = 0o222;
            const OWNER_WRITES: u32 = 0o200;
            let mode = permissions.mode();
            permissions.set_mode(if is_read_only { mode & !ANYONE_WRITES } else { mode | OWNER_WRITES });
        }
        #[cfg(not(unix))]
        permissions.set_readonly(is_read_only);
        self.dir.set_permissions(path, permissions)
    }
}

//! A host folder as a RISC OS disc.
//!
//! Every access goes through a capability on the folder, so no name and no link leads out of it. Types and addresses
//! are in `,xxx` and `,load-exec` suffixes or in `.inf` files, and a locked file is one that the host has read-only.

mod index;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use cap_std::fs::{Dir, File, OpenOptions};
use syracuse_media::file_type;
use syracuse_media::names::{self, Inf, Suffix};
use syracuse_media::volume::{Entry, Volume, VolumeError, compare, fold, walk_past_damage};

pub(crate) use self::index::text_of;
use self::index::{Index, Item, TEMPORARY_PREFIX, read_inf};
use crate::error::cause;

const LOCKED: u8 = 1 << 3;
const READ_ONLY_ATTRIBUTES: u8 = 0x11 | LOCKED;
const USUAL_ATTRIBUTES: u8 = 0x13;
/// RISC OS 3 takes lengths and pointers for signed.
const LONGEST_FILE: u64 = i32::MAX as u64;
/// How many directories' names are remembered.
const INDEX_LIMIT: usize = 64;

type Result<T> = std::result::Result<T, VolumeError>;

pub struct HostFolder {
    root: Dir,
    name: String,
    read_only: bool,
    /// Seconds by which the guest's clock is ahead of UTC.
    utc_offset: i64,
    /// For an application's folder: the name of the one directory in the disc's root, which is the folder itself.
    application: Option<String>,
    indexes: HashMap<PathBuf, Index>,
}

/// An object that exists.
struct Found {
    directory: PathBuf,
    item: Item,
    entry: Entry,
}

impl Found {
    fn path(&self) -> PathBuf {
        self.directory.join(&self.item.host_name)
    }

    fn unlocked(self) -> Result<Self> {
        if self.entry.attributes & LOCKED == 0 { Ok(self) } else { Err(VolumeError::Locked) }
    }

    fn file(self) -> Result<Self> {
        if self.entry.is_directory { Err(VolumeError::IsDirectory) } else { Ok(self) }
    }
}

pub(crate) fn volume_error(error: io::Error) -> VolumeError {
    use io::ErrorKind as Kind;
    match error.kind() {
        Kind::NotFound | Kind::NotADirectory => VolumeError::NotFound,
        Kind::AlreadyExists => VolumeError::AlreadyExists,
        Kind::IsADirectory => VolumeError::IsDirectory,
        Kind::DirectoryNotEmpty => VolumeError::DirectoryNotEmpty,
        Kind::PermissionDenied | Kind::ReadOnlyFilesystem => VolumeError::ReadOnly,
        Kind::StorageFull | Kind::QuotaExceeded | Kind::FileTooLarge => VolumeError::DiscFull,
        Kind::InvalidFilename | Kind::InvalidInput => VolumeError::BadName,
        _ => VolumeError::Other(cause(&error)),
    }
}

fn directory_entry(name: &str) -> Entry {
    Entry { name: name.to_owned(), is_directory: true, attributes: USUAL_ATTRIBUTES, ..Entry::default() }
}

impl HostFolder {
    /// Shows a folder's contents as the root of a disc called `name`. An application's folder, one that has a `!Run`
    /// and a name that starts with `!`, is shown as the one application on the disc.
    pub fn open(path: &Path, name: &str) -> io::Result<Self> {
        let mut folder = Self::contents(path, name)?;
        let own_name = names::from_host(&text_of(path.canonicalize()?.file_name().unwrap_or_default())).0;
        if own_name.starts_with('!') && folder.entry(&["!Run".to_owned()]).is_ok() {
            folder.application = Some(own_name);
        }
        Ok(folder)
    }

    /// Shows a folder's contents as the root of the disc, whatever they are.
    pub(crate) fn contents(path: &Path, name: &str) -> io::Result<Self> {
        let root = Dir::open_ambient_dir(path, cap_std::ambient_authority())?;
        root.entries()?;
        let (name, indexes) = (name.to_owned(), HashMap::new());
        Ok(Self { root, name, read_only: false, utc_offset: 0, application: None, indexes })
    }

    pub(crate) fn configured(self, read_only: bool, utc_offset: i64) -> Self {
        Self { read_only, utc_offset, ..self }
    }

    /// The files and folders that are not shown because another has the same RISC OS name, as paths in the folder.
    pub fn hidden_by_name(&mut self) -> Vec<PathBuf> {
        let directories = walk_past_damage(self).0.into_iter().filter(|(_, entry)| entry.is_directory);
        let mut hidden = Vec::new();
        for path in directories.map(|(path, _)| path).chain([Vec::new()]) {
            if let Ok(directory) = self.directory(&path)
                && let Ok(index) = self.index(&directory)
            {
                let directory = directory.strip_prefix(".").unwrap_or(&directory);
                hidden.extend(index.hidden.iter().map(|name| directory.join(name)));
            }
        }
        hidden.sort();
        hidden
    }

    /// The part of a path that lies within the folder.
    fn inside<'a>(&self, path: &'a [String]) -> Result<&'a [String]> {
        match (&self.application, path) {
            (None, _) => Ok(path),
            (Some(application), [first, rest @ ..]) if fold(first) == fold(application) => Ok(rest),
            _ => Err(VolumeError::NotFound),
        }
    }

    fn index(&mut self, directory: &Path) -> Result<&Index> {
        if !self.indexes.get(directory).is_some_and(|index| index.is_current(&self.root, directory)) {
            if self.indexes.len() >= INDEX_LIMIT {
                self.indexes.clear();
            }
            let index = Index::scan(&self.root, directory).map_err(|_| VolumeError::NotFound)?;
            self.indexes.insert(directory.to_owned(), index);
        }
        Ok(&self.indexes[directory])
    }

    /// The host path of a directory.
    fn directory(&mut self, path: &[String]) -> Result<PathBuf> {
        let mut directory = PathBuf::from(".");
        for name in self.inside(path)? {
            let item = self.index(&directory)?.items.get(&fold(name)).ok_or(VolumeError::NotFound)?;
            directory.push(&item.host_name);
        }
        Ok(directory)
    }

    /// `None` for what the guest is not shown: links that lead out or nowhere, devices, pipes and enormous files.
    fn describe(&self, directory: &Path, item: &Item) -> Option<Entry> {
        let metadata = self.root.metadata(directory.join(&item.host_name)).ok()?;
        let seconds = metadata.modified().ok().and_then(|time| time.into_std().duration_since(UNIX_EPOCH).ok());
        let since = seconds.unwrap_or_default();
        let date = file_type::date_from_unix(since.as_secs() as i64 + self.utc_offset);
        let date = date + u64::from(since.subsec_millis() / 10);
        if metadata.is_dir() {
            let (load, exec) = file_type::stamp(file_type::DATA, date);
            return Some(Entry { load, exec, ..directory_entry(&item.name) });
        }
        if !metadata.is_file() || metadata.len() > LONGEST_FILE {
            return None;
        }
        let inf = item.inf.as_ref().and_then(|inf| read_inf(&self.root, &directory.join(inf)));
        let (load, exec) = match inf.and_then(|inf| inf.addresses()) {
            Some(addresses) => addresses,
            None => item.suffix.unwrap_or(Suffix::Type(file_type::TEXT)).addresses(date),
        };
        let attributes = if metadata.permissions().readonly() { READ_ONLY_ATTRIBUTES } else { USUAL_ATTRIBUTES };
        let length = metadata.len() as u32;
        Some(Entry { name: item.name.clone(), is_directory: false, load, exec, length, attributes })
    }

    fn find(&mut self, path: &[String]) -> Result<Found> {
        let (leaf, parents) = path.split_last().ok_or(VolumeError::IsDirectory)?;
        if self.inside(path)?.is_empty() {
            return Err(VolumeError::IsDirectory);
        }
        let directory = self.directory(parents)?;
        let item = self.index(&directory)?.items.get(&fold(leaf)).cloned().ok_or(VolumeError::NotFound)?;
        let entry = self.describe(&directory, &item).ok_or(VolumeError::NotFound)?;
        Ok(Found { directory, item, entry })
    }

    fn find_to_change(&mut self, path: &[String]) -> Result<Found> {
        if self.read_only { Err(VolumeError::ReadOnly) } else { self.find(path) }
    }

    /// The host directory in which an object may be made, and its name.
    fn place<'a>(&mut self, path: &'a [String]) -> Result<(PathBuf, &'a String)> {
        let (leaf, parents) = path.split_last().ok_or(VolumeError::BadName)?;
        if self.read_only || (self.application.is_some() && parents.is_empty()) {
            return Err(VolumeError::ReadOnly);
        }
        let host_name = names::to_host(leaf);
        if !names::is_valid(leaf) || names::is_litter(&host_name) || host_name.starts_with(TEMPORARY_PREFIX) {
            return Err(VolumeError::BadName);
        }
        Ok((self.directory(parents)?, leaf))
    }

    /// Refuses a host name that is taken by something the guest cannot see, which must not be lost.
    fn vacant(&self, path: PathBuf) -> Result<PathBuf> {
        if self.root.symlink_metadata(&path).is_ok() { Err(VolumeError::AlreadyExists) } else { Ok(path) }
    }

    fn open_to_write(&mut self, path: &[String]) -> Result<File> {
        let found = self.find_to_change(path)?.file()?.unlocked()?;
        self.root.open_with(found.path(), OpenOptions::new().write(true)).map_err(volume_error)
    }

    fn set_date(&self, file: std::fs::File, entry: &Entry) {
        let Some(date) = entry.date() else { return };
        if let Ok(seconds) = u64::try_from(file_type::date_to_unix(date) - self.utc_offset) {
            let _ =
                file.set_modified(UNIX_EPOCH + Duration::from_secs(seconds) + Duration::from_millis(date % 100 * 10));
        }
    }

    /// Creates or replaces a host file in one step.
    fn put(&self, path: &Path, data: &[u8], dated_as: Option<&Entry>) -> Result<()> {
        let temporary = path.with_file_name(format!("{TEMPORARY_PREFIX}{}", std::process::id()));
        let _ = self.root.remove_file(&temporary);
        let write = || {
            let mut file = self.root.open_with(&temporary, OpenOptions::new().write(true).create_new(true))?;
            file.write_all(data)?;
            let _ = self.root.metadata(path).and_then(|old| file.set_permissions(old.permissions()));
            file.sync_data()?;
            if let Some(entry) = dated_as {
                self.set_date(file.into_std(), entry);
            }
            self.root.rename(&temporary, &self.root, path)
        };
        write().inspect_err(|_| drop(self.root.remove_file(&temporary))).map_err(volume_error)
    }

    /// Gives an existing file new addresses, in its `.inf` or its name, and returns its host path.
    fn readdress(&self, found: &Found, entry: &Entry) -> Result<PathBuf> {
        if let Some(inf_name) = &found.item.inf {
            let inf_path = found.directory.join(inf_name);
            let mut inf: Inf = read_inf(&self.root, &inf_path).ok_or(VolumeError::NotFound)?;
            inf.update(entry);
            self.put(&inf_path, inf.to_string().as_bytes(), None)?;
            return Ok(found.path());
        }
        let same_addresses = (entry.load, entry.exec) == (found.entry.load, found.entry.exec);
        if same_addresses || (entry.file_type().is_some() && entry.file_type() == found.entry.file_type()) {
            return Ok(found.path());
        }
        let renamed = self.vacant(found.directory.join(names::host_name(entry)))?;
        self.root.rename(found.path(), &self.root, &renamed).map_err(volume_error)?;
        Ok(renamed)
    }

    fn set_locked(&self, path: &Path, locked: bool) -> io::Result<()> {
        let mut permissions = self.root.metadata(path)?.permissions();
        if permissions.readonly() == locked {
            return Ok(());
        }
        #[cfg(unix)]
        {
            use cap_std::fs::PermissionsExt;
            // Unlocking must not let other users write.
            permissions.set_mode(if locked { permissions.mode() & !0o222 } else { permissions.mode() | 0o200 });
        }
        #[cfg(not(unix))]
        permissions.set_readonly(locked);
        self.root.set_permissions(path, permissions)
    }
}

impl Volume for HostFolder {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn entry(&mut self, path: &[String]) -> Result<Entry> {
        match (path, &self.application) {
            ([], _) => Ok(directory_entry("$")),
            ([_], Some(application)) => self.inside(path).map(|_| directory_entry(application)),
            _ => self.find(path).map(|found| found.entry),
        }
    }

    fn list(&mut self, path: &[String]) -> Result<Vec<Entry>> {
        if let ([], Some(application)) = (path, &self.application) {
            return Ok(vec![directory_entry(application)]);
        }
        let directory = self.directory(path)?;
        self.index(&directory)?;
        let items = self.indexes[&directory].items.values();
        let mut entries: Vec<Entry> = items.filter_map(|item| self.describe(&directory, item)).collect();
        entries.sort_unstable_by(|a, b| compare(&a.name, &b.name));
        Ok(entries)
    }

    fn read(&mut self, path: &[String], offset: u32, length: u32) -> Result<Vec<u8>> {
        let found = self.find(path)?.file()?;
        let mut data = Vec::with_capacity(found.entry.length.saturating_sub(offset).min(length) as usize);
        let mut file = self.root.open(found.path()).map_err(|_| VolumeError::Other("access denied".into()))?;
        file.seek(SeekFrom::Start(offset.into())).map_err(volume_error)?;
        file.take(length.into()).read_to_end(&mut data).map_err(volume_error)?;
        Ok(data)
    }

    fn write(&mut self, path: &[String], offset: u32, data: &[u8]) -> Result<()> {
        if u64::from(offset) + data.len() as u64 > LONGEST_FILE {
            return Err(VolumeError::DiscFull);
        }
        let mut file = self.open_to_write(path)?;
        file.seek(SeekFrom::Start(offset.into())).and_then(|_| file.write_all(data)).map_err(volume_error)
    }

    fn save(&mut self, path: &[String], load: u32, exec: u32, data: &[u8]) -> Result<()> {
        let (directory, name) = self.place(path)?;
        let entry = Entry { name: name.clone(), load, exec, ..Entry::default() };
        match self.find(path) {
            Ok(found) => {
                let found = found.file()?.unlocked()?;
                let entry = Entry { name: found.entry.name.clone(), ..entry };
                self.put(&found.path(), data, Some(&entry))?;
                self.readdress(&found, &entry).map(drop)
            }
            Err(_) => self.put(&self.vacant(directory.join(names::host_name(&entry)))?, data, Some(&entry)),
        }
    }

    fn set_length(&mut self, path: &[String], length: u32) -> Result<()> {
        if u64::from(length) > LONGEST_FILE {
            return Err(VolumeError::DiscFull);
        }
        self.open_to_write(path)?.set_len(length.into()).map_err(volume_error)
    }

    fn set_info(&mut self, path: &[String], load: u32, exec: u32, attributes: u8) -> Result<()> {
        let found = match self.find_to_change(path).and_then(Found::file) {
            // A host directory has nowhere to keep these.
            Err(VolumeError::IsDirectory) => return Ok(()),
            found => found?,
        };
        let entry = Entry { load, exec, ..found.entry.clone() };
        let path = self.readdress(&found, &entry)?;
        if entry.date() != found.entry.date()
            && let Ok(file) =
                self.root.open_with(&path, OpenOptions::new().write(true)).or_else(|_| self.root.open(&path))
        {
            self.set_date(file.into_std(), &entry);
        }
        self.set_locked(&path, attributes & LOCKED != 0).map_err(volume_error)
    }

    fn create_directory(&mut self, path: &[String]) -> Result<()> {
        match self.entry(path) {
            Ok(entry) if entry.is_directory => return Ok(()),
            Ok(_) => return Err(VolumeError::AlreadyExists),
            Err(_) => {}
        }
        let (directory, name) = self.place(path)?;
        self.root.create_dir(directory.join(names::host_name(&directory_entry(name)))).map_err(volume_error)
    }

    fn remove(&mut self, path: &[String]) -> Result<()> {
        let found = self.find_to_change(path)?.unlocked()?;
        let is_real_directory = self.root.symlink_metadata(found.path()).is_ok_and(|metadata| metadata.is_dir());
        let removed =
            if is_real_directory { self.root.remove_dir(found.path()) } else { self.root.remove_file(found.path()) };
        removed.map_err(volume_error)?;
        found.item.inf.map_or(Ok(()), |inf| self.root.remove_file(found.directory.join(inf)).map_err(volume_error))
    }

    fn rename(&mut self, from: &[String], to: &[String]) -> Result<()> {
        let found = self.find_to_change(from)?.unlocked()?;
        let (directory, name) = self.place(to)?;
        let is_itself = match self.find(to) {
            Ok(other) if other.path() == found.path() => true,
            Ok(_) => return Err(VolumeError::AlreadyExists),
            Err(_) => false,
        };
        let renamed = Entry { name: name.clone(), ..found.entry.clone() };
        let host_name = if found.item.inf.is_some() { names::to_host(name) } else { names::host_name(&renamed) };
        let mut moves = vec![(found.path(), directory.join(&host_name))];
        if let Some(inf) = &found.item.inf {
            moves.push((found.directory.join(inf), directory.join(host_name + ".inf")));
        }
        for (old, new) in &moves {
            // On a host that ignores letter case, a change of case alone finds the object itself in the way.
            let is_same_object = is_itself && self.root.canonicalize(old).ok() == self.root.canonicalize(new).ok();
            let is_listed = |mut entries: cap_std::fs::ReadDir| {
                entries.any(|entry| entry.is_ok_and(|entry| Some(entry.file_name().as_os_str()) == new.file_name()))
            };
            if !is_same_object && (!is_itself || self.root.read_dir(&directory).is_ok_and(is_listed)) {
                self.vacant(new.clone())?;
            }
        }
        moves.iter().try_for_each(|(old, new)| self.root.rename(old, &self.root, new)).map_err(volume_error)
    }

    fn space(&mut self) -> Result<(u64, u64)> {
        // The host's own figures would make one run differ from the next, and are beyond what RISC OS 3 can count.
        Ok((if self.read_only { 0 } else { 256 << 20 }, 512 << 20))
    }
}

//! Making, moving and deleting objects, without harm to anything that the guest cannot see.

use std::ffi::{OsStr, OsString};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use syracuse_media::names;
use syracuse_media::volume::{Entry, Volume, VolumeError};

use super::freshness::Accuracy;
use super::host_side::naming::{fitted, full_name, gives_addresses, has_false_suffix, host_names, own_name, suffix_of};
use super::host_side::root::{DELETED_MARKER, Unshown, is_litter};
use super::host_side::scan::Object;
use super::index::Item;
use super::{Found, HostFolder, Result, directory_entry};
use crate::report::{Message, shown, volume_error};
use crate::store::text_of;

/// The most bytes in a name that hosts take.
const LONGEST_HOST_NAME: usize = 255;
/// How the `._name` files start in which macOS keeps what a foreign file system cannot.
const APPLE_DOUBLE: [u8; 4] = [0x00, 0x05, 0x16, 0x07];

pub(super) fn with_extension(host_name: &OsStr, extension: &str) -> OsString {
    let mut extended = host_name.to_owned();
    extended.push(extension);
    extended
}

impl HostFolder {
    /// The host directory in which an object may be made, and the name that it will be shown by.
    pub(super) fn place(&mut self, path: &[String]) -> Result<(PathBuf, String)> {
        let (leaf, parents) = path.split_last().ok_or(VolumeError::BadName)?;
        if self.read_only || (self.application.is_some() && parents.is_empty()) {
            return Err(VolumeError::ReadOnly);
        }
        if !names::is_valid(leaf) {
            return Err(VolumeError::BadName);
        }
        let name = fitted(leaf);
        if name != *leaf {
            self.spellings.insert(name.clone(), names::to_host(leaf).into());
        }
        Ok((self.directory(parents)?, name))
    }

    /// A vacant host name that shows as `entry`, now and in later runs. `old` is the object, if it exists already.
    pub(super) fn choose_host_name(
        &mut self,
        directory: &Path,
        entry: &Entry,
        old: Option<&Found>,
    ) -> Result<OsString> {
        let old_name = old.map(|old| old.item.object.host_name.clone());
        let has_inf = old.is_some_and(|old| old.item.object.inf.is_some());
        let leaving = old_name.as_deref().filter(|_| old.is_some_and(|old| old.directory == directory));
        let hints: Vec<OsString> = old_name.iter().chain(self.spellings.get(&entry.name)).cloned().collect();

        self.index(directory, Accuracy::Names)?;
        let index = &self.directories[directory].index;
        let keeps_all = |host_name: &OsString| {
            let text = text_of(host_name);
            let gives_the_rest = match (entry.is_directory, has_inf) {
                (true, _) => suffix_of(host_name).is_none(),
                (false, true) => !has_false_suffix(host_name, entry),
                (false, false) => gives_addresses(host_name, entry),
            };
            let room = LONGEST_HOST_NAME - if has_inf { ".inf".len() } else { 0 };
            let could_be_inf = !entry.is_directory && names::inf_subject(&text).is_some();
            gives_the_rest
                && host_name.len() <= room
                && !is_litter(&text)
                && (!could_be_inf || hints.contains(host_name))
        };
        let candidates: Vec<OsString> = host_names(entry, &hints).into_iter().filter(keeps_all).collect();
        let lasting = candidates.iter().filter(|name| index.name_in_a_later_run(name, leaving) == entry.name);
        let for_now = candidates.iter().filter(|name| own_name(name) == entry.name);
        let mut suitable = lasting.chain(for_now).peekable();
        suitable.peek().ok_or(VolumeError::BadName)?;

        let own_inf = old.filter(|_| leaving.is_some()).and_then(|old| old.item.object.inf.as_deref());
        let is_free = |host_name: &&OsString| {
            // A stray `.inf` file must not come to describe it.
            let would_be_described = |extension| {
                let inf_name = with_extension(host_name, extension);
                let is_inf = has_inf || self.root.read_inf(directory, &inf_name, host_name).is_some();
                is_inf && !self.is_vacant(directory, &inf_name, own_inf)
            };
            self.is_vacant(directory, host_name, leaving) && ![".inf", ".INF"].into_iter().any(would_be_described)
        };
        suitable.find(is_free).cloned().ok_or(VolumeError::AlreadyExists)
    }

    /// Whether nothing has a host name, unless it is the object called `own`.
    fn is_vacant(&self, directory: &Path, host_name: &OsStr, own: Option<&OsStr>) -> bool {
        if own == Some(host_name) || !self.root.is_taken(&directory.join(host_name)) {
            return true;
        }
        // On a host that ignores letter case, a change of case alone finds the object itself in the way.
        let is_own_in_any_case =
            own.is_some_and(|own| text_of(own).to_lowercase() == text_of(host_name).to_lowercase());
        let lacks_it =
            |mut entries: cap_std::fs::ReadDir| !entries.any(|it| it.is_ok_and(|it| it.file_name() == host_name));
        is_own_in_any_case && self.root.dir.read_dir(directory).is_ok_and(lacks_it)
    }

    /// Puts an object in the index, after a change that we have made to it.
    pub(super) fn record(&mut self, found: &Found) {
        self.note_change(&found.path());
        let known = self.directories.entry(found.directory.clone()).or_default();
        known.index.insert(found.item.clone());
        known.freshness.note_own_change(self.root.changed_at(&found.directory));
        self.refresh(&found.directory, found.item.clone());
    }

    pub(super) fn record_new(&mut self, directory: PathBuf, host_name: OsString, entry: Entry) {
        let name = entry.name.clone();
        let object =
            Object { entry: Entry { name: own_name(&host_name), ..entry }, host_name, inf: None, gives_way: false };
        self.record(&Found { directory, item: Item { name, object, draft: None } });
    }

    /// Takes an object out of the index, after we have moved or deleted it.
    fn record_absence(&mut self, found: &Found) {
        let known = self.directories.entry(found.directory.clone()).or_default();
        // The directory came back into view because of what it held, and must not vanish when that has gone.
        if known.index.items().len() == 1 {
            let _ = self.root.dir.remove_file(found.directory.join(DELETED_MARKER));
        }
        known.index.remove(&found.item.name);
        known.freshness.note_own_change(self.root.changed_at(&found.directory));
    }

    /// Moves what we know of a directory and all within it, or with no new path forgets it.
    fn move_known(&mut self, from: &Path, to: Option<&Path>) {
        let paths = self.directories.range(from.to_owned()..).map(|(path, _)| path);
        let within: Vec<PathBuf> = paths.take_while(|path| path.starts_with(from)).cloned().collect();
        for path in within {
            if let (Some(known), Some(to), Ok(rest)) = (self.directories.remove(&path), to, path.strip_prefix(from)) {
                self.directories.insert(to.iter().chain(rest).collect(), known);
            }
        }
    }

    pub(super) fn make_directory(&mut self, path: &[String]) -> Result<()> {
        match self.entry(path) {
            Ok(entry) if entry.is_directory => return Ok(()),
            Ok(_) => return Err(VolumeError::AlreadyExists),
            Err(_) => {}
        }
        let (directory, name) = self.place(path)?;
        let entry = directory_entry(&name);
        let mut host_name = OsString::from(names::to_host(&name));
        let usual = directory.join(&host_name);
        if self.root.is_deleted(&usual) {
            self.root.dir.remove_file(usual.join(DELETED_MARKER)).map_err(volume_error)?;
        } else {
            host_name = self.choose_host_name(&directory, &entry, None)?;
            self.root.dir.create_dir(directory.join(&host_name)).map_err(volume_error)?;
        }
        self.record_new(directory, host_name, entry);
        Ok(())
    }

    pub(super) fn delete(&mut self, path: &[String]) -> Result<()> {
        let mut found = self.find_to_change(path)?.unlocked()?;
        if self.is_its_own_copy(&found.path()) {
            return Err(VolumeError::Other("this file and its copy are one file on the host".into()));
        }
        let is_failed_copy = found.item.draft.as_ref().is_some_and(|draft| draft.is_incomplete_copy());
        self.discard_draft(&mut found)?;
        if is_failed_copy {
            // RISC OS is clearing up. The file that the copy was to replace has its name back.
            return Ok(());
        }
        if self.root.dir.symlink_metadata(found.path()).is_ok_and(|metadata| metadata.is_dir()) {
            self.delete_directory(&found.path())?;
        } else {
            self.root.dir.remove_file(found.path()).map_err(volume_error)?;
        }
        self.move_known(&found.path(), None);
        if let Some(inf_name) = &found.item.object.inf {
            self.root.dir.remove_file(found.directory.join(inf_name)).map_err(volume_error)?;
        }
        self.record_absence(&found);
        Ok(())
    }

    /// A directory that looks empty is deleted for the guest. It stays on the host if it holds anything of the user's.
    fn delete_directory(&mut self, directory: &Path) -> Result<()> {
        let index = self.index(directory, Accuracy::Now)?;
        if !index.items().is_empty() {
            return Err(VolumeError::DirectoryNotEmpty);
        }
        let unshown = index.unshown.clone();
        let result = match unshown.iter().find(|(name, reason)| !self.is_housekeeping(directory, name, reason)) {
            Some((name, reason)) => self.root.dir.create(directory.join(DELETED_MARKER)).map(|_| {
                if *reason != Unshown::Deleted {
                    let (folder, name) = (shown(&self.in_full(directory)), shown(name.as_ref()));
                    let text =
                        format!("{folder} stays on the host, since the machine cannot see {name} in it: {reason}");
                    self.messages.push(Message::Warning(text));
                }
            }),
            None => unshown
                .iter()
                .try_for_each(|(name, _)| self.root.dir.remove_file(directory.join(name)))
                .and_then(|()| self.root.dir.remove_dir(directory)),
        };
        result.map_err(volume_error)
    }

    /// Whether a file is only the host's note about a directory or its contents, and means nothing without them.
    fn is_housekeeping(&self, directory: &Path, host_name: &OsStr, reason: &Unshown) -> bool {
        let path = directory.join(host_name);
        let is_file = self.root.dir.symlink_metadata(&path).is_ok_and(|metadata| metadata.is_file());
        let is_apple_double = || -> io::Result<bool> {
            let mut start = Vec::new();
            self.root.dir.open(&path)?.take(APPLE_DOUBLE.len() as u64).read_to_end(&mut start)?;
            Ok(start.is_empty() || start == APPLE_DOUBLE)
        };
        let may_be_anything = text_of(host_name).starts_with("._");
        *reason == Unshown::Litter && is_file && (!may_be_anything || is_apple_double().unwrap_or(false))
    }

    pub(super) fn move_object(&mut self, from: &[String], to: &[String]) -> Result<()> {
        let mut found = self.find_to_change(from)?.unlocked()?;
        if found.item.draft.is_some() {
            self.finish_draft(found)?;
            found = self.find(from)?;
        }
        let (directory, name) = self.place(to)?;
        if self.find(to).is_ok_and(|other| other.path() != found.path()) {
            return Err(VolumeError::AlreadyExists);
        }
        let entry = Entry { name, ..found.item.entry() };
        self.rewritten.clear();
        self.rehouse(found, directory, entry).map(drop)
    }

    /// Gives an object the host name, and its `.inf` file the contents, that make it `entry` in `directory`.
    pub(super) fn rehouse(&mut self, old: Found, directory: PathBuf, entry: Entry) -> Result<Found> {
        let host_name = self.choose_host_name(&directory, &entry, Some(&old))?;
        let inf_name = old.item.object.inf.as_ref().map(|_| with_extension(&host_name, ".inf"));
        let name = entry.name.clone();
        let own = if inf_name.is_some() { name.clone() } else { own_name(&host_name) };
        let object = Object { host_name, inf: inf_name, entry: Entry { name: own, ..entry }, ..old.item.object };
        let new = Found { directory, item: Item { name, object, draft: None } };

        let inf = self.inf_of(&old);
        self.root.move_with_links(&old.path(), &new.path()).map_err(volume_error)?;
        if let (Some((old_path, mut inf)), Some(inf_name)) = (inf, &new.item.object.inf) {
            let new_path = new.directory.join(inf_name);
            if let Err(error) = self.root.move_with_links(&old_path, &new_path) {
                let _ = self.root.move_with_links(&new.path(), &old.path());
                return Err(volume_error(error));
            }
            let name = full_name(&new.item.object.host_name);
            let name = if fitted(&name) == new.item.name { name } else { new.item.name.clone() };
            if inf.name().as_ref() != Some(&name) {
                inf.update(&Entry { name, ..new.item.object.entry.clone() });
                self.root.put(&new_path, inf.to_string().as_bytes(), None).map_err(volume_error)?;
            }
        }
        self.move_known(&old.path(), Some(&new.path()));
        self.record_absence(&old);
        self.record(&new);
        Ok(new)
    }
}

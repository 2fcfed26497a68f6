//! A host folder as a RISC OS disc.
//!
//! Every access goes through a capability on the folder, so no name and no link leads out of it. Types and addresses
//! are in `,xxx` and `,load-exec` suffixes, in extensions or in `.inf` files. `docs/hostfs.md` gives the rules.

mod aliases;
mod changes;
mod draft;
mod freshness;
mod glance;
mod host_side;
mod in_use;
mod index;
mod inf_files;
mod placing;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsString;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::Instant;

use cap_std::fs::Dir;
use syracuse_machine::{FileRequest, Reply};
use syracuse_media::names;
use syracuse_media::volume::{Entry, LOCKED, Volume, VolumeError, fold, walk_by};

pub(crate) use self::aliases::Rewritten;
pub(crate) use self::draft::unfinished_name;
use self::freshness::{Accuracy, Freshness};
pub use self::host_side::root::Unshown;
use self::host_side::root::{Root, USUAL_ATTRIBUTES};
use self::host_side::{naming, scan};
pub(crate) use self::in_use::FilesInUse;
use self::index::{Index, Item};
use crate::report::{Message, cause, volume_error};
use crate::store::{full, text_of};

/// No disc of RISC OS 3's has more free. On a host with more room than this, every run is told the same.
const MOST_FREE_SPACE: u64 = 512 << 20;
const MOST_TOTAL_SPACE: u64 = 1 << 30;
/// How many of a watched directory's objects are looked at in one go, so that a huge one never holds the machine up.
const OBJECTS_IN_A_LOOK: usize = 256;

type Result<T> = std::result::Result<T, VolumeError>;

pub struct HostFolder {
    root: Root,
    /// Where the folder was when it was opened.
    path: PathBuf,
    /// The same in full, with its links followed.
    real_path: PathBuf,
    /// The host directory that is the disc's root.
    top: PathBuf,
    name: String,
    read_only: bool,
    /// Only a running machine needs long names to be shortened.
    is_for_guest: bool,
    /// For an application's folder: the name of the one directory in the disc's root, which is the folder itself.
    application: Option<String>,
    /// Every directory that the guest has been in, by its host path, so that its names stay as they were given.
    directories: BTreeMap<PathBuf, Known>,
    /// The host names that cannot be worked out from RISC OS's, so that a copy of `Привет.txt` is called that too.
    spellings: HashMap<String, OsString>,
    /// Its number among the machine's HostFS discs.
    volume: usize,
    rewritten: Rewritten,
    files_in_use: FilesInUse,
    /// The host paths of files and their drafts, where a draft has been left and the user not yet told.
    left_drafts: BTreeSet<(PathBuf, PathBuf)>,
    /// The guest's paths of the open files that it has been seen to start replacing.
    started: BTreeSet<Vec<String>>,
    pub(crate) messages: Vec<Message>,
}

#[derive(Default)]
struct Known {
    index: Index,
    freshness: Freshness,
    /// Where in the index the next look for changes starts.
    next_look: usize,
}

/// An object that exists.
struct Found {
    directory: PathBuf,
    item: Item,
}

impl Found {
    fn path(&self) -> PathBuf {
        self.directory.join(&self.item.object.host_name)
    }

    /// The host file that the guest reads and writes.
    fn data_path(&self) -> PathBuf {
        self.item.draft.as_ref().map_or_else(|| self.path(), |draft| self.directory.join(&draft.host_name))
    }

    fn unlocked(self) -> Result<Self> {
        if self.item.entry().attributes & LOCKED == 0 { Ok(self) } else { Err(VolumeError::Locked) }
    }

    fn file(self) -> Result<Self> {
        if self.item.object.entry.is_directory { Err(VolumeError::IsDirectory) } else { Ok(self) }
    }
}

/// A refusal to read is not the protected disc that a refusal to write is.
fn reading_error(error: io::Error) -> VolumeError {
    match error.kind() {
        io::ErrorKind::PermissionDenied => VolumeError::Other(cause(&error)),
        _ => volume_error(error),
    }
}

fn without_dot(path: &Path) -> &Path {
    path.strip_prefix(".").unwrap_or(path)
}

fn directory_entry(name: &str) -> Entry {
    Entry { name: name.to_owned(), is_directory: true, attributes: USUAL_ATTRIBUTES, ..Entry::default() }
}

impl HostFolder {
    /// Shows a folder's contents as the root of a disc called `name`. An application's folder, one that has a `!Run`
    /// and a name that starts with `!`, is shown as the one application on the disc.
    pub fn open(path: &Path, name: &str) -> io::Result<Self> {
        let mut folder = Self::contents(path, name)?;
        let own_name = naming::own_name(path.canonicalize()?.file_name().unwrap_or_default());
        if own_name.starts_with('!') && folder.entry(&["!Run".to_owned()]).is_ok() {
            folder.application = Some(own_name);
        } else if let Some(root) = folder.described_root() {
            folder.top = root.path();
        }
        Ok(folder)
    }

    /// Some tools unpack a disc as one directory, with a `.inf` file that says that it is `$`.
    fn described_root(&mut self) -> Option<Found> {
        let directory = PathBuf::from(".");
        let items = self.index(&directory, Accuracy::Names).ok()?.items();
        let item = items.front().filter(|item| items.len() == 1 && item.object.entry.is_directory)?.clone();
        let found = Found { directory, item };
        self.inf_of(&found)?.1.is_root().then_some(found)
    }

    /// Shows a folder's contents as the root of the disc, whatever they are.
    pub(crate) fn contents(path: &Path, name: &str) -> io::Result<Self> {
        let dir = Dir::open_ambient_dir(path, cap_std::ambient_authority())?;
        dir.entries()?;
        Ok(Self {
            root: Root { dir, utc_offset: 0 },
            path: path.to_owned(),
            real_path: full(path),
            top: PathBuf::from("."),
            name: name.to_owned(),
            read_only: false,
            is_for_guest: false,
            application: None,
            directories: BTreeMap::new(),
            spellings: HashMap::new(),
            volume: 0,
            rewritten: Rewritten::default(),
            files_in_use: FilesInUse::default(),
            left_drafts: BTreeSet::new(),
            started: BTreeSet::new(),
            messages: Vec::new(),
        })
    }

    /// Makes the folder ready to be given to a machine.
    pub(crate) fn configured(mut self, read_only: bool, utc_offset: i64) -> Self {
        self.is_for_guest = true;
        self.read_only = read_only;
        self.root.utc_offset = utc_offset;
        self.directories.clear();
        self
    }

    /// Reads every directory whose names are not known already.
    fn index_all(&mut self) {
        walk_by(|path| {
            if path.is_empty() && self.application.is_some() {
                return self.list(path);
            }
            let directory = self.directory(path)?;
            let items = self.index(&directory, Accuracy::Names)?.items();
            Ok(items.iter().filter(|item| item.object.entry.is_directory).map(Item::entry).collect())
        });
    }

    /// Everything in the folder that is neither shown nor a `.inf` file in use, by its path in the folder, and why.
    pub fn unshown(&mut self) -> Vec<(PathBuf, Unshown)> {
        self.index_all();
        let mut unshown = Vec::new();
        for (directory, known) in &self.directories {
            let directory = without_dot(directory);
            unshown.extend(known.index.unshown.iter().map(|(name, reason)| (directory.join(name), reason.clone())));
        }
        unshown.sort_by(|a, b| a.0.cmp(&b.0));
        unshown
    }

    /// The objects that are shown with a tag because a neighbour has their name, by their paths in the folder.
    pub fn namesakes(&mut self) -> Vec<PathBuf> {
        self.index_all();
        let mut namesakes = Vec::new();
        for (directory, known) in &self.directories {
            let items = known.index.items().iter().filter(|item| item.is_namesake());
            namesakes.extend(items.map(|item| without_dot(directory).join(&item.object.host_name)));
        }
        namesakes.sort();
        namesakes
    }

    /// Answers the requests that a folder can answer better than any [`Volume`] could.
    pub(crate) fn serve(&mut self, request: &FileRequest<'_>) -> Option<Result<Reply>> {
        match *request {
            FileRequest::List { path, start, count } => {
                Some(self.list_part(path, start as usize, count as usize).map(Reply::Entries))
            }
            FileRequest::Fingerprint { path } => Some(self.fingerprint(path).map(Reply::Fingerprint)),
            _ => None,
        }
    }

    /// Up to `count` of a directory's entries from the `start`th, in time that depends on `count` alone.
    fn list_part(&mut self, path: &[String], start: usize, count: usize) -> Result<Vec<Entry>> {
        if let ([], Some(application)) = (path, &self.application) {
            return Ok([directory_entry(application)].into_iter().skip(start).take(count).collect());
        }
        let directory = self.directory(path)?;
        let known = self.directories.get(&directory).map_or(0, |known| known.index.items().len());
        let need = match start {
            0 if count >= known => Accuracy::Now,
            0 => Accuracy::Details,
            _ => Accuracy::Names,
        };
        let part = |index: &Index| -> Vec<Item> {
            let items = index.items();
            items.range(start.min(items.len())..).take(count).cloned().collect()
        };
        let mut items = part(self.index(&directory, need)?);
        if need != Accuracy::Now {
            let refreshed = items.into_iter().map(|item| self.refresh(&directory, item));
            items = match refreshed.collect() {
                Some(items) => items,
                None => part(self.index(&directory, Accuracy::Now)?),
            };
        }
        Ok(items.iter().map(|item| self.shown(item)).collect())
    }

    fn shown(&self, item: &Item) -> Entry {
        let mut entry = item.entry();
        if !self.is_for_guest {
            let full_name = naming::full_name(&item.object.host_name);
            if naming::fitted(&full_name) == entry.name {
                entry.name = full_name;
            }
        }
        entry
    }

    /// A number that changes when a directory's catalogue does.
    fn fingerprint(&mut self, path: &[String]) -> Result<u64> {
        if path.is_empty() && self.application.is_some() {
            return Ok(0);
        }
        let directory = self.directory(path)?;
        let count = self.index(&directory, Accuracy::Names)?.items().len();
        let need = if count <= OBJECTS_IN_A_LOOK { Accuracy::Details } else { self.look_at_next_objects(&directory) };
        Ok(self.index(&directory, need)?.fingerprint())
    }

    /// Refreshes the next few of a directory's objects, and says what more is needed.
    fn look_at_next_objects(&mut self, directory: &Path) -> Accuracy {
        let Some(known) = self.directories.get_mut(directory) else { return Accuracy::Now };
        let items = known.index.items();
        let start = if known.next_look < items.len() { known.next_look } else { 0 };
        let items: Vec<Item> = items.range(start..).take(OBJECTS_IN_A_LOOK).cloned().collect();
        known.next_look = start + items.len();
        let are_all_there = items.into_iter().all(|item| self.refresh(directory, item).is_some());
        if are_all_there { Accuracy::Names } else { Accuracy::Now }
    }

    /// A host path as the user would give it.
    fn in_full(&self, path: &Path) -> PathBuf {
        self.path.join(without_dot(path))
    }

    /// The part of a path that lies within the folder.
    fn inside<'a>(&self, path: &'a [String]) -> Result<&'a [String]> {
        match (&self.application, path) {
            (None, _) => Ok(path),
            (Some(application), [first, rest @ ..]) if fold(first) == fold(application) => Ok(rest),
            _ => Err(VolumeError::NotFound),
        }
    }

    fn index(&mut self, directory: &Path, need: Accuracy) -> Result<&Index> {
        let changed_at = self.root.changed_at(directory);
        let known = self.directories.entry(directory.to_owned()).or_default();
        if known.freshness.is_stale(changed_at, need) {
            let started = Instant::now();
            let mut freshness = known.freshness.at_reading(changed_at);
            known.index.update(scan::scan(&self.root, directory).map_err(reading_error)?);
            for Item { name, object, .. } in known.index.items() {
                let is_unusual = *name != names::from_host(&text_of(&object.host_name)).0
                    || naming::has_needless_suffix(&object.host_name);
                if object.inf.is_none() && is_unusual {
                    self.spellings.insert(name.clone(), object.host_name.clone());
                }
            }
            freshness.rest(started.elapsed(), known.index.items().len() + known.index.unshown.len());
            known.freshness = freshness;
        }
        Ok(&known.index)
    }

    /// Has a directory read again before it is next used.
    fn forget_names(&mut self, directory: &Path) {
        self.directories.entry(directory.to_owned()).or_default().freshness = Freshness::default();
    }

    /// The host path of a directory.
    fn directory(&mut self, path: &[String]) -> Result<PathBuf> {
        let mut directory = self.top.clone();
        for name in self.inside(path)? {
            let item = self.index(&directory, Accuracy::Names)?.get(name).filter(|item| item.object.entry.is_directory);
            directory.push(&item.ok_or(VolumeError::NotFound)?.object.host_name);
        }
        Ok(directory)
    }

    /// Brings an item up to date with the host. None if it has gone, or is no longer what it was.
    fn refresh(&mut self, directory: &Path, mut item: Item) -> Option<Item> {
        let object = &mut item.object;
        let inf = match &object.inf {
            Some(inf_name) => Some(self.root.read_inf(directory, inf_name, &object.host_name)?),
            None => None,
        };
        let entry = self.root.describe(directory, &object.host_name, inf.as_ref()).ok();
        object.entry = entry.filter(|entry| entry.name == object.entry.name)?;
        self.directories.get_mut(directory)?.index.insert(item.clone());
        Some(item)
    }

    fn find(&mut self, path: &[String]) -> Result<Found> {
        let (leaf, parents) = path.split_last().ok_or(VolumeError::IsDirectory)?;
        if self.inside(path)?.is_empty() {
            return Err(VolumeError::IsDirectory);
        }
        let directory = self.directory(parents)?;
        let item = self.index(&directory, Accuracy::Names)?.get(leaf).cloned().ok_or(VolumeError::NotFound)?;
        let item = match self.refresh(&directory, item) {
            Some(item) => item,
            None => self.index(&directory, Accuracy::Now)?.get(leaf).cloned().ok_or(VolumeError::NotFound)?,
        };
        Ok(Found { directory, item })
    }

    fn find_to_change(&mut self, path: &[String]) -> Result<Found> {
        if self.read_only {
            return Err(VolumeError::ReadOnly);
        }
        let found = self.find(path)?;
        self.note_change(&found.path());
        Ok(found)
    }

    /// As [`host_path`](Self::host_path), by a name that other folders agree on.
    pub(crate) fn real_path_of(&mut self, path: &[String]) -> Option<PathBuf> {
        self.find(path).ok().map(|found| self.real_path.join(without_dot(&found.path())))
    }

    /// For before the guest changes an object, so that a watch does not take it for a new build.
    fn note_change(&self, path: &Path) {
        self.files_in_use.note_change(&self.real_path.join(without_dot(path)));
    }
}

impl Drop for HostFolder {
    fn drop(&mut self) {
        self.abandon_drafts();
        self.messages.iter().for_each(|message| log::warn!("{}", message.text()));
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
            _ => self.find(path).map(|found| self.shown(&found.item)),
        }
    }

    fn list(&mut self, path: &[String]) -> Result<Vec<Entry>> {
        self.list_part(path, 0, usize::MAX)
    }

    fn read(&mut self, path: &[String], offset: u32, length: u32) -> Result<Vec<u8>> {
        let found = self.find(path)?.file()?;
        if self.is_for_guest {
            self.files_in_use.note_read(self.real_path.join(without_dot(&found.path())));
        }
        let mut data = Vec::with_capacity(found.item.entry().length.saturating_sub(offset).min(length) as usize);
        let mut file = self.root.dir.open(found.data_path()).map_err(reading_error)?;
        file.seek(SeekFrom::Start(offset.into())).map_err(reading_error)?;
        file.take(length.into()).read_to_end(&mut data).map_err(reading_error)?;
        Ok(data)
    }

    fn write(&mut self, path: &[String], offset: u32, data: &[u8]) -> Result<()> {
        self.write_at(path, offset, data)
    }

    fn save(&mut self, path: &[String], load: u32, exec: u32, data: &[u8]) -> Result<()> {
        self.save_file(path, load, exec, data)
    }

    fn set_length(&mut self, path: &[String], length: u32) -> Result<()> {
        self.resize(path, length)
    }

    fn set_info(&mut self, path: &[String], load: u32, exec: u32, attributes: u8) -> Result<()> {
        self.change_info(path, load, exec, attributes)
    }

    fn create_directory(&mut self, path: &[String]) -> Result<()> {
        self.make_directory(path)
    }

    fn remove(&mut self, path: &[String]) -> Result<()> {
        self.delete(path)
    }

    fn rename(&mut self, from: &[String], to: &[String]) -> Result<()> {
        self.move_object(from, to)
    }

    fn inf(&mut self, path: &[String]) -> Option<syracuse_media::inf::Inf> {
        let found = if path.is_empty() { self.described_root()? } else { self.find(path).ok()? };
        self.inf_of(&found).map(|(_, inf)| inf)
    }

    fn space(&mut self) -> Result<(u64, u64)> {
        // Some network file systems cannot say, or say that they have no size.
        let host = fs4::statvfs(&self.path).ok().filter(|host| host.total_space() > 0);
        let (free, total) = host.map_or((u64::MAX, u64::MAX), |host| (host.available_space(), host.total_space()));
        Ok((if self.read_only { 0 } else { free.min(MOST_FREE_SPACE) }, total.min(MOST_TOTAL_SPACE)))
    }
}

//! What `disc create` is given to put on a disc: a folder, an archive, a disc or one file.

use std::collections::{BTreeSet, HashSet};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use syracuse_media::adfs::Format;
use syracuse_media::inf::Inf;
use syracuse_media::names;
use syracuse_media::volume::{Entry, READ, Volume, VolumeError, WRITE};
use syracuse_media::{Error, Note, NoteKind, Options};
use syracuse_session::{HostFolder, SavedChanges, Unshown};

use super::label;
use super::room::Room;
use super::short_names::ShortNames;
use super::target::OldImage;
use crate::disc::changes;
use crate::disc::contents::{self, InputContents, MountedVolume, path_text};
use crate::disc::findings::about;

const NAMESAKES: &str = "these have the same RISC OS names as others beside them";

pub(super) struct FileSource {
    pub path: PathBuf,
    /// If it is an ADFS disc.
    pub disc: Option<SourceDisc>,
    holder: SourceKind,
    old_target: OldImage,
    /// Where the old target was found in it.
    passed_over: BTreeSet<PathBuf>,
    short_names: ShortNames,
}

pub(super) struct SourceDisc {
    pub name: String,
    pub boot_option: u8,
    pub format: Format,
    /// It is a restored disc or an overlay, and no image.
    pub is_own_file: bool,
}

impl SourceDisc {
    fn of(path: &Path, mounted: &MountedVolume) -> Option<SourceDisc> {
        Some(SourceDisc {
            name: mounted.volume.name(),
            boot_option: mounted.boot_option?,
            format: mounted.nearest_format?,
            is_own_file: File::open(path).and_then(|file| SavedChanges::is_own_file(&file)).unwrap_or(false),
        })
    }
}

enum SourceKind {
    Folder(Box<HostFolder>),
    /// With the notes on an archive's members.
    Volume(Box<dyn Volume>, Vec<Note>),
    File(Entry),
}

/// Something in a source that no disc can hold.
pub(super) struct LeftOut {
    pub line: String,
    /// Leaving it out is not work left undone.
    pub is_expected: bool,
}

impl FileSource {
    /// A `.inf` file that describes one of them is not a source itself.
    pub fn open_all(
        paths: &[PathBuf],
        options: &Options,
        changes: &changes::ChangesArgs,
        old_target: &OldImage,
    ) -> Result<Vec<FileSource>, String> {
        let sources = paths.iter().map(|path| FileSource::open(path, options, changes, old_target));
        let mut sources = sources.collect::<Result<Vec<_>, _>>()?;
        let infs: HashSet<PathBuf> = sources.iter().filter_map(FileSource::inf_in_use).collect();
        sources.retain(|source| !source.path.canonicalize().is_ok_and(|path| infs.contains(&path)));
        Ok(sources)
    }

    fn open(
        path: &Path,
        options: &Options,
        changes: &changes::ChangesArgs,
        old_target: &OldImage,
    ) -> Result<FileSource, String> {
        let mut disc = None;
        let holder = if path.is_dir() {
            SourceKind::Folder(Box::new(HostFolder::open(path, "Source").map_err(|error| about(path, error))?))
        } else {
            match changes.with(options, |changes| contents::open_with(path, options, changes)) {
                Ok((InputContents::Volumes(mut set), notes)) if set.len() == 1 => {
                    let only = set.remove(0);
                    let mounted = only.mount(false).map_err(|error| about(path, error))?;
                    disc = SourceDisc::of(path, &mounted);
                    SourceKind::Volume(mounted.volume, notes)
                }
                Ok((InputContents::Volumes(_), _)) => {
                    return Err(about(path, "it holds several discs; extract them first"));
                }
                Ok((InputContents::Rom(_), _)) | Err(Error::Unrecognised | Error::Empty) => {
                    SourceKind::File(describe_file(path).map_err(|error| about(path, error))?)
                }
                Err(error) => return Err(about(path, error)),
            }
        };
        Ok(FileSource {
            path: path.to_owned(),
            disc,
            holder,
            old_target: old_target.clone(),
            passed_over: BTreeSet::new(),
            short_names: ShortNames::default(),
        })
    }

    fn inf_in_use(&self) -> Option<PathBuf> {
        let found = match self.holder {
            SourceKind::Folder(_) => label::beside_folder(&self.path),
            SourceKind::Volume(..) => None,
            SourceKind::File(_) => label::beside(&self.path),
        };
        found?.0.canonicalize().ok()
    }

    /// A directory as it is to be stored. Paths here are those on the new disc, and each listing starts at the root.
    pub fn list(&mut self, path: &[String], room: &Room) -> Result<Vec<Entry>, VolumeError> {
        if path.is_empty() {
            self.short_names = ShortNames::default();
        }
        let own_path = self.short_names.in_source(path);
        let mut entries = match &mut self.holder {
            SourceKind::Folder(folder) => {
                let mut entries = folder.list(&own_path)?;
                let mut host_path =
                    |entry: &Entry| folder.host_path(&[&own_path, std::slice::from_ref(&entry.name)].concat());
                let is_old_target = |entry: &mut Entry| self.old_target.is(entry, || host_path(entry));
                let old_targets: Vec<Entry> = entries.extract_if(.., is_old_target).collect();
                self.passed_over.extend(old_targets.iter().filter_map(host_path));
                entries
            }
            SourceKind::Volume(volume, _) => volume.list(&own_path)?,
            SourceKind::File(entry) => vec![entry.clone()],
        };
        // A disc's names are its own, whatever they look like.
        if self.disc.is_none() {
            self.short_names.shorten(path, &mut entries, room);
        }
        Ok(entries)
    }

    /// What the user calls an object, if it is this source's.
    pub fn describe(&mut self, path: &[String]) -> Option<String> {
        let path = self.short_names.in_source(path);
        match &mut self.holder {
            SourceKind::Folder(folder) => folder.host_path(&path).map(|path| path.display().to_string()),
            SourceKind::Volume(volume, _) => {
                volume.entry(&path).ok().map(|_| format!("{} in {}", path_text(&path), self.path.display()))
            }
            SourceKind::File(entry) => (path == [entry.name.clone()]).then(|| self.path.display().to_string()),
        }
    }

    /// A line for each object that is stored under a shorter name.
    pub fn renamed(&mut self) -> Vec<String> {
        let paths = self.short_names.paths();
        let line = |path: Vec<String>| Some(format!("{} is stored as {}", self.describe(&path)?, path_text(&path)));
        paths.into_iter().filter_map(line).collect()
    }

    pub fn inf(&mut self, path: &[String]) -> Option<Inf> {
        match &mut self.holder {
            SourceKind::Folder(folder) => folder.inf(path),
            SourceKind::Volume(volume, _) => volume.inf(path),
            SourceKind::File(_) => None,
        }
    }

    pub fn read(&mut self, path: &[String], offset: u32, length: u32) -> Result<Vec<u8>, VolumeError> {
        let path = &self.short_names.in_source(path);
        match &mut self.holder {
            SourceKind::Folder(folder) => folder.read(path, offset, length),
            SourceKind::Volume(volume, _) => volume.read(path, offset, length),
            SourceKind::File(_) => {
                read_part(&self.path, offset, length).map_err(|error| VolumeError::Other(error.to_string()))
            }
        }
    }

    /// An error if two files would have one name, since neither can be preferred.
    pub fn left_out(&mut self) -> Result<Vec<LeftOut>, String> {
        let note = |name: &Path, reason: Unshown| LeftOut {
            line: about(&self.path.join(name), format!("left out, because {reason}")),
            is_expected: matches!(reason, Unshown::Litter),
        };
        match &mut self.holder {
            SourceKind::Folder(folder) => {
                let namesakes: Vec<String> = folder.namesakes().iter().map(|name| name.display().to_string()).collect();
                if !namesakes.is_empty() {
                    return Err(about(&self.path, format!("{NAMESAKES}: {}; rename them", namesakes.join(", "))));
                }
                let replaced = self.passed_over.iter().map(|path| LeftOut {
                    line: about(path, "left out, because it is the file that is being replaced"),
                    is_expected: true,
                });
                Ok(folder.unshown().into_iter().map(|(name, reason)| note(&name, reason)).chain(replaced).collect())
            }
            SourceKind::Volume(_, notes) => {
                let namesakes = notes.iter().filter(|note| matches!(note.kind, NoteKind::Namesake(_)));
                let namesakes: Vec<&str> = namesakes.map(|note| note.member.as_str()).collect();
                if !namesakes.is_empty() {
                    let remedy = "`syracuse disc extract` gives them other names";
                    return Err(about(&self.path, format!("{NAMESAKES}: {}; {remedy}", namesakes.join(", "))));
                }
                let describe = |note: &Note| LeftOut {
                    line: about(&self.path, note),
                    is_expected: !matches!(note.kind, NoteKind::Damaged(_)),
                };
                Ok(notes.iter().map(describe).collect())
            }
            SourceKind::File(_) => Ok(Vec::new()),
        }
    }
}

fn read_part(path: &Path, offset: u32, length: u32) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    let mut data = Vec::new();
    file.seek(SeekFrom::Start(offset.into()))?;
    file.take(length.into()).read_to_end(&mut data).map(|_| data)
}

fn describe_file(path: &Path) -> io::Result<Entry> {
    let host_name = path.file_name().unwrap_or_default().to_string_lossy();
    let metadata = path.metadata()?;
    let age = metadata.modified()?.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let (load, exec) = names::addressing(&host_name).addresses(syracuse_riscos::date::from_unix(age.as_secs() as i64));
    let name = names::from_host(&host_name).0;
    let mut entry = Entry { name, load, exec, attributes: READ | WRITE, ..Entry::default() };
    label::beside(path).unwrap_or_default().1.apply(&mut entry);
    // No disc is large enough for one that is longer still.
    entry.length = u32::try_from(metadata.len()).unwrap_or(u32::MAX);
    Ok(entry)
}

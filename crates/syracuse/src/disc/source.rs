//! What `disc create` is given to put on a disc: a folder, an archive, a disc or one file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use syracuse_media::names::{self, Inf};
use syracuse_media::volume::{Entry, READ, Volume, VolumeError, WRITE};
use syracuse_media::{Error, Options, file_type};
use syracuse_session::{HostFolder, Unshown};

use super::contents::{self, Contents};
use super::{about, changes, label};

pub(super) struct Source {
    pub path: PathBuf,
    holder: Holder,
}

enum Holder {
    Folder(Box<HostFolder>),
    /// With the host paths of an archive's members that are not among its files.
    Volume(Box<dyn Volume>, Vec<String>),
    File(Entry),
}

/// Something in a source that no disc can hold.
pub(super) struct LeftOut {
    pub line: String,
    /// Leaving it out is not work left undone.
    pub is_expected: bool,
}

impl Source {
    pub fn open(path: &Path, options: &Options, changes: &changes::Args) -> Result<Source, String> {
        let holder = if path.is_dir() {
            Holder::Folder(Box::new(HostFolder::open(path, "Source").map_err(|error| about(path, error))?))
        } else {
            match changes.with(options, |changes| contents::open_with(path, options, changes)) {
                Ok(Contents::Volumes(mut set)) if set.len() == 1 => {
                    let only = set.remove(0);
                    let dropped = only.dropped_members();
                    Holder::Volume(only.mount(false).map_err(|error| about(path, error))?.volume, dropped)
                }
                Ok(Contents::Volumes(_)) => return Err(about(path, "it holds several discs; extract them first")),
                Ok(Contents::Rom(_)) | Err(Error::Unrecognised | Error::Empty) => {
                    Holder::File(describe_file(path).map_err(|error| about(path, error))?)
                }
                Err(error) => return Err(about(path, error)),
            }
        };
        Ok(Source { path: path.to_owned(), holder })
    }

    pub fn list(&mut self, path: &[String]) -> Result<Vec<Entry>, VolumeError> {
        match &mut self.holder {
            Holder::Folder(folder) => folder.list(path),
            Holder::Volume(volume, _) => volume.list(path),
            Holder::File(entry) => Ok(vec![entry.clone()]),
        }
    }

    pub fn inf(&mut self, path: &[String]) -> Option<Inf> {
        match &mut self.holder {
            Holder::Folder(folder) => folder.inf(path),
            Holder::Volume(volume, _) => volume.inf(path),
            Holder::File(_) => None,
        }
    }

    pub fn read(&mut self, path: &[String], offset: u32, length: u32) -> Result<Vec<u8>, VolumeError> {
        match &mut self.holder {
            Holder::Folder(folder) => folder.read(path, offset, length),
            Holder::Volume(volume, _) => volume.read(path, offset, length),
            Holder::File(_) => {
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
            Holder::Folder(folder) => {
                let namesakes: Vec<String> = folder.namesakes().iter().map(|name| name.display().to_string()).collect();
                if !namesakes.is_empty() {
                    let problem = "these have the same RISC OS names as others beside them";
                    return Err(about(&self.path, format!("{problem}: {}; rename them", namesakes.join(", "))));
                }
                Ok(folder.unshown().into_iter().map(|(name, reason)| note(&name, reason)).collect())
            }
            Holder::Volume(_, dropped) => {
                // They are no part of the archive as anything else here sees it.
                let describe = |name: &String| {
                    let reason = "left out, because it is a link, a device or the host system's own housekeeping";
                    LeftOut { line: about(&self.path.join(name), reason), is_expected: true }
                };
                Ok(dropped.iter().map(describe).collect())
            }
            Holder::File(_) => Ok(Vec::new()),
        }
    }
}

fn read_part(path: &Path, offset: u32, length: u32) -> io::Result<Vec<u8>> {
    let (mut file, mut data) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(offset.into()))?;
    file.take(length.into()).read_to_end(&mut data).map(|_| data)
}

fn describe_file(path: &Path) -> io::Result<Entry> {
    let (host_name, metadata) = (path.file_name().unwrap_or_default().to_string_lossy(), path.metadata()?);
    let age = metadata.modified()?.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let (load, exec) = names::addressing(&host_name).addresses(file_type::date_from_unix(age.as_secs() as i64));
    let name = names::from_host(&host_name).0;
    let mut entry = Entry { name, load, exec, attributes: READ | WRITE, ..Entry::default() };
    label::beside(path).unwrap_or_default().apply(&mut entry);
    // No disc is large enough for one that is longer still.
    entry.length = u32::try_from(metadata.len()).unwrap_or(u32::MAX);
    Ok(entry)
}

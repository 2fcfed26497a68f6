//! Where writes go when the file that was opened cannot take them: an archive, a zipped disc or a flux image.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use syracuse_media::floppy::Floppy;
use syracuse_media::volume::Entry;

use crate::Message;
use crate::error::{cause, shown};
use crate::store::{self, LockedFile, Unwritable};

const MAGIC: &[u8] = b"Syracuse overlay\0";
const VERSION: u8 = 1;

/// The state of an object that has changed: gone, a directory, or a file with its data.
#[derive(Serialize, Deserialize)]
pub(crate) struct Change {
    pub path: Vec<String>,
    pub entry: Option<Entry>,
    pub data: ByteBuf,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Contents {
    /// Parents first.
    Files(Vec<Change>),
    Floppy(Floppy),
    /// By their offset on the disc.
    Blocks(BTreeMap<u64, ByteBuf>),
}

impl Contents {
    pub(crate) fn is_overlay(start: &[u8]) -> bool {
        start.starts_with(MAGIC)
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [MAGIC, &[VERSION]].concat();
        ciborium::into_writer(self, &mut bytes).expect("plain data can be written to memory");
        bytes
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, &'static str> {
        match bytes.strip_prefix(MAGIC) {
            Some([VERSION, body @ ..]) => ciborium::from_reader(body).map_err(|_| "is damaged"),
            Some([_, ..]) => Err("is from a newer version"),
            _ => Err("is damaged"),
        }
    }
}

/// One overlay's file, which exists once there is something to keep.
pub(crate) struct Overlay {
    path: PathBuf,
    file: Option<LockedFile>,
}

impl Overlay {
    /// Opens the overlay called `key`, and reads what it holds.
    pub(crate) fn open(folder: &Path, key: &str, messages: &mut Vec<Message>) -> (Self, Option<Contents>) {
        let path = folder.join(format!("{key}.overlay"));
        let file = LockedFile::open(&path);
        let in_use = matches!(file, Err(Unwritable::InUse));
        let mut overlay = Self { file: file.ok(), path };
        let bytes = match &overlay.file {
            Some(locked) => locked.read(),
            None => fs::read(&overlay.path),
        };
        let contents = match bytes.as_deref() {
            Ok([]) | Err(_) => None,
            Ok(bytes) => Contents::from_bytes(bytes)
                .inspect_err(|fault| {
                    let aside = if in_use { None } else { store::keep_aside(&overlay.path, "damaged").ok() };
                    let kept = shown(aside.as_ref().unwrap_or(&overlay.path));
                    messages
                        .push(Message::Warning(format!("the title's saved changes are not in use: {kept} {fault}")));
                    overlay.file = None;
                })
                .ok(),
        };
        (overlay, contents)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn locked_file(&self) -> Option<&LockedFile> {
        self.file.as_ref()
    }

    pub(crate) fn save(&mut self, contents: &Contents) -> io::Result<()> {
        let taken = || io::Error::other("another Syracuse has written to the same title");
        let file = match &mut self.file {
            Some(file) => file,
            None => {
                fs::create_dir_all(store::folder_of(&self.path))?;
                let file = File::options().read(true).write(true).create_new(true).open(&self.path);
                let file =
                    file.map_err(|error| if error.kind() == io::ErrorKind::AlreadyExists { taken() } else { error })?;
                self.file.insert(LockedFile::adopt(self.path.clone(), file).map_err(|_| taken())?)
            }
        };
        file.replace(&contents.to_bytes())
    }

    /// Moves what the overlay holds out of the way of changes that do not follow from it.
    pub(crate) fn keep_aside(&mut self) -> io::Result<Option<PathBuf>> {
        if self.file.is_none() {
            return Ok(None);
        }
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let (aside, _) = store::create_unused(store::folder_of(&self.path), &format!("{stem} (replaced)"), "overlay")?;
        fs::rename(&self.path, &aside)?;
        self.file = None;
        Ok(Some(aside))
    }

    /// For when the original has caught up.
    pub(crate) fn remove(&mut self) {
        if self.file.take().is_some() {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// An overlay's name, from whatever tells its original from all others.
pub(crate) fn key(identity: &str) -> String {
    store::sha256(identity.as_bytes())[..32].to_owned()
}

/// How long changes have been waiting, and whether the user knows that they cannot be saved.
#[derive(Default)]
pub(crate) struct Backlog {
    since: Option<Instant>,
    failed: bool,
    /// The changes have no file to go to, and yet are wanted.
    is_homeless: bool,
    told_of_memory: bool,
}

impl Backlog {
    /// Long enough to gather a burst of writes, short enough that they are on the host within a second.
    const PATIENCE: Duration = Duration::from_millis(300);
    const RETRY: Duration = Duration::from_secs(2);

    /// For a disc with no file of its own: it came out of a save state, or another instance holds its image.
    pub(crate) fn homeless() -> Self {
        Self { is_homeless: true, ..Self::default() }
    }

    /// For changes that could not be saved, and whose file has gone to another version of the disc.
    pub(crate) fn strand(&mut self) {
        *self = Self { since: Some(Instant::now()), failed: true, is_homeless: true, told_of_memory: true };
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.failed
    }

    pub(crate) fn add(&mut self) {
        self.since.get_or_insert_with(Instant::now);
    }

    pub(crate) fn is_waiting(&self) -> bool {
        self.since.is_some()
    }

    /// Whether the changes will soon be saved for the first time.
    pub(crate) fn is_fresh(&self) -> bool {
        self.is_waiting() && !self.failed
    }

    pub(crate) fn is_due(&self) -> bool {
        self.since.is_some_and(|since| since.elapsed() >= if self.failed { Self::RETRY } else { Self::PATIENCE })
    }

    /// Whether the changes can wait no longer for a good moment.
    pub(crate) fn is_overdue(&self) -> bool {
        self.since.is_some_and(|since| since.elapsed() >= Self::PATIENCE * 3 / 2)
    }

    pub(crate) fn clear(&mut self) {
        (self.since, self.failed) = (None, false);
    }

    /// Takes note of an attempt to save the changes to `name` in `place`.
    pub(crate) fn settle(&mut self, result: io::Result<()>, name: &str, place: &Path, messages: &mut Vec<Message>) {
        let name = syracuse_media::text::printable(name);
        match result {
            Ok(()) => {
                if self.failed {
                    messages.push(Message::Info(format!("the changes to {name} have now been saved")));
                }
                self.clear();
            }
            Err(error) => {
                if !self.failed {
                    let (place, cause) = (shown(place), cause(&error));
                    messages.push(Message::Unsaved(format!(
                        "the changes to {name} cannot be saved in {place}: {cause}; they are kept, and will be tried again"
                    )));
                }
                (self.since, self.failed) = (Some(Instant::now()), true);
            }
        }
    }

    /// Takes note that the changes to `name` have no file to go to.
    pub(crate) fn settle_in_memory(&mut self, name: &str, messages: &mut Vec<Message>) {
        if !std::mem::replace(&mut self.told_of_memory, true) {
            let name = syracuse_media::text::printable(name);
            messages.push(if self.is_homeless {
                Message::Warning(format!(
                    "{name} has no image that can be written, so its changes will go to a new one"
                ))
            } else {
                Message::Warning(format!(
                    "{name} is never written, so its changes last only for this run; give --config-dir to keep them"
                ))
            });
        }
        if self.is_homeless {
            (self.since, self.failed) = (Some(Instant::now()), true);
        } else {
            self.clear();
        }
    }
}

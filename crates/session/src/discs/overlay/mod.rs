//! Where writes go when the file that was opened cannot take them: an archive, a zipped disc or a flux image.

mod difference;
mod format;
mod shelf;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use twox_hash::XxHash3_128;

pub(crate) use difference::{Base, Difference};
pub(crate) use format::{Change, Contents, Original, Part, is_overlay, read};
pub(crate) use shelf::{Shelf, key_1};

use crate::report::{Error, Message, Result, shown};
use crate::store::{self, LockedFile, Stamp, Unwritable, leaf};

/// The most that one overlay takes of changed files or sectors.
pub(crate) const LIMIT: u64 = 64 << 20;

/// One overlay's file, which exists once there is something to keep.
pub(crate) struct Overlay {
    path: PathBuf,
    file: Option<LockedFile>,
    /// The file as we last read or wrote it.
    seen: Seen,
    /// None for a file that opens as a disc of its own.
    original: Option<Original>,
    /// The overlay of version 1 that this one supersedes, which is deleted at the first save.
    replaces: Option<PathBuf>,
    /// It is in the temporary folder, where no later run will look for it.
    is_temporary: bool,
}

#[derive(Default)]
struct Seen {
    stamp: Stamp,
    /// A hash of the contents, so that a file whose date alone has changed is not taken for a changed one.
    hash: u128,
}

impl Seen {
    fn of(file: &LockedFile, bytes: &[u8]) -> Self {
        Self { stamp: file.stamp(), hash: XxHash3_128::oneshot(bytes) }
    }

    fn is_still(&self, file: &LockedFile) -> bool {
        let has_same_contents = || file.read().is_ok_and(|bytes| XxHash3_128::oneshot(&bytes) == self.hash);
        file.is_at_its_path() && (file.stamp() == self.stamp || has_same_contents())
    }
}

impl Overlay {
    fn new(path: PathBuf, file: Option<LockedFile>, original: Option<Original>) -> Self {
        let mut overlay = Self {
            path: PathBuf::new(),
            file: None,
            seen: Seen::default(),
            original,
            replaces: None,
            is_temporary: false,
        };
        overlay.take_over(path, file);
        overlay
    }

    fn take_over(&mut self, path: PathBuf, file: Option<LockedFile>) {
        self.seen = file.as_ref().map(|file| Seen::of(file, &file.read().unwrap_or_default())).unwrap_or_default();
        self.path = path;
        self.file = file;
    }

    /// Makes a file that opens as a disc of its own.
    pub(crate) fn create(folder: &Path, stem: &str, extension: &str, contents: &Contents) -> io::Result<Self> {
        let file = LockedFile::create(folder, stem, extension, &format::to_bytes(None, contents))?;
        Ok(Self::new(file.path().to_owned(), Some(file), None))
    }

    /// Opens and locks an existing file of changes, to write to it.
    pub(crate) fn at(path: &Path, may_write: bool) -> Result<Self, Unwritable> {
        let file = if may_write { LockedFile::open(path)? } else { return Err(Unwritable::ReadOnly) };
        // An overlay that is opened by hand still belongs to its original.
        let original = format::read_original(&mut file.file());
        Ok(Self::new(file.path().to_owned(), Some(file), original))
    }

    pub(crate) fn path(&self) -> &Path {
        self.file.as_ref().map_or(&self.path, LockedFile::path)
    }

    pub(crate) fn locked_file(&self) -> Option<&LockedFile> {
        self.file.as_ref()
    }

    pub(crate) fn original(&self) -> Option<&Original> {
        self.original.as_ref()
    }

    /// Whether `path` is the overlay's file, as we last read or wrote it.
    pub(crate) fn is_as_we_left(&self, path: &Path) -> bool {
        self.file.as_ref().is_some_and(|file| file.path() == path && self.seen.is_still(file))
    }

    pub(crate) fn holds_something(&self) -> bool {
        self.file.is_some() || self.replaces.is_some()
    }

    /// Takes note that the original has been rewritten, or is now another file.
    pub(crate) fn belong_to(&mut self, original: Original) {
        self.original = Some(original);
    }

    fn create_file(&mut self, bytes: &[u8], messages: &mut Vec<Message>) -> io::Result<LockedFile> {
        let folder = store::folder_of(&self.path);
        if self.is_temporary {
            let name = leaf(&self.path);
            let file = LockedFile::create(folder, &name, "overlay", bytes)?;
            messages.push(Message::Warning(format!(
                "{} is never written, so its changes are in {}, which no later run will use (on the command line: give \
                 --config-dir to have them again)",
                shown(Path::new(&name)),
                shown(file.path())
            )));
            return Ok(file);
        }
        fs::create_dir_all(folder)?;
        let file = File::options().read(true).write(true).create_new(true).open(&self.path)?;
        LockedFile::adopt(self.path.clone(), file).map_err(|_| io::ErrorKind::AlreadyExists)?.fill(bytes)
    }

    /// Stops using the overlay's file, and saves `contents` beside it in a new one that opens as a disc of its own.
    fn part(&mut self, why: &str, contents: &Contents, messages: &mut Vec<Message>) -> io::Result<()> {
        let path = self.path().to_owned();
        let name = match &self.original {
            Some(original) if !original.path.is_empty() => leaf(Path::new(&original.path)),
            _ => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        };
        let extension = path.extension().unwrap_or("overlay".as_ref()).to_string_lossy();
        *self = Self::create(store::folder_of(&path), &format!("{name} (restored)"), &extension, contents)?;
        let (old, new) = (shown(&path), shown(self.path()));
        messages
            .push(Message::Warning(format!("{old} {why}, so it is left as it is: the machine's changes go to {new}")));
        Ok(())
    }

    pub(crate) fn save(&mut self, contents: &Contents, messages: &mut Vec<Message>) -> io::Result<()> {
        let bytes = format::to_bytes(self.original.as_ref(), contents);
        if let Some(file) = &mut self.file {
            file.follow_move();
            if file.path().exists() && !self.seen.is_still(file) {
                return self.part("has been changed by another program", contents, messages);
            }
            file.replace(&bytes)?;
        } else {
            self.file = match self.create_file(&bytes, messages) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists && self.path.is_file() => {
                    return self.part("is read-only or has been taken by another Syracuse", contents, messages);
                }
                created => Some(created?),
            };
        }
        self.seen = self.file.as_ref().map(|file| Seen::of(file, &bytes)).unwrap_or_default();
        if let Some(older) = self.replaces.take() {
            let _ = fs::remove_file(older);
        }
        Ok(())
    }

    /// Keeps `contents`, which are about to be replaced by changes that do not follow from them, and says where.
    pub(crate) fn keep_aside(&self, name: &str, contents: &Contents) -> io::Result<PathBuf> {
        let folder = store::folder_of(&self.path);
        fs::create_dir_all(folder)?;
        Ok(Self::create(folder, &format!("{name} (replaced)"), "overlay", contents)?.path)
    }

    /// Deletes the overlay's file, once its changes have been saved elsewhere.
    pub(crate) fn remove(&mut self) {
        let own = self.file.take().map(|file| file.path().to_owned());
        own.into_iter().chain(self.replaces.take()).for_each(|path| drop(fs::remove_file(path)));
    }
}

pub(crate) fn read_overlay(path: &Path, file: &std::fs::File) -> Result<Contents> {
    read(file).map_err(|fault| Error::file(path, format!("this file of changes {fault}; use another copy")))
}

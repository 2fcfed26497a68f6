//! Where writes go when the file that was opened cannot take them: an archive, a zipped disc or a flux image.

mod format;
mod shelf;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

pub(crate) use format::{Change, Contents, Original, Part, is_overlay, read};
pub(crate) use shelf::{Shelf, key_1};

use crate::Message;
use crate::error::shown;
use crate::identify::leaf;
use crate::store::{self, LockedFile, Unwritable};

/// The most that one overlay takes of changed files or sectors.
pub(crate) const LIMIT: u64 = 64 << 20;

/// One overlay's file, which exists once there is something to keep.
pub(crate) struct Overlay {
    path: PathBuf,
    file: Option<LockedFile>,
    /// None for a file that opens as a disc of its own.
    original: Option<Original>,
    /// The file of version 1 that it takes over from.
    replaces: Option<PathBuf>,
    /// It is in the temporary folder, where no later run will look for it.
    is_temporary: bool,
}

impl Overlay {
    fn new(path: PathBuf, file: Option<LockedFile>, original: Option<Original>) -> Self {
        Self { path, file, original, replaces: None, is_temporary: false }
    }

    /// Makes a file that opens as a disc of its own.
    pub(crate) fn create(folder: &Path, stem: &str, extension: &str, contents: &Contents) -> io::Result<Self> {
        let file = LockedFile::create(folder, stem, extension, &format::to_bytes(None, contents))?;
        Ok(Self::new(file.path().to_owned(), Some(file), None))
    }

    /// Takes such a file for writing.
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
                "{} is never written, so its changes are in {}, which no later run will use; give --config-dir to \
                 have them again",
                shown(Path::new(&name)),
                shown(file.path())
            )));
            return Ok(file);
        }
        let taken = || io::Error::other("another Syracuse has written to the same title");
        fs::create_dir_all(folder)?;
        let file = File::options().read(true).write(true).create_new(true).open(&self.path);
        let file = file.map_err(|error| if error.kind() == io::ErrorKind::AlreadyExists { taken() } else { error })?;
        let mut file = LockedFile::adopt(self.path.clone(), file).map_err(|_| taken())?;
        file.replace(bytes).inspect_err(|_| drop(fs::remove_file(&self.path)))?;
        Ok(file)
    }

    pub(crate) fn save(&mut self, contents: &Contents, messages: &mut Vec<Message>) -> io::Result<()> {
        let bytes = format::to_bytes(self.original.as_ref(), contents);
        match &mut self.file {
            Some(file) => file.replace(&bytes)?,
            None => self.file = Some(self.create_file(&bytes, messages)?),
        }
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

    /// For when the original has caught up.
    pub(crate) fn remove(&mut self) {
        let own = self.file.take().map(|file| file.path().to_owned());
        own.into_iter().chain(self.replaces.take()).for_each(|path| drop(fs::remove_file(path)));
    }
}

//! Files that are held open, and that no other instance may write.

use std::cell::RefCell;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use filepath::FilePath;

use super::files::create_unused;
use super::hash::sha256;
use super::identity::Stamp;
use super::lock::Lock;
use super::paths::full;
use super::replacement::Replacement;

/// Why a file cannot be had for writing.
#[derive(Debug)]
pub(crate) enum Unwritable {
    InUse,
    ReadOnly,
}

/// A file that this process alone may write. The host drops the lock when the process ends, however it ends.
#[derive(Debug)]
pub(crate) struct LockedFile {
    path: PathBuf,
    file: File,
    lock: RefCell<Option<Lock>>,
}

impl LockedFile {
    pub(crate) fn open(path: &Path) -> Result<Self, Unwritable> {
        // A link must go on pointing at the image after it has been replaced.
        let path = dunce::canonicalize(path).map_err(|_| Unwritable::ReadOnly)?;
        let file = open_to_hold(&path).map_err(|_| Unwritable::ReadOnly)?;
        if file.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
            return Err(Unwritable::ReadOnly);
        }
        let locked = Self::adopt(path, file)?;
        // The holder may have replaced the file between our opening it and our locking it.
        if locked.is_at_its_path() { Ok(locked) } else { Err(Unwritable::InUse) }
    }

    /// Makes a file with an unused name, as [`create_unused`] does. After an error there is none.
    pub(crate) fn create(folder: &Path, stem: &str, extension: &str, bytes: &[u8]) -> io::Result<Self> {
        let (path, file) = create_unused(folder, &stem.replace(['/', '\\', ':'], "-"), extension)?;
        let locked = Self::adopt(full(&path), file).map_err(|_| io::Error::other("it is in use"))?;
        locked.fill(bytes)
    }

    /// Gives a file that has just been created its first contents. After an error it is gone.
    pub(crate) fn fill(mut self, bytes: &[u8]) -> io::Result<Self> {
        let Err(error) = self.replace(bytes) else { return Ok(self) };
        let path = self.path.clone();
        drop(self);
        let _ = fs::remove_file(path);
        Err(error)
    }

    /// Locks a file that has just been created.
    pub(crate) fn adopt(path: PathBuf, file: File) -> Result<Self, Unwritable> {
        let locked = Self { path, file, lock: RefCell::default() };
        if locked.lock() { Ok(locked) } else { Err(Unwritable::InUse) }
    }

    /// False if someone else holds the file.
    pub(crate) fn lock(&self) -> bool {
        let mut lock = self.lock.borrow_mut();
        if lock.is_none() {
            *lock = Lock::take(&self.file).ok();
        }
        lock.is_some()
    }

    pub(crate) fn unlock(&self) {
        self.lock.take();
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn file(&self) -> &File {
        &self.file
    }

    pub(crate) fn stamp(&self) -> Stamp {
        self.file.metadata().map(|metadata| Stamp::of(&metadata)).unwrap_or_default()
    }

    pub(crate) fn read(&self) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (&self.file, Vec::new());
        file.rewind()?;
        file.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub(crate) fn is_at_its_path(&self) -> bool {
        is_at(&self.file, &self.path)
    }

    pub(crate) fn follow_move(&mut self) {
        follow_move(&self.file, &mut self.path);
    }

    /// Whether its name now leads to another file, or to contents with another SHA-256. A mere touch is no change.
    pub(crate) fn has_changed_from(&self, hash: &str) -> bool {
        self.path.exists() && !(self.is_at_its_path() && self.read().is_ok_and(|bytes| sha256(&bytes) == hash))
    }

    /// Replaces the contents in one step. The new file is locked before it takes the name.
    pub(crate) fn replace(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.follow_move();
        if !self.lock() {
            return Err(io::Error::other("another Syracuse has taken it"));
        }
        // Only the holder of the lock uses this name, so what a kill leaves behind is cleared by the next write.
        let temporary = format!(".{}.syracuse-new", &sha256(self.path.as_os_str().as_encoded_bytes())[..16]);
        let mut replacement = Replacement::under_own_name(&self.path, temporary.as_ref())?;
        let file = replacement.file().try_clone()?;
        let lock = RefCell::new(Lock::take(&file).ok());
        replacement.write_all(bytes)?;
        self.become_new(Self { path: self.path.clone(), file, lock }, replacement)
    }

    /// Commits `replacement`, whose file `new` holds. After an error we still have the old file.
    fn become_new(&mut self, new: Self, replacement: Replacement) -> io::Result<()> {
        if !cfg!(windows) {
            return replacement.commit().map(|()| *self = new);
        }
        // Windows renames over an open file only on NTFS: on FAT, exFAT and many shares it must be closed first.
        *self = new;
        let renamed = replacement.commit();
        // Whichever file now has the name is opened by it, since there a file's number may go with its name.
        if let Ok(file) = open_to_hold(&self.path) {
            self.unlock();
            self.file = file;
            self.lock();
        }
        renamed
    }
}

/// On Windows nobody may move, delete or replace the file meanwhile, as is usual there. Some of its file systems go on
/// showing a deleted file until it is closed, and all that was written to it would then be lost.
fn holding() -> OpenOptions {
    let mut options = File::options();
    options.read(true);
    #[cfg(windows)]
    {
        const SHARE_READ_AND_WRITE: u32 = 1 | 2;
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, SHARE_READ_AND_WRITE);
    }
    options
}

fn open_to_hold(path: &Path) -> io::Result<File> {
    holding().write(true).open(path)
}

/// The same file, for reading for as long as a machine runs.
pub(crate) fn held_to_read(file: File, path: &Path) -> File {
    if cfg!(windows) { holding().open(path).unwrap_or(file) } else { file }
}

/// Takes an open file's new name, if it has been moved and nothing has taken its old one.
pub(crate) fn follow_move(file: &File, path: &mut PathBuf) {
    if !path.exists()
        && let Ok(new) = file.path()
        && is_at(file, &new)
    {
        *path = new;
    }
}

pub(crate) fn is_at(file: &File, path: &Path) -> bool {
    let ours = file.try_clone().and_then(same_file::Handle::from_file);
    // Comparing two files opens them, which on a pipe would wait.
    path.is_file() && matches!((ours, same_file::Handle::from_path(path)), (Ok(ours), Ok(there)) if ours == there)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lock_follows_the_file_through_a_replacement() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("disc.adf");
        fs::write(&path, b"old").unwrap();
        let mut first = LockedFile::open(&path).unwrap();
        assert!(matches!(LockedFile::open(&path), Err(Unwritable::InUse)));
        first.replace(b"new").unwrap();
        assert!(matches!(LockedFile::open(&path), Err(Unwritable::InUse)));
        assert!(!first.has_changed_from(&sha256(b"new")));
        first.unlock();
        assert!(LockedFile::open(&path).is_ok());
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_stays_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let (target, link) = (folder.path().join("disc.adf"), folder.path().join("link.adf"));
        fs::write(&target, b"old").unwrap();
        std::os::unix::fs::symlink(&target, &link).unwrap();
        LockedFile::open(&link).unwrap().replace(b"new").unwrap();
        assert_eq!(fs::read(&target).unwrap(), b"new");
        crate::store::write_atomically(&link, b"newer").unwrap();
        assert_eq!(fs::read(&target).unwrap(), b"newer");
        assert!(link.is_symlink());
    }
}

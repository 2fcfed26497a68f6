//! The one way to replace a host file: write a new one beside it, and then give that its name.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cap_std::fs::{Dir, OpenOptions};

use super::paths::folder_of;

/// A file's next contents. A kill at any moment leaves the old contents or the new, never a mixture.
///
/// It has the permissions of the file that it replaces. It is removed if it is dropped without being committed.
pub struct Replacement {
    /// The target and the temporary file are named from here.
    folder: Dir,
    /// Where the folder is, unless it confines the paths. On Windows a `Dir` on a network share cannot rename or remove.
    folder_path: Option<PathBuf>,
    target: PathBuf,
    temporary: PathBuf,
    file: File,
    is_committed: bool,
}

fn unique_name() -> String {
    format!(".syracuse-{}", fastrand::u32(..))
}

/// The name of a file in its folder. `file_name` alone would take `notes/` for `notes`, which nothing else does.
fn name_of(path: &Path) -> io::Result<&Path> {
    let name = path.file_name().ok_or(io::ErrorKind::IsADirectory)?;
    let is_at_the_end = path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes());
    if is_at_the_end { Ok(Path::new(name)) } else { Err(io::ErrorKind::NotADirectory.into()) }
}

impl Replacement {
    /// The file need not exist yet. A link is itself replaced, and not followed.
    pub fn of(path: &Path) -> io::Result<Self> {
        Self::under_own_name(path, unique_name().as_ref())
    }

    /// As [`of`](Self::of), for a path that must not lead out of `folder`.
    pub fn within(folder: &Dir, path: &Path) -> io::Result<Self> {
        Self::start(folder.try_clone()?, path, unique_name().as_ref())
    }

    /// As [`of`](Self::of), under a temporary name that nobody else uses. Anything left under that name is cleared.
    pub(crate) fn under_own_name(path: &Path, temporary_name: &OsStr) -> io::Result<Self> {
        let name = name_of(path)?;
        let folder_path = folder_of(path);
        let _ = fs::remove_file(folder_path.join(temporary_name));
        let folder = Dir::open_ambient_dir(folder_path, cap_std::ambient_authority())?;
        let mut replacement = Self::start(folder, name, temporary_name)?;
        replacement.folder_path = Some(folder_path.to_owned());
        Ok(replacement)
    }

    fn start(folder: Dir, target: &Path, temporary_name: &OsStr) -> io::Result<Self> {
        let temporary = target.with_file_name(temporary_name);
        let file = folder.open_with(&temporary, OpenOptions::new().read(true).write(true).create_new(true))?;
        if let Ok(old) = folder.symlink_metadata(target)
            && old.is_file()
        {
            // Some filing systems keep no permissions.
            let _ = file.set_permissions(old.permissions());
        }
        Ok(Self {
            folder,
            folder_path: None,
            target: target.to_owned(),
            temporary,
            file: file.into_std(),
            is_committed: false,
        })
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// Another handle on the new file, whose writes all go to its end.
    pub(crate) fn open_to_append(&self) -> io::Result<File> {
        Ok(self.folder.open_with(&self.temporary, OpenOptions::new().read(true).append(true))?.into_std())
    }

    /// Gives the new file the name, so as to outlast a power cut.
    pub fn commit(mut self) -> io::Result<()> {
        self.file.sync_all()?;
        self.rename()?;
        // Not every platform can sync a folder.
        let _ = self.folder.open(folder_of(&self.target)).and_then(|folder| folder.sync_all());
        Ok(())
    }

    /// As [`commit`](Self::commit), but fails if anything has the name already.
    pub fn commit_as_new(self) -> io::Result<()> {
        self.file.sync_all()?;
        self.folder.open_with(&self.target, OpenOptions::new().write(true).create_new(true))?;
        self.commit()
    }

    /// As [`commit`](Self::commit), without waiting for the host's disc: for one of many small files.
    pub fn commit_unsynced(mut self) -> io::Result<()> {
        self.rename()
    }

    /// As [`commit`](Self::commit), but to another name in the same folder.
    pub(crate) fn commit_as(mut self, name: &OsStr) -> io::Result<()> {
        self.target.set_file_name(name);
        self.commit()
    }

    fn rename(&mut self) -> io::Result<()> {
        match &self.folder_path {
            Some(path) => fs::rename(path.join(&self.temporary), path.join(&self.target))?,
            None => self.folder.rename(&self.temporary, &self.folder, &self.target)?,
        }
        self.is_committed = true;
        Ok(())
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        if !self.is_committed {
            let _ = match &self.folder_path {
                Some(path) => fs::remove_file(path.join(&self.temporary)),
                None => self.folder.remove_file(&self.temporary),
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_commit_changes_the_file_and_nothing_is_left_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        fs::write(&path, "old").unwrap();
        let written = || {
            let mut replacement = Replacement::of(&path).unwrap();
            replacement.write_all(b"new").unwrap();
            replacement
        };
        drop(written());
        assert_eq!(written().commit_as_new().unwrap_err().kind(), io::ErrorKind::AlreadyExists);
        assert_eq!(fs::read(&path).unwrap(), b"old");
        written().commit().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

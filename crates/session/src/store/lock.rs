//! The lock by which instances keep out of each other's files. It never stops anyone from reading.
//!
//! Windows enforces its locks on every program, so there ours covers one byte that no file is long enough to have.

use std::fs::File;
use std::io;

/// Someone else holds the file.
#[derive(Debug)]
pub(crate) struct InUse;

/// A file system with no locks is no reason to refuse to write.
fn unless_in_use<T>(attempt: io::Result<T>) -> Result<Option<T>, InUse> {
    match attempt {
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => Err(InUse),
        attempt => Ok(attempt.ok()),
    }
}

/// Lasts until it is dropped, or the process ends. It keeps the file open.
#[derive(Debug)]
pub(crate) struct Lock {
    _guard: Option<host::Guard>,
}

impl Lock {
    pub(crate) fn take(file: &File) -> Result<Self, InUse> {
        Ok(Self { _guard: unless_in_use(file.try_clone().and_then(host::guard))? })
    }
}

/// Locks a file for as long as it is open.
pub(crate) fn lock_until_closed(file: &File) -> Result<(), InUse> {
    unless_in_use(host::lock(file)).map(drop)
}

#[cfg(not(windows))]
mod host {
    use super::{File, io};

    #[derive(Debug)]
    pub(super) struct Guard(File);

    impl Drop for Guard {
        fn drop(&mut self) {
            let _ = self.0.unlock();
        }
    }

    pub(super) fn guard(file: File) -> io::Result<Guard> {
        lock(&file).map(|()| Guard(file))
    }

    pub(super) fn lock(file: &File) -> io::Result<()> {
        Ok(file.try_lock()?)
    }
}

#[cfg(windows)]
mod host {
    use file_guard::{FileGuard, Lock};

    use super::{File, io};

    const FAR_BYTE: usize = usize::MAX / 2 - 1;

    pub(super) type Guard = FileGuard<Box<File>>;

    pub(super) fn guard(file: File) -> io::Result<Guard> {
        file_guard::try_lock(Box::new(file), Lock::Exclusive, FAR_BYTE, 1)
    }

    pub(super) fn lock(file: &File) -> io::Result<()> {
        file_guard::try_lock(file, Lock::Exclusive, FAR_BYTE, 1).map(std::mem::forget)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_keeps_off_other_locks_but_leaves_the_contents_free() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), "disc").unwrap();
        let (first, second) = (file.reopen().unwrap(), file.reopen().unwrap());
        let lock = Lock::take(&first).unwrap();
        assert!(Lock::take(&second).is_err() && lock_until_closed(&second).is_err());
        assert_eq!(std::fs::read(file.path()).unwrap(), b"disc");
        // Wine lets a read pass a lock, as Windows does not, but it does say what a lock covers.
        #[cfg(windows)]
        assert!(file_guard::try_lock(&second, file_guard::Lock::Shared, 0, 1 << 30).is_ok());
        drop(lock);
        assert!(lock_until_closed(&second).is_ok() && Lock::take(&first).is_err());
    }
}

//! The host files that commands name. The debugger touches none itself: its owner hands it a [`Files`].

use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;
use std::time::SystemTime;

use crate::error::{Error, Result};

/// Well above the largest listing or memory image.
const LARGEST: u64 = 64 << 20;

/// What a command writes, which decides what it may replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    Dump,
    Screenshot,
    Sound,
    Video,
    Log,
    Trace,
    Profile,
    Recording,
}

/// A file that is written a little at a time.
pub trait Stream: Write + Seek + Send {}

impl<T: Write + Seek + Send> Stream for T {}

/// The text of an error follows "cannot write FILE: " in a message, so it gives the cause and the remedy.
pub trait Files {
    /// The file's first `limit` bytes.
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>>;

    /// When an ordinary file was last changed. There is no answer for a folder, a pipe or a device.
    fn modified(&self, _path: &Path) -> Option<SystemTime> {
        None
    }

    /// Writes a whole file in one step, so that a failure leaves the old one as it was.
    fn write(&self, path: &Path, output: Output, bytes: &[u8]) -> io::Result<()>;

    /// Starts an empty file.
    fn create(&self, path: &Path, output: Output) -> io::Result<Box<dyn Stream>>;
}

/// For a debugger whose commands are to reach no file.
pub struct NoFiles;

impl NoFiles {
    fn refusal() -> io::Error {
        io::Error::other("this debugger has no files")
    }
}

impl Files for NoFiles {
    fn read(&self, _: &Path, _: u64) -> io::Result<Vec<u8>> {
        Err(Self::refusal())
    }

    fn write(&self, _: &Path, _: Output, _: &[u8]) -> io::Result<()> {
        Err(Self::refusal())
    }

    fn create(&self, _: &Path, _: Output) -> io::Result<Box<dyn Stream>> {
        Err(Self::refusal())
    }
}

pub(crate) type Buffered = BufWriter<Box<dyn Stream>>;

pub(crate) fn read(files: &dyn Files, path: &Path) -> Result<Vec<u8>> {
    let bytes = files.read(path, LARGEST + 1).map_err(|cause| Error::reading(path, cause))?;
    if bytes.len() as u64 > LARGEST {
        return Err(Error::reading(path, "it is larger than 64 MB; check that it is the right file"));
    }
    Ok(bytes)
}

pub(crate) fn write(files: &dyn Files, path: &Path, output: Output, bytes: &[u8]) -> Result<()> {
    files.write(path, output, bytes).map_err(|cause| Error::creating(path, cause))
}

pub(crate) fn create(files: &dyn Files, path: &Path, output: Output) -> Result<Box<dyn Stream>> {
    files.create(path, output).map_err(|cause| Error::creating(path, cause))
}

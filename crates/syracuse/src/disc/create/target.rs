//! The file that `disc create` makes: what it may be called, what it may replace, and how it is put in place.

use std::io;
use std::path::{Path, PathBuf};

use syracuse_media::adfs::Format;
use syracuse_media::volume::Entry;
use syracuse_session::{Replacement, UserFiles, Writer};

const KINDS_ONLY_READ: &str = "apd jfd scp adz arc spk spark 7z tar gz tgz bz2 tbz tbz2 xz txz zst z";
const FOREIGN_KINDS: &str = "ssd dsd ipf rar";
const FLOPPY_KINDS: &str = "adf adl adm ads hfe";

pub(super) struct TargetImage<'a> {
    path: &'a Path,
    writer: Writer,
    may_replace: bool,
}

impl<'a> TargetImage<'a> {
    /// Refuses at once what would be refused when the work was done. `extension` is in lower case.
    pub fn new(path: &'a Path, extension: &str, format: Format, may_replace: bool) -> io::Result<Self> {
        check_extension(extension, format).map_err(io::Error::other)?;
        if !may_replace && path.symlink_metadata().is_ok() {
            return Err(io::Error::other("it is already there; use --force or another name"));
        }
        let writer = if extension == "zip" { Writer::Archive } else { Writer::Disc };
        let target = TargetImage { path, writer, may_replace };
        target.place()?;
        Ok(target)
    }

    /// An empty file beside it, which is removed unless it is published.
    pub fn draft(&self) -> io::Result<Replacement> {
        Replacement::of(&self.place()?)
    }

    /// What is there is judged again, since a Syracuse may have opened it meanwhile.
    pub fn publish(&self, draft: Replacement) -> io::Result<()> {
        self.place()?;
        if self.may_replace { draft.commit() } else { draft.commit_as_new() }
    }

    fn place(&self) -> io::Result<PathBuf> {
        UserFiles::default().place(self.path, self.writer, &[])
    }
}

/// The file that is to be replaced, if there is one, with its length. It is no part of a folder that it lies in.
#[derive(Clone)]
pub(super) struct OldImage(Option<(PathBuf, u64)>);

impl OldImage {
    pub fn at(path: &Path) -> OldImage {
        OldImage(path.canonicalize().ok().zip(path.metadata().ok().map(|metadata| metadata.len())))
    }

    /// An object's host path is asked for only if its length is right.
    pub fn is(&self, entry: &Entry, host_path: impl FnOnce() -> Option<PathBuf>) -> bool {
        let Some((place, length)) = &self.0 else { return false };
        u64::from(entry.length) == *length
            && host_path().is_some_and(|path| path.canonicalize().is_ok_and(|path| path == *place))
    }
}

fn check_extension(extension: &str, format: Format) -> Result<(), &'static str> {
    let is_among = |kinds: &str| kinds.split(' ').any(|kind| kind == extension);
    let is_floppy = format.is_floppy();
    if is_among(KINDS_ONLY_READ) {
        Err("that kind of file can be read but not made; make an .adf, an .hdf or a .zip")
    } else if is_among(FOREIGN_KINDS) {
        Err("that kind of file cannot be made; make an .adf, an .hdf or a .zip")
    } else if is_among(FLOPPY_KINDS) && !is_floppy {
        Err("that is the name of a floppy image; end a hard disc's with .hdf")
    } else if extension == "hdf" && is_floppy {
        Err("that is the name of a hard disc image; end a floppy's with .adf")
    } else {
        Ok(())
    }
}

//! Writing whole files, and finding names for new ones.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::paths::{folder_of, full};
use super::replacement::Replacement;

/// Creates or replaces a file in one step.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        // A device or a pipe must be written to, never replaced.
        return fs::write(path, bytes);
    }
    let mut replacement = Replacement::of(&full(path))?;
    replacement.write_all(bytes)?;
    replacement.commit()
}

/// As [`write_atomically`], for a file of ours whose folder may not exist yet.
pub(crate) fn write_with_folder(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder_of(path))?;
    write_atomically(path, bytes)
}

/// Cuts the middle out of a stem that leaves a host no room for the rest of a name. Its end may be a remark of ours.
fn shortened(stem: &str) -> String {
    const HEAD: usize = 160;
    const TAIL: usize = 40;
    if stem.len() <= HEAD + TAIL {
        return stem.to_owned();
    }
    format!("{}~{}", &stem[..stem.floor_char_boundary(HEAD)], &stem[stem.ceil_char_boundary(stem.len() - TAIL)..])
}

/// Creates `stem.extension` in a folder, or `stem 2.extension` and so on if the name is taken.
pub(crate) fn create_unused(folder: &Path, stem: &str, extension: &str) -> io::Result<(PathBuf, File)> {
    let mut options = File::options();
    options.read(true).write(true).create_new(true);
    // Other users can look in the temporary folder.
    #[cfg(unix)]
    if folder == std::env::temp_dir() {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let stem = shortened(stem);
    for number in 1.. {
        let name = if number == 1 { format!("{stem}.{extension}") } else { format!("{stem} {number}.{extension}") };
        let path = folder.join(name);
        match options.open(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            result => return result.map(|file| (path, file)),
        }
    }
    unreachable!("a folder cannot hold every name")
}

/// Moves a file out of the way, with `extension` added to its name, and says where to.
pub(crate) fn keep_aside(path: &Path, extension: &str) -> io::Result<PathBuf> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (aside, _) = create_unused(folder_of(path), &name, extension)?;
    fs::rename(path, &aside)?;
    Ok(aside)
}

/// `None` if the file is longer than `limit`.
pub(crate) fn read_limited(path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
    if fs::metadata(path)?.len() > limit { Ok(None) } else { fs::read(path).map(Some) }
}

//! A note on an image, in an extended attribute, of the folder that its history is in.
//!
//! It goes with the image when that is moved on its own, so that the next write still keeps what restored discs need.
//! Where a host has no such attributes, only the recent list leads back to the history.

use std::fs::File;
use std::path::{Path, PathBuf};

#[cfg(any(target_os = "linux", target_os = "macos"))]
const NAME: &str = "user.syracuse.history";

#[cfg(any(target_os = "linux", target_os = "macos"))]
pub(crate) fn read(image: &File) -> Option<PathBuf> {
    use std::os::unix::ffi::OsStrExt;

    const LONGEST_PATH: usize = 4096;
    let mut buffer = [0; LONGEST_PATH];
    let length = rustix::fs::fgetxattr(image, NAME, &mut buffer[..]).ok()?;
    Some(std::ffi::OsStr::from_bytes(&buffer[..length]).into())
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
pub(crate) fn write(image: &File, folder: &Path) {
    let _ = rustix::fs::fsetxattr(image, NAME, folder.as_os_str().as_encoded_bytes(), rustix::fs::XattrFlags::empty());
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub(crate) fn read(_image: &File) -> Option<PathBuf> {
    None
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub(crate) fn write(_image: &File, _folder: &Path) {}

//! The parts of a host path.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// On Windows, without the `\\?\` that nobody writes, wherever it can be done without.
pub(crate) fn full(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(crate) fn leaf(path: &Path) -> String {
    text_of(path.file_name().unwrap_or_default())
}

/// A host name as text. One that is not UTF-8 was probably copied byte for byte from a RISC OS disc.
pub(crate) fn text_of(host_name: &OsStr) -> String {
    match host_name.to_str() {
        Some(text) => text.to_owned(),
        None => host_name.as_encoded_bytes().iter().map(|&byte| char::from(byte)).collect(),
    }
}

//! The names that builds give to source files.

use std::path::{Component, Path, PathBuf};

/// A build made on Windows has backslashes in its names.
pub(in crate::symbols) fn from_any_host(name: &str) -> PathBuf {
    name.replace('\\', "/").into()
}

/// Without any `.`, or `..` that can be cancelled.
pub(in crate::symbols) fn tidied(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => _ = tidy.pop(),
            _ => tidy.push(part),
        }
    }
    tidy
}

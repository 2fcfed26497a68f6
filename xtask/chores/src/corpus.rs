//! The corpus: real software and Acorn's ROM, which are kept outside the checkout.

use std::path::PathBuf;

use xtask::shell::Result;

/// The whole path of one of its files, which must be there.
pub fn file(name: &str) -> Result<PathBuf> {
    let path = syracuse_testkit::corpus(name);
    path.canonicalize()
        .map_err(|_| format!("{} is missing; set SYRACUSE_CORPUS to the corpus's folder", path.display()).into())
}

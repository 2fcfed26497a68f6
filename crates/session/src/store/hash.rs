//! SHA-256, by which files and their contents are known again.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use sha2::{Digest, Sha256};
pub(crate) use syracuse_timeline::sha256;

use crate::report::{Error, Result};

pub(crate) fn sha256_of(mut source: impl Read) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut source, &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}

pub(crate) fn hash_of_file(path: &Path) -> Result<String> {
    File::open(path).and_then(sha256_of).map_err(|error| Error::reading(path, &error))
}

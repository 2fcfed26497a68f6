//! Reading a state or a recording from its file.

use std::fs;
use std::path::Path;

use syracuse_timeline::State;

use crate::report::{Error, Result};
use crate::store::read_limited;

const LARGEST_STATE: u64 = 512 << 20;

pub(crate) fn read_state(path: &Path) -> Result<State> {
    let is_file = fs::metadata(path).map_err(|error| Error::reading(path, &error))?.is_file();
    let bytes =
        if is_file { read_limited(path, LARGEST_STATE).map_err(|error| Error::reading(path, &error))? } else { None };
    State::from_bytes(&bytes.unwrap_or_default()).map_err(|error| Error::file(path, error))
}

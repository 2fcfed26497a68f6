//! Filing errors, with the numbers and words that RISC OS 3.10 is seen to give.

use syracuse_riscos::error;

use crate::Error;

pub fn not_found(name: &str) -> Error {
    Error::new(error::NOT_FOUND, format!("File '{name}' not found"))
}

pub fn object_not_found(name: &str) -> Error {
    Error::new(error::NOT_FOUND, format!("'{name}' not found"))
}

pub fn directory_not_found(name: &str) -> Error {
    Error::new(error::NOT_FOUND, format!("Directory '{name}' not found"))
}

pub fn is_a_directory(name: &str) -> Error {
    Error::new(error::IS_A_DIRECTORY, format!("'{name}' is a directory"))
}

pub fn is_a_file(name: &str) -> Error {
    Error::new(error::IS_A_FILE, format!("'{name}' is a file"))
}

pub fn exists_as(name: &str, kind: &str) -> Error {
    Error::new(error::TYPES_DO_NOT_MATCH, format!("Can't create '{name}' as it already exists as a {kind}"))
}

pub fn bad_name(name: &str) -> Error {
    Error::new(error::BAD_FILE_NAME, format!("Bad file name '{name}'"))
}

pub fn wild_cards(name: &str) -> Error {
    Error::new(error::WILD_CARDS, format!("'{name}' contains wild cards"))
}

pub fn bad_handle() -> Error {
    Error::new(error::BAD_HANDLE, "Handle is either illegal or has been closed")
}

pub fn bad_file_type() -> Error {
    Error::new(error::BAD_FILE_TYPE, "Bad file type")
}

pub fn no_such_system(name: &str) -> Error {
    Error::new(error::NO_SUCH_FILING_SYSTEM, format!("Filing system {name}: not present"))
}

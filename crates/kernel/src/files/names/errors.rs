//! Filing errors, with the numbers and words that RISC OS 3.10 is seen to give.

use syracuse_media::volume::VolumeError;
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

pub fn bad_rename() -> Error {
    Error::new(error::BAD_RENAME, "Bad rename")
}

pub fn bad_operation(system: &str) -> Error {
    const NUMBER: u32 = 0x112;
    Error::new(NUMBER, format!("Bad operation on filing system {system}:"))
}

pub fn read_only(system: &str) -> Error {
    const NUMBER: u32 = 0x113;
    Error::new(NUMBER, format!("The filing system {system}: is read only"))
}

pub fn none_selected() -> Error {
    const NUMBER: u32 = 0x40B;
    Error::new(NUMBER, "No selected filing system")
}

pub fn no_special_fields(system: &str) -> Error {
    const NUMBER: u32 = 0x40F;
    Error::new(NUMBER, format!("Filing system {system}: does not support special fields"))
}

pub fn outside_file() -> Error {
    Error::new(error::OUTSIDE_FILE, "Outside file")
}

const CARRIED: &str = "RISC OS error &";

/// An error of RISC OS's own, in a form that a volume can give.
#[expect(clippy::needless_pass_by_value, reason = "it is for `map_err`")]
pub fn carried(error: Error) -> VolumeError {
    VolumeError::Other(format!("{CARRIED}{:X} {}", error.number, error.message))
}

/// The error that was [`carried`], if this is one.
pub fn unpacked(error: &VolumeError) -> Option<Error> {
    let VolumeError::Other(text) = error else { return None };
    let (number, message) = text.strip_prefix(CARRIED)?.split_once(' ')?;
    Some(Error::new(u32::from_str_radix(number, 16).ok()?, message))
}

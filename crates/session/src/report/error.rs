//! Why something could not be opened or saved. Each error reads as one line: the file, the cause and the remedy.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use syracuse_machine::ConfigError;
use syracuse_media::text::printable;
use syracuse_media::volume::VolumeError;

use super::program::Program;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Several programs could start: open again with [`Start::Program`](crate::Start::Program).
    #[error(
        "{} holds several programs; choose one (on the command line: --start, or --no-autostart for none)",
        shown(file)
    )]
    Choose { file: PathBuf, programs: Vec<Program> },
    /// Open again with [`Options::password`](crate::Options::password).
    #[error(
        "{}: {}; give the archive's password (on the command line: --password)",
        shown(file),
        if *wrong { "that password is wrong" } else { "the archive is garbled" }
    )]
    Password { file: PathBuf, wrong: bool },
    /// It may be of use all the same: open again with [`Start::Nothing`](crate::Start::Nothing).
    #[error("{}: {}; {remedy}", shown(file), printable(problem))]
    CannotStart { file: PathBuf, problem: String, remedy: &'static str },
    #[error("{}: {}", shown(file), printable(problem))]
    File { file: PathBuf, problem: String },
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    Command(#[from] syracuse_debug::Error),
    #[error("{}", printable(.0))]
    Other(String),
}

impl From<syracuse_timeline::Error> for Error {
    fn from(error: syracuse_timeline::Error) -> Self {
        Self::Command(error.into())
    }
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A message for someone who has no terminal. Whatever needs one is written as `(on the command line: …)`.
pub fn without_terminal_hints(message: &str) -> String {
    let mut pieces = message.split(" (on the command line: ");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |kept, piece| kept + piece.split_once(')').map_or("", |(_, rest)| rest))
}

/// A path as it is safe to print.
pub(crate) fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// An I/O error without the number that means nothing to a reader.
pub(crate) fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    let words = text.split(" (os error").next().unwrap_or_default();
    let mut letters = words.chars();
    letters.next().map(|first| first.to_lowercase().chain(letters).collect()).unwrap_or_default()
}

impl Error {
    pub(crate) fn file(file: &Path, problem: impl Display) -> Self {
        Self::File { file: file.to_owned(), problem: problem.to_string() }
    }

    pub(crate) fn reading(file: &Path, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::file(file, "there is no such file or folder; check the name"),
            io::ErrorKind::PermissionDenied => Self::file(file, "you may not read it; check its permissions"),
            _ => Self::file(file, format!("it cannot be read: {}", cause(error))),
        }
    }

    pub(crate) fn writing(file: &Path, error: &io::Error) -> Self {
        Self::file(file, format!("it cannot be written: {}; make room, or choose another place", cause(error)))
    }

    /// The process's exit status: 1 for a failed check, 2 for anything that could not be used.
    pub fn exit_status(&self) -> u8 {
        match self {
            Self::Command(error) => error.exit_status(),
            Self::Choose { .. }
            | Self::Password { .. }
            | Self::CannotStart { .. }
            | Self::File { .. }
            | Self::Config(_)
            | Self::Other(_) => 2,
        }
    }
}

/// An I/O error as the guest's filing system is to hear of it.
pub(crate) fn volume_error(error: io::Error) -> VolumeError {
    use io::ErrorKind as Kind;
    match error.kind() {
        Kind::NotFound | Kind::NotADirectory => VolumeError::NotFound,
        Kind::AlreadyExists => VolumeError::AlreadyExists,
        Kind::IsADirectory => VolumeError::IsDirectory,
        Kind::DirectoryNotEmpty => VolumeError::DirectoryNotEmpty,
        Kind::PermissionDenied | Kind::ReadOnlyFilesystem => VolumeError::ReadOnly,
        Kind::StorageFull | Kind::QuotaExceeded | Kind::FileTooLarge => VolumeError::DiscFull,
        Kind::InvalidFilename | Kind::InvalidInput => VolumeError::BadName,
        _ => VolumeError::Other(cause(&error)),
    }
}

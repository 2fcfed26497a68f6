//! What a command can say went wrong.

use std::fmt::Display;
use std::path::Path;

use syracuse_media::text::printable;

/// Displays as one line that is safe to show in a terminal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The command was valid, but the machine did not do what it expected: an `assert` failed or an `until` ran out.
    #[error("{0}")]
    Failed(String),
    /// A bad command, or a file that cannot be used.
    #[error("{0}")]
    Refused(String),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// The status that a headless run ends with.
    pub fn exit_status(&self) -> u8 {
        match self {
            Self::Failed(_) => 1,
            Self::Refused(_) => 2,
        }
    }

    pub(crate) fn failed(message: impl Display) -> Self {
        Self::Failed(printable(&message.to_string()))
    }

    pub(crate) fn refused(message: impl Display) -> Self {
        Self::Refused(printable(&message.to_string()))
    }

    pub(crate) fn reading(path: &Path, cause: impl Display) -> Self {
        Self::refused(format_args!("cannot read {}: {cause}", path.display()))
    }

    /// A refusal by [`Files`](crate::Files), which gives its own remedy.
    pub fn creating(path: &Path, cause: impl Display) -> Self {
        Self::refused(format_args!("cannot write {}: {cause}", path.display()))
    }

    pub(crate) fn writing(path: &Path, cause: impl Display) -> Self {
        Self::refused(format_args!("cannot write {}: {cause}; make room, or choose another place", path.display()))
    }
}

impl From<syracuse_timeline::Error> for Error {
    fn from(error: syracuse_timeline::Error) -> Self {
        if error == syracuse_timeline::Error::ReplayStrayed { Self::failed(error) } else { Self::refused(error) }
    }
}

/// Returns [`Error::Refused`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::error::Error::refused(format_args!($($message)*)))
    };
}
pub(crate) use refuse;

//! Why a file cannot be used.

/// Each reads as a cause and a remedy, after the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("it is not a disc image, an archive or a ROM of any known kind")]
    Unrecognised,
    #[error("the file is empty; fetch it again")]
    Empty,
    #[error(
        "the archive is garbled with a password (or else damaged); give the password (on the command line: --password)"
    )]
    PasswordNeeded,
    #[error("the password is wrong; letter case matters")]
    WrongPassword,
    /// It belongs to another computer.
    #[error("{0}")]
    Foreign(String),
    #[error("{0}; find another copy")]
    Damaged(String),
    #[error("{0}; unpack what you need with another tool, and open that")]
    TooLarge(String),
    /// With [`Options::room`](crate::Options::room).
    #[error("its files come to more than the {}K that there is room for; extract what you need (on the command line: or choose a larger --format)", .0 >> 10)]
    NoRoom(u64),
    #[error("{0}")]
    Unsupported(String),
    #[error("{0}")]
    Io(String),
}

impl Error {
    pub(crate) fn cut_short(what: &str) -> Error {
        Error::Damaged(format!("the {what} is cut short or damaged"))
    }

    pub(crate) fn over(what: &str, limit: u64) -> Error {
        Error::TooLarge(format!("{what} more than the limit of {} MB", limit >> 20))
    }

    /// Names the member of an archive that is at fault.
    pub(crate) fn within(self, member: &str) -> Error {
        let named = |text| format!("{}: {text}", crate::text::printable(member));
        match self {
            Error::Foreign(text) => Error::Foreign(named(text)),
            Error::Damaged(text) => Error::Damaged(named(text)),
            Error::Unsupported(text) => Error::Unsupported(named(text)),
            other => other,
        }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Error {
        Error::Io(error.to_string())
    }
}

//! What can go wrong with a state, a recording, typing or going back.

use syracuse_machine::Time;
use syracuse_media::text::printable;

/// Displays as one line that is safe to show in a terminal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("this is not a Syracuse save state: give a file that save-state wrote")]
    NotAState,
    #[error("the save state has format {0}, and this Syracuse reads up to 2: use a newer Syracuse")]
    NewerFormat(u32),
    #[error("the save state is damaged ({0}): use another copy")]
    Damaged(&'static str),
    #[error(
        "the save state needs another ROM, {} (SHA-256 {:.16}...): start with that ROM",
        printable(name),
        printable(sha256)
    )]
    OtherRom { name: String, sha256: String },
    #[error("the save state cannot be used: {}", printable(.0))]
    UnusableState(String),
    #[error("the replay did not end as the recording did: play it with the version of Syracuse that made it")]
    ReplayStrayed,
    #[error("cannot write {}: {}; make room, or choose another place", printable(name), printable(cause))]
    RecordingNotWritten { name: String, cause: String },
    #[error("the Archimedes keyboard has no key for {0:?}: leave it out")]
    NoKey(char),
    #[error("cannot go back that far: the history holds {instructions} instructions ({:.3} s)", span.as_secs_f64())]
    BeyondHistory { instructions: u64, span: Time },
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

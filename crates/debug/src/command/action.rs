//! What a command hands back.

use std::path::PathBuf;

/// What a command leaves for the debugger's owner to do, since it concerns the host's discs or the process.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    None,
    Quit,
    /// Print [`stats_json`](crate::stats_json).
    Stats,
    Insert {
        drive: u8,
        path: PathBuf,
    },
    Eject {
        drive: u8,
    },
    /// Press the reset button, with any files that have changed on the host as they now are.
    Reset,
    /// Start again from power-on, with the files and symbols as they now are.
    Reload,
    SaveState(PathBuf),
    LoadState(PathBuf),
    RecordInput(PathBuf),
}

impl From<()> for Action {
    fn from((): ()) -> Self {
        Self::None
    }
}

//! What the adapter needs of its owner.

use std::path::{Path, PathBuf};

use syracuse_timeline::Timeline;

use crate::debugger::Debugger;

/// A machine that is tied to the host's files. An error is a line for the user.
pub trait Target {
    fn debugger(&self) -> &Debugger;

    fn timeline(&self) -> &Timeline;

    fn debugger_and_timeline(&mut self) -> (&mut Debugger, &mut Timeline);

    /// Does a line of the command language, and says whether it asks for the end.
    fn command(&mut self, line: &str) -> Result<bool, String>;

    /// Lets the machine run, even after a crash.
    fn carry_on(&mut self);

    /// Starts again from power-on, with the files as they now are.
    fn restart(&mut self) -> Result<(), String>;

    /// A number that changes whenever there is a new machine.
    fn generation(&self) -> u64;

    /// Where the started program's machine code is entered, or is likely to be.
    fn entry_address(&self) -> u32;

    /// `is_launched` says that the machine was started for the editor, which may be all that its user has.
    fn take_news(&mut self, is_launched: bool) -> Vec<News>;

    /// Saves the discs now.
    fn save(&mut self) -> Result<(), String>;

    /// The whole path of a file that exists, with its links followed.
    fn real_path(&self, path: &Path) -> Option<PathBuf>;
}

pub enum News {
    /// What the program has printed.
    Output(String),
    /// Why the program cannot go on.
    Crash(String),
    /// Anything else that the user should be told.
    Remark(String),
}

/// What makes the program from its source.
pub trait Build: Send {
    /// After a failure the last program is still there.
    fn build(&mut self) -> BuildReport;

    /// Whether a source has changed since the last build. It is cheap enough to ask at every tick.
    fn is_stale(&mut self) -> bool;
}

pub struct BuildReport {
    pub has_succeeded: bool,
    pub diagnostics: Vec<Diagnostic>,
}

/// An error or a warning.
pub struct Diagnostic {
    /// All of it, with its place.
    pub text: String,
    /// The file, and the line and the column from 1.
    pub place: Option<(PathBuf, u32, u32)>,
}

impl BuildReport {
    /// Why it failed, if it did.
    pub fn failure(&self) -> Option<String> {
        let first = self.diagnostics.first().filter(|_| !self.has_succeeded)?;
        Some(match self.diagnostics.len() - 1 {
            0 => first.text.clone(),
            others => format!("{} (and {others} more)", first.text),
        })
    }
}

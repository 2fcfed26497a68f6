//! What opening an archive has to say about the members that it does not give as they are.

use std::fmt;

use crate::Error;

#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    /// Its path as the host would write it, through any archives that hold it. Empty for the file itself.
    pub member: String,
    pub kind: NoteKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum NoteKind {
    /// A disc or an archive, or a part of one, is missing from what was opened.
    Damaged(Error),
    /// It is among the files, and reading it fails.
    Unreadable(Error),
    /// It looks like an archive, does not open, and stays a file.
    LeftPacked(Error),
    /// The archive stands for something else in it.
    PassedOver,
    /// A link or litter.
    Dropped,
    /// Another has its RISC OS name, so it has this one.
    Namesake(String),
}

impl Note {
    pub(crate) fn new(member: impl Into<String>, kind: NoteKind) -> Note {
        Note { member: member.into(), kind }
    }

    /// For a note on an archive that is itself a member.
    pub(crate) fn move_into(&mut self, archive: &str) {
        self.member = if self.member.is_empty() { archive.into() } else { format!("{archive}/{}", self.member) };
    }
}

/// It reads after the file's name.
impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.member.is_empty() {
            write!(f, "{}: ", crate::text::printable(&self.member))?;
        }
        match &self.kind {
            NoteKind::Damaged(error) | NoteKind::Unreadable(error) => write!(f, "{error}"),
            NoteKind::LeftPacked(error) => write!(f, "left packed, because {error}"),
            NoteKind::PassedOver => {
                f.write_str("left out, because it lies beside a disc or a ROM (on the command line: `syracuse disc extract --outer` gets it)")
            }
            NoteKind::Dropped => {
                f.write_str("left out, because it is a link, a device or the host system's own housekeeping")
            }
            NoteKind::Namesake(name) => {
                write!(f, "shown as {}, because another has the same RISC OS name", crate::names::display(name))
            }
        }
    }
}

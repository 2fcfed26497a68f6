//! A few words for the user, and what they may want to do about them.

use std::path::PathBuf;

use syracuse_session::Title;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// What was asked for has been done.
    Done,
    News,
    /// It has not, or something else is amiss.
    Warning,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Offer {
    /// Start these floppies as a title, after giving drive 0 back the disc that they took the place of.
    Start {
        files: Vec<PathBuf>,
        put_back: Option<usize>,
    },
    UndoLoad,
    Resume(Title),
    /// Load this slot, which holds a machine that was not resumed.
    ResumeAnyway(u8),
    /// The same, for one that nobody has asked to resume.
    GoBack(u8),
}

impl Offer {
    pub fn label(&self) -> &'static str {
        match self {
            Self::Start { .. } => "Start it instead",
            Self::UndoLoad => "Undo",
            Self::Resume(_) | Self::GoBack(_) => "Go back to it",
            Self::ResumeAnyway(_) => "Resume it anyway",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    pub tone: Tone,
    pub text: String,
    pub offer: Option<Offer>,
}

impl Remark {
    pub fn done(text: impl Into<String>) -> Self {
        Self { tone: Tone::Done, text: text.into(), offer: None }
    }

    pub fn news(text: impl Into<String>) -> Self {
        Self { tone: Tone::News, ..Self::done(text) }
    }

    pub fn warning(text: impl Into<String>) -> Self {
        Self { tone: Tone::Warning, ..Self::done(text) }
    }

    pub fn offering(self, offer: Offer) -> Self {
        Self { offer: Some(offer), ..self }
    }
}

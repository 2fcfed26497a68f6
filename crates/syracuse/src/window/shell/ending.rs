//! Closing the app once, by whichever way the end comes.
//!
//! The event loop does not always return: on macOS Cmd+Q ends the process from inside it, and so does a log-off on Windows.

use crate::window::app::App;

pub enum Life {
    Open(Box<App>),
    /// With the exit status, or what could not be saved.
    Closed(Result<u8, String>),
}

impl Life {
    pub fn app(&mut self) -> Option<&mut App> {
        match self {
            Self::Open(app) => Some(app),
            Self::Closed(_) => None,
        }
    }

    /// Saves everything, unless that has been done.
    pub fn close(&mut self) -> Result<u8, String> {
        let outcome = match std::mem::replace(self, Self::Closed(Ok(0))) {
            Self::Open(app) => app.close().map_err(|error| error.to_string()),
            Self::Closed(outcome) => outcome,
        };
        *self = Self::Closed(outcome.clone());
        outcome
    }
}

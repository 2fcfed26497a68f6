//! A machine with its journal and history.
//!
//! Everything that enters the machine passes through a [`Timeline`] into its *journal*, and sparse checkpoints make up
//! its *history*. Since the machine is deterministic, any recent moment is a checkpoint plus some of the journal.
//! Rewind, reverse execution and input recordings are all that one mechanism.

mod error;
mod history;
mod host;
mod journal;
mod keystroke;
mod picture;
mod register;
mod state;
mod timeline;

pub use error::Error;
pub use host::Rewindable;
pub use journal::Position;
pub use keystroke::Keystroke;
pub use picture::screenshot_png;
pub use register::Register;
pub use state::{Labels, Medium, State, sha256};
pub use timeline::{Search, Store, Timeline};

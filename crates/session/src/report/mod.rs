//! What the user is told: errors, messages, and the programs that there are to choose from.

mod error;
mod message;
mod program;

pub use error::{Error, without_terminal_hints};
pub(crate) use error::{Result, cause, shown, volume_error};
pub use message::Message;
pub use program::{Picture, Program};

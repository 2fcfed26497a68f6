//! What a file holds, which other files go with it, and what on it could be started.

pub(crate) mod autostart;
pub(crate) mod company;
mod contents;
mod disc_set;
pub(crate) mod elf;
pub(crate) mod listing;
mod needs;

pub(crate) use autostart::Candidate;
pub(crate) use contents::{FileContents, read};
pub use contents::{FileKind, identify};
pub use disc_set::{DiscSet, holds_a_program};
pub(crate) use needs::Needs;

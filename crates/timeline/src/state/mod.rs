//! The stored forms of a timeline: a state, and a recording, which is a state with the journal that followed it.

mod container;
mod file;
mod recording;

pub use container::sha256;
pub use file::{Labels, Medium, State};
pub(crate) use recording::{Ending, Recorder, Recording};

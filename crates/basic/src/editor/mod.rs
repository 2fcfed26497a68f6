//! Immediate mode: starting up, the prompt, and the commands that can only be typed there.

mod commands;
mod help;
mod listing;
mod prompt;
mod start;
mod variable_list;

pub use self::commands::command;
pub use self::prompt::prompt;
pub use self::start::{load, start};

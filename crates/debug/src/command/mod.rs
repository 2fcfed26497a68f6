//! The command language, which scripts, the terminal and the window's console share.
//!
//! A command is one function, and one line of the table in `table.rs`. It reads all of its arguments before it changes
//! anything.

mod action;
mod context;
mod controls;
mod looking;
mod moving;
mod output;
mod stopping;
mod table;

pub use action::Action;
pub use output::stats_json;
pub use table::{command_names, execute};

//! The command language, which scripts, the terminal and the window's console share.
//!
//! A command is one function, and one line of the list at the top of its file. It reads all of its arguments before it changes
//! anything.

mod action;
mod asking;
mod basic;
mod calls;
mod context;
mod controls;
mod entry;
mod looking;
mod moving;
mod naming;
mod output;
mod screen;
mod stopping;
mod table;
mod variables;

pub use action::Action;
pub use output::stats_json;
pub use table::{command_names, execute};

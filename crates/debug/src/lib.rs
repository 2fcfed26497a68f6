//! The debugger and its command language.
//!
//! A [`Debugger`] keeps the breakpoints, the symbols and the task in hand. It borrows a
//! [`Timeline`](syracuse_timeline::Timeline) to run or to change the machine, and is handed [`Files`] to reach the host's.

pub mod adapter;
mod basic;
mod breakpoints;
mod command;
mod debugger;
mod dwarf;
mod error;
mod files;
mod gdb;
mod inspect;
mod instruments;
mod recorders;
mod records;
mod screen_text;
mod source;
mod symbols;
mod syntax;
mod variable;

pub use breakpoints::Breakpoint;
pub use command::{Action, command_names, execute, stats_json};
pub use debugger::{Debugger, Halt};
pub use error::Error;
pub use files::{Files, NoFiles, Output, Stream};
pub use gdb::*;
pub use inspect::*;
pub use instruments::*;
pub use recorders::*;
pub use records::*;
pub use source::{Frame, Language, SourceRow, SourceText};
pub use symbols::*;
pub use syntax::nearest;
pub use variable::{Assignment, Variable};

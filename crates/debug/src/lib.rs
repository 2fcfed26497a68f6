//! The debugger and its command language.
//!
//! A [`Debugger`] keeps the breakpoints, the symbols and the task in hand. It borrows a
//! [`Timeline`](syracuse_timeline::Timeline) to run or to change the machine, and is handed [`Files`] to reach the host's.

mod breakpoints;
mod command;
mod debugger;
mod error;
mod files;
mod gdb;
mod inspect;
mod recorders;
mod records;
mod symbols;
mod syntax;

pub use breakpoints::Breakpoint;
pub use command::{Action, command_names, execute, stats_json};
pub use debugger::Debugger;
pub use error::Error;
pub use files::{Files, NoFiles, Output, Stream};
pub use gdb::{GdbServer, GdbStatus};
pub use inspect::{
    Call, CodeLine, Section, call_stack, find_bytes, ioc_sections, memc_sections, register_name, vidc_sections,
};
pub use recorders::{Cost, Profiler, Routine, memory_cycle};
pub use records::{Row, Table};
pub use symbols::{SourceLine, Symbols};
pub use syntax::nearest;

//! The debugger and its command language.
//!
//! A [`Debugger`] owns a machine. Everything that enters the machine passes through it into a journal, and it keeps
//! sparse checkpoints; since the machine is deterministic, any recent moment is a checkpoint plus some of the journal.
//! Rewind, reverse execution and input recordings are all that one mechanism.

mod breakpoints;
mod capture;
mod chips;
mod command;
mod container;
mod debugger;
mod error;
mod expression;
mod files;
mod flow;
mod gdb;
mod history;
mod inspect;
mod journal;
mod profile;
mod recording;
mod records;
mod registers;
mod rewindable;
mod state;
mod symbols;
mod task;
mod text;
mod trace;
mod travel;
mod typing;

pub use breakpoints::Breakpoint;
pub use capture::screenshot_png;
pub use chips::{Section, ioc_sections, memc_sections, register_name, vidc_sections};
pub use command::Action;
pub use debugger::Debugger;
pub use error::Error;
pub use files::{Files, NoFiles, Output, Stream};
pub use gdb::{GdbServer, GdbStatus};
pub use inspect::{Call, CodeLine};
pub use profile::{Cost, Profile, Routine};
pub use records::{Row, Table};
pub use rewindable::Rewindable;
pub use state::{Labels, Medium, State};
pub use symbols::{SourceLine, Symbols};
pub use text::decode_text;
pub use typing::Keystroke;

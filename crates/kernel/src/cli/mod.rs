//! The command line interpreter, Obey files, running files, and the `*` prompt.

mod commands;
mod help;
mod interpreter;
mod run;
mod script;

pub use self::interpreter::Boot;
pub(crate) use self::interpreter::{Cli, boot};

//! The built-in operating system's kernel: services written in Rust, under a thin ARM layer in ROM.
//!
//! `runtime` is what every service works with. Each folder after it uses only those before it in this order:
//! `interrupts`, `text`, `modules`, `memory`, `sound`, `input`, `files`, `vdu`, `console`, `program`, `cli`, `system`.
//! One that must reach a later folder does so through a hook.

mod cli;
pub mod console;
mod error;
pub mod files;
pub mod input;
pub mod interrupts;
pub mod layout;
pub mod memory;
pub mod modules;
pub mod program;
mod runtime;
pub mod sound;
mod system;
pub mod text;
pub mod vdu;

pub use cli::{Boot, nested_prompt, read_prompt_line, shell_prompt};
pub use error::{Error, Result};
pub use runtime::{
    Calls, Command, Continuation, Exit, Gate, Header, Migration, Module, Need, Os, Registers, Registry, Returned, Rom,
    Routine, TaskId, command, first_word, handler, registers, words,
};
pub use system::{Design, System, offer_unknown, registry, swi_name};

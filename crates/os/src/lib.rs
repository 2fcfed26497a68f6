//! The built-in operating system: a thin ARM layer in ROM above services written in Rust.

mod cli;
mod command;
mod console;
mod environment;
mod error;
mod extras;
mod files;
mod firmware;
mod guest;
mod hostfs;
mod input;
mod interrupts;
mod layout;
mod memory;
mod modules;
mod os_byte;
mod report;
mod rom;
mod service;
mod sort;
mod sound;
mod steps;
mod swi;
mod text;
mod time;
mod variables;
mod vdu;
mod vectors;

use std::sync::Arc;

pub(crate) use error::{Error, Result};
pub use hostfs::{Autostart, HostFs};
use serde::{Deserialize, Serialize};
pub(crate) use service::Os;
use syracuse_machine::Firmware;
pub(crate) use syracuse_machine::Machine;

/// What the system does once it has started.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Boot {
    /// A command line to run, such as `Run HostFS::Lander.$.!Lander`; with none, the `*` prompt appears.
    pub command: Option<String>,
    /// The directory to make current first.
    pub directory: Option<String>,
}

impl Boot {
    pub fn command(command: impl Into<String>) -> Self {
        Self { command: Some(command.into()), directory: None }
    }
}

/// The ROM, and the firmware to install in the machine that runs it.
pub fn builtin(boot: Boot) -> (Arc<[u8]>, Box<dyn Firmware>) {
    (rom::image().into(), Box::new(firmware::System::new(boot)))
}

/// The bundled demo: an absolute file, which runs on this system and on RISC OS 3.
pub fn demo() -> &'static [u8] {
    include_bytes!(concat!(env!("OUT_DIR"), "/demo.bin"))
}

/// The demo's symbol file, as the assembler writes it.
pub fn demo_symbols() -> &'static str {
    include_str!(concat!(env!("OUT_DIR"), "/demo.sym"))
}

/// All that the system keeps outside guest memory.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct State {
    pub boot: Boot,
    /// The services that are waiting for guest code to return, outermost first.
    pub waiting: Vec<steps::Waiting>,
    pub scratch_used: u32,
    pub cli: cli::Cli,
    pub clocks: time::Clocks,
    pub console: console::Console,
    pub environment: environment::Environment,
    pub extras: extras::Extras,
    pub files: files::Files,
    pub input: input::Input,
    pub interrupts: interrupts::Interrupts,
    pub memory: memory::Memory,
    pub modules: modules::Modules,
    pub report: report::Report,
    pub sound: sound::Sound,
    pub variables: variables::Variables,
    pub vdu: vdu::Vdu,
    pub vectors: vectors::Vectors,
}

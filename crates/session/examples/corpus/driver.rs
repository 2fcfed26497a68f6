//! A headless session, driven by commands.

use std::path::{Path, PathBuf};

use syracuse_machine::{Machine, Model, Time};
use syracuse_session::{Message, Options, RomChoice, Session};
use syracuse_testkit::RISC_OS_ROM;

use super::Result;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum System {
    RiscOs,
    Builtin,
}

impl System {
    pub(super) const BOTH: [Self; 2] = [Self::RiscOs, Self::Builtin];

    pub(super) fn name(self) -> &'static str {
        if self == Self::RiscOs { "riscos" } else { "builtin" }
    }
}

#[derive(Clone)]
pub(super) struct Corpus(pub PathBuf);

impl Corpus {
    pub(super) fn file(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub(super) fn options(&self, file: &Path, model: Model, system: System) -> Options {
        let mut options = Options::default();
        options.files.push(file.to_owned());
        options.read_only = true;
        options.machine.model = Some(model);
        options.machine.rom = (system == System::RiscOs).then(|| RomChoice::Path(self.file(RISC_OS_ROM)));
        options
    }

    pub(super) fn open(&self, file: &Path, model: Model, system: System) -> Result<Driver> {
        Ok(Driver(Session::open(self.options(file, model, system))?))
    }
}

pub(super) struct Driver(pub Session);

impl Driver {
    /// Does a command to its end. It is an error for the program to crash or to need what the system lacks.
    pub(super) fn run(&mut self, command: &str) -> Result<()> {
        let failed = |error: &dyn std::fmt::Display| format!("{command}: {error}");
        self.0.command(command).map_err(|error| failed(&error))?;
        while self.0.debugger().is_busy() {
            self.0.run(self.now() + Time::from_millis(200)).map_err(|error| failed(&error))?;
        }
        match self.0.take_messages().iter().find(|it| matches!(it, Message::Crash(_) | Message::Unsupported(_))) {
            Some(message) => Err(message.text().lines().next().unwrap_or_default().into()),
            None => Ok(()),
        }
    }

    pub(super) fn machine(&self) -> &Machine {
        self.0.machine()
    }

    pub(super) fn now(&self) -> Time {
        self.machine().now()
    }

    pub(super) fn word(&self, address: u32) -> Result<u32> {
        Ok(self.machine().peek(address).ok_or_else(|| format!("nothing is mapped at &{address:X}"))?)
    }
}

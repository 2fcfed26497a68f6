//! A machine that is running `task.s`, on either operating system.

use std::sync::Arc;

use syracuse_asm::Program;
use syracuse_machine::{Config, Limit, Machine, Model, Monitor, NoHost, Stop, Time};
use syracuse_riscos::cmos;

use crate::from_floppy::FromFloppy;

pub const NEVER_RETURNED: &str = "never returned";
pub const RUN_TASK: &str = "Run ADFS::0.$.Task";

/// The built-in desktop has no Pinboard, whose window would lie under all others.
const BOOT_RISC_OS: &str = "RMKill Pinboard\nDesktop Run ADFS::0.$.Task\n";
const LOAD_OBEY: u32 = 0xFFFF_EB40;
const LOAD_ABSOLUTE: u32 = 0xFFFF_F840;
const OVERFLOW: u32 = 1 << 28;
const CARRY: u32 = 1 << 29;

pub type Registers = [u32; 10];

/// What a call left.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub r: Registers,
    pub is_error: bool,
    pub carry: bool,
}

#[derive(Clone)]
pub struct System {
    pub machine: Machine,
    pub program: Arc<Program>,
}

pub fn registers(values: &[u32]) -> Registers {
    std::array::from_fn(|n| values.get(n).copied().unwrap_or(0))
}

impl System {
    /// A machine that will start the program from a floppy: on Acorn's ROM if one is given, and otherwise on ours.
    pub fn new(monitor: Monitor, acorn_rom: Option<Arc<[u8]>>) -> Self {
        let program =
            syracuse_asm::assemble(include_str!("task.s"), 0x8000).unwrap_or_else(|errors| panic!("{errors}"));
        let start = FromFloppy {
            config: Config { monitor, ram: 4 << 20, ..Config::new(Model::A3000) },
            settings: &[(cmos::MOUSE_STEP, 1)],
            files: &[("!Boot", LOAD_OBEY, BOOT_RISC_OS.as_bytes()), ("Task", LOAD_ABSOLUTE, &program.bytes)],
            command: RUN_TASK,
            breakpoint: program.symbol("ready").unwrap(),
        };
        Self { machine: start.switch_on(acorn_rom), program: program.into() }
    }

    pub fn label(&self, name: &str) -> u32 {
        self.program.symbol(name).unwrap_or_else(|| panic!("nothing is called {name}"))
    }

    /// Runs until one of the rig's tasks is ready for a call. False if none is by the deadline.
    pub fn run_until_ready(&mut self, deadline: Time) -> bool {
        while self.machine.now() < deadline {
            let stop = self.machine.run(&mut NoHost, Limit::time(deadline));
            if !matches!(stop, Stop::Breakpoint) {
                break;
            } else if self.bytes(self.label("signature"), 4) == b"Rig!" {
                return true;
            }
        }
        false
    }

    /// Leaves an instruction in the mailbox of the task that is ready, for when it next runs.
    pub fn post(&mut self, instruction: u32, r: Registers) {
        self.write_words(self.label("registers"), &r);
        self.machine.poke(self.label("call"), instruction);
    }

    pub fn outcome(&self) -> Outcome {
        let flags = self.word(self.label("flags"));
        let r = registers(&self.words(self.label("registers"), 10));
        Outcome { r, is_error: flags & OVERFLOW != 0, carry: flags & CARRY != 0 }
    }

    /// Memory that is not there reads as zeros, so that a wrong address is a difference and not a panic.
    pub fn bytes(&self, address: u32, length: u32) -> Vec<u8> {
        let mut bytes = vec![0; length as usize];
        self.machine.peek_bytes(address, &mut bytes);
        bytes
    }

    pub fn words(&self, address: u32, count: u32) -> Vec<u32> {
        self.bytes(address, 4 * count).as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
    }

    pub fn word(&self, address: u32) -> u32 {
        self.words(address, 1)[0]
    }

    /// As far as a control code.
    pub fn text(&self, address: u32) -> Vec<u8> {
        self.bytes(address, 256).into_iter().take_while(|byte| !matches!(byte, ..b' ' | 0xEE)).collect()
    }

    pub fn write(&mut self, address: u32, bytes: &[u8]) {
        self.machine.poke_bytes(address, bytes);
    }

    pub fn write_words(&mut self, address: u32, words: &[u32]) {
        self.write(address, &words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>());
    }
}

//! A machine that is running the conformance program, on either operating system.

use std::sync::Arc;

use syracuse_asm::Program;
use syracuse_machine::{Config, Limit, Machine, NoHost, Stop, Time};
use syracuse_riscos::cmos;

use crate::from_floppy::FromFloppy;

pub const NEVER_RETURNED: &str = "never returned";

const X_BIT: u32 = 0x2_0000;
const OUTPUT: u32 = 0x3_0000;

pub struct Outcome {
    pub r: [u32; 10],
    /// R15, of which only the flags matter.
    pub flags: u32,
    pub output: Vec<u8>,
}

#[derive(Clone)]
pub struct System {
    pub machine: Machine,
    pub program: Arc<Program>,
}

impl System {
    /// Starts the program from a floppy: on Acorn's ROM if one is given, and otherwise on ours.
    pub fn boot(config: Config, acorn_rom: Option<Arc<[u8]>>) -> Self {
        let program =
            syracuse_asm::assemble(include_str!("probe.s"), 0x8000).unwrap_or_else(|errors| panic!("{errors}"));
        let start = FromFloppy {
            config,
            settings: &[(cmos::SCREEN_PAGES, 15), (cmos::SPRITE_PAGES, 2)],
            files: &[("!Boot", 0xFFFF_F840, &program.bytes)],
            command: "Run ADFS::0.$.!Boot",
            breakpoint: program.symbol("ready").unwrap(),
        };
        let mut system = Self { machine: start.switch_on(acorn_rom), program: program.into() };
        system.run_until_ready().unwrap();
        system
    }

    pub fn label(&self, name: &str) -> u32 {
        self.program.symbol(name).unwrap_or_else(|| panic!("no label or variable is called {name}"))
    }

    pub fn run_until_ready(&mut self) -> Result<(), String> {
        match self.machine.run(&mut NoHost, Limit::time(self.machine.now() + Time::from_millis(60_000))) {
            Stop::Breakpoint => Ok(()),
            stop => Err(format!("{NEVER_RETURNED}: {stop:?} {:?}", self.machine.take_notices())),
        }
    }

    /// Leaves a call in the program's mailbox, for when it next runs.
    pub fn post(&mut self, swi: u32, r: [u32; 10], captures_output: bool) {
        self.write(self.label("registers"), &r.map(u32::to_le_bytes).concat());
        self.machine.poke(self.label("call"), 0xEF00_0000 | X_BIT | swi);
        self.machine.poke(self.label("output_end"), if captures_output { OUTPUT } else { 0 });
    }

    pub fn call(&mut self, swi: u32, r: [u32; 10], captures_output: bool) -> Result<Outcome, String> {
        let [registers, flags, output_end] = ["registers", "flags", "output_end"].map(|it| self.label(it));
        self.post(swi, r, captures_output);
        self.run_until_ready()?;
        Ok(Outcome {
            r: std::array::from_fn(|n| self.word(registers + 4 * n as u32)),
            flags: self.word(flags),
            output: self.bytes(OUTPUT, self.word(output_end).saturating_sub(OUTPUT)),
        })
    }

    pub fn word(&self, address: u32) -> u32 {
        self.machine.peek(address).unwrap_or_else(|| panic!("nothing is mapped at &{address:X}"))
    }

    pub fn bytes(&self, address: u32, length: u32) -> Vec<u8> {
        let mut bytes = vec![0; length as usize];
        assert!(self.machine.peek_bytes(address, &mut bytes), "not all of {length} bytes at &{address:X} are mapped");
        bytes
    }

    pub fn write(&mut self, address: u32, bytes: &[u8]) {
        assert!(self.machine.poke_bytes(address, bytes));
    }
}

//! The ARM3's cache.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Command, Error, Module, Os, Result, Routine, command, registers};
use syracuse_machine::{Machine, Processor};
use syracuse_riscos::{cmos, error, swi};

/// The cache is on, with one mapping for all modes. It holds all but the screen, physical RAM and I/O; writes update it
/// below the DMA area; and writes to the CAM flush it.
const CACHE_AT_START: [u32; 4] = [3, 0xFC00_7CFF, 0x0000_7FFF, 0xF000_0000];
const ENABLED: u32 = 1;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Arm3Support {
    /// The control register, and the cacheable, updateable and disruptive areas.
    registers: [u32; 4],
}

impl Module for Arm3Support {
    const TITLE: &str = "ARM3Support";
    const VERSION: Option<&str> = Some("0.11");

    fn register(calls: &mut Calls) {
        for number in swi::Cache_Control..=swi::Cache_Flush {
            calls.swi(number, move |os| exchange_register(os, number));
        }
        calls.commands(COMMANDS);
    }

    fn start(os: &mut Os) -> Result {
        Self::of_mut(os).registers = CACHE_AT_START;
        if os.machine.cmos()[cmos::SYSTEM_FLAGS] & cmos::CACHE_OFF != 0 {
            Self::of_mut(os).registers[0] &= !ENABLED;
        }
        program_cache(os)
    }

    /// Programs tell an ARM3 by whether this module is there.
    fn suits(machine: &Machine) -> bool {
        matches!(machine.config().processor(), Processor::Arm3 { .. })
    }
}

const COMMANDS: &[Command] = &[command("Cache", "[on|off]", (0, 1), "Switches an ARM3's cache, or shows it.", switch)];

/// This flushes the cache too.
fn program_cache(os: &mut Os) -> Result {
    if os.has_cache() {
        let routine = Routine { address: os.rom.entry("cache_set")?, r12: 0 };
        os.enter(os.gate(routine, registers(&Arm3Support::of(os).registers)));
    }
    Ok(())
}

/// The SWIs are in the order of the registers, and the last, which flushes, has none.
fn exchange_register(os: &mut Os, number: u32) -> Result {
    if !os.has_cache() {
        return syracuse_kernel::offer_unknown(os, number);
    }
    let [invert, keep, ..] = os.frame.r;
    if let Some(register) = Arm3Support::of_mut(os).registers.get_mut((number - swi::Cache_Control) as usize) {
        os.frame.r[0] = std::mem::replace(register, *register & keep ^ invert);
    }
    program_cache(os)
}

fn switch(os: &mut Os, tail: &str) -> Result {
    let control = &mut Arm3Support::of_mut(os).registers[0];
    match tail.trim_end().to_ascii_lowercase().as_str() {
        "on" => *control |= ENABLED,
        "off" => *control &= !ENABLED,
        "" => {
            let state = if *control & ENABLED == 0 { "off" } else { "on" };
            os.print(&format!("Cache {state}\n"));
        }
        _ => return Err(Error::new(error::SYNTAX, "Syntax: *Cache [on|off]")),
    }
    program_cache(os)
}

//! Telling the operating system from the program, on the built-in system and on RISC OS alike.

use std::ops::Range;

use syracuse_machine::Machine;
use syracuse_riscos::swi;

/// The processor's vectors.
pub(crate) mod vector {
    pub const UNDEFINED: u32 = 0x04;
    pub const SWI: u32 = 0x08;
    pub const PREFETCH_ABORT: u32 = 0x0C;
    pub const DATA_ABORT: u32 = 0x10;
    pub const ADDRESS_EXCEPTION: u32 = 0x14;
    pub const IRQ: u32 = 0x18;
    pub const FIQ: u32 = 0x1C;
    pub const END: u32 = 0x20;
}

/// RISC OS is seen to run some of its own code from here.
const SYSTEM_RAM: [Range<u32>; 2] = [0x800..0x1000, 0x01F0_0000..0x01F0_8000];
pub(super) const ROM: u32 = 0x0340_0000;
/// Where RISC OS 3.10 is seen to keep the error handler that OS_ChangeEnvironment reports.
const ERROR_HANDLER: u32 = 0x130;

pub(crate) fn is_system(address: u32) -> bool {
    address < vector::END || SYSTEM_RAM.iter().any(|area| area.contains(&address)) || address >= ROM
}

/// Whether the instruction calls a service of the built-in system.
pub(crate) fn is_trap(word: u32, address: u32) -> bool {
    word & 0xFFF0_00FF == 0xE7F0_00F0 && address >= ROM
}

/// Where a SWI that fails will go in place of returning, if that is in the program.
pub(crate) fn error_handler(machine: &Machine) -> Option<u32> {
    let handler = machine.firmware_error_handler().or_else(|| machine.peek(ERROR_HANDLER))?;
    (handler % 4 == 0 && !is_system(handler)).then_some(handler)
}

/// `SWI OS_Byte`, with or without the X bit.
pub(crate) fn swi_title(number: u32) -> String {
    let number = number & !swi::X;
    format!("SWI {}", swi::name(number).unwrap_or_else(|| format!("&{number:X}")))
}

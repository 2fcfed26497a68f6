//! Finding a frame's caller by the compiler's call frame information.

use std::ops::RangeInclusive;

use super::{Registers, Scope};
use crate::dwarf::model::{Program, Saved};

/// A function leaves these as it found them, so they are its caller's unless it says that it has saved them.
const PRESERVED: RangeInclusive<usize> = 4..=11;
const SP: usize = 13;
const LR: usize = 14;
const PC: usize = 15;

/// The stack pointer as it was at the call.
pub(super) fn frame_address(program: &Program, scope: &Scope) -> Option<u32> {
    let rule = program.frame_rules.get(scope.pc)?;
    Some(scope.registers[rule.register]?.wrapping_add_signed(rule.offset))
}

pub fn caller(program: &Program, scope: &Scope) -> Option<Registers> {
    let rule = program.frame_rules.get(scope.pc)?;
    let frame_address = frame_address(program, scope)?;
    let mut registers = [None; 16];
    registers[PRESERVED].copy_from_slice(&scope.registers[PRESERVED]);
    registers[SP] = Some(frame_address);
    registers[rule.return_register] = scope.registers[rule.return_register];
    for &(number, saved) in &rule.saved {
        registers[number] = match saved {
            Saved::At(offset) => scope.machine.peek(frame_address.wrapping_add_signed(offset)),
            Saved::Is(offset) => Some(frame_address.wrapping_add_signed(offset)),
            Saved::InRegister(other) => scope.registers[other],
            Saved::Lost => None,
        };
    }
    registers[PC] = Some(registers[rule.return_register]?);
    // The call overwrote it.
    registers[LR] = None;
    Some(registers)
}

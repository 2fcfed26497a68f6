//! The fastest engine that needs no generated code: specialised handlers, and idle loops passed over exactly.

use syracuse_arm::Cpu;

use super::idle::{LONGEST_LOOP, pass_loop};
use super::reference::{self, has_ended};
use crate::Limit;
use crate::hardware::Hardware;

/// A short loop is examined once, when it has gone round this often.
const SUSPICIOUS_LAPS: u32 = 16;

#[inline(never)]
pub(crate) fn step(cpu: &mut Cpu, hardware: &mut Hardware) {
    reference::step::<true>(cpu, hardware);
}

/// As [`reference::run_slice`].
#[inline(never)]
pub(crate) fn run_slice(cpu: &mut Cpu, hardware: &mut Hardware, limit: &Limit) {
    let (mut last_jump, mut laps) = (0, 0);
    loop {
        let address = cpu.pc();
        reference::step::<true>(cpu, hardware);
        if has_ended(cpu, hardware) {
            return;
        }
        if cpu.pc() != address + 4 {
            laps = if std::mem::replace(&mut last_jump, address) == address { laps + 1 } else { 0 };
            if laps == SUSPICIOUS_LAPS && address.wrapping_sub(cpu.pc()) < 4 * LONGEST_LOOP {
                pass_loop(cpu, hardware, limit);
                if has_ended(cpu, hardware) {
                    return;
                }
            }
        }
    }
}

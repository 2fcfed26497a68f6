//! Loops that wait for an interrupt to change something, which are charged for without being run.

use syracuse_arm::Cpu;
use syracuse_arm::decode::{Instruction, decode};

use super::portable::step;
use super::reference::has_ended;
use crate::Limit;
use crate::hardware::Hardware;

/// The most instructions in a loop that is examined for being idle.
pub(crate) const LONGEST_LOOP: u32 = 8;
/// The first laps may still be filling the cache or the registers.
const TRIES: u32 = 3;

/// Whether an instruction changes nothing but registers, and jumps only to where its word says.
pub(crate) fn only_reads(word: u32) -> bool {
    match decode(word) {
        Instruction::Alu(alu) => alu.rd != 15 || alu.op.is_comparison(),
        Instruction::Transfer(transfer) => transfer.load && transfer.rd != 15,
        Instruction::Branch { .. } => true,
        _ => false,
    }
}

pub(crate) enum Verdict {
    /// Less than a lap of the slice is left.
    Idle,
    /// Lap after lap has done work.
    Busy,
    /// The loop or the slice ended first.
    Unknown,
}

/// Runs a lap of the loop that starts at the program counter. If that changes nothing, every lap until the next
/// deadline is the same, and the whole ones are passed over.
#[inline(never)]
pub(crate) fn pass_loop(cpu: &mut Cpu, hardware: &mut Hardware, limit: &Limit) -> Verdict {
    // An access to a device moves `now`, and one that leaves the cache moves the end of the last bus cycle.
    let traces = |hardware: &Hardware| (hardware.now(), hardware.chips.clock.bus_cycle_end);
    let top = cpu.pc();
    for _ in 0..TRIES {
        let (registers, before) = (cpu.registers_mut().clone(), traces(hardware));
        let (countdown, instructions) = (hardware.chips.clock.countdown, hardware.chips.clock.instructions);
        loop {
            if cpu.pc().wrapping_sub(top) >= 4 * LONGEST_LOOP || !cpu.pipeline_mut().first().is_some_and(only_reads) {
                return Verdict::Unknown;
            }
            step(cpu, hardware);
            if has_ended(cpu, hardware) || hardware.chips.clock.instructions - instructions > LONGEST_LOOP.into() {
                return Verdict::Unknown;
            }
            if cpu.pc() == top {
                break;
            }
        }
        if *cpu.registers_mut() == registers && traces(hardware) == before && hardware.probes.log.is_none() {
            let (quiet, clock) = (hardware.quiet_ticks(limit), &mut hardware.chips.clock);
            let ticks = countdown - clock.countdown;
            let laps = (quiet - 1).max(0) / ticks;
            clock.countdown -= laps * ticks;
            clock.instructions += laps as u64 * (clock.instructions - instructions);
            return Verdict::Idle;
        }
    }
    Verdict::Busy
}

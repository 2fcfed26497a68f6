//! The plain interpreter, which defines what every other engine must do.

use syracuse_arm::Cpu;

use crate::hardware::Hardware;

/// Executes one instruction. The interrupt lines are sampled first, so it never sees a change that it made itself.
#[inline(always)]
pub(crate) fn step<const SPECIALISED: bool>(cpu: &mut Cpu, hardware: &mut Hardware) {
    let interrupts = hardware.interrupts;
    hardware.probes.executing = cpu.pc();
    hardware.interrupts_sampled = interrupts;
    hardware.chips.clock.begin_instruction();
    if SPECIALISED {
        cpu.execute_specialised(hardware)
    } else {
        cpu.execute(hardware)
    }
    hardware.chips.clock.instructions += 1;
    if cpu.accepts(interrupts) && hardware.service.is_none() {
        cpu.interrupt(hardware, interrupts);
    }
}

/// Whether the countdown has ended or the next instruction has a breakpoint.
#[inline(always)]
pub(crate) fn has_ended(cpu: &Cpu, hardware: &Hardware) -> bool {
    hardware.chips.clock.countdown <= 0 || hardware.probes.breaks_at(cpu.pc())
}

/// Executes at least one instruction, and goes on until the slice [`has_ended`].
#[inline(never)]
pub(crate) fn run_slice(cpu: &mut Cpu, hardware: &mut Hardware) {
    loop {
        step::<false>(cpu, hardware);
        if has_ended(cpu, hardware) {
            return;
        }
    }
}

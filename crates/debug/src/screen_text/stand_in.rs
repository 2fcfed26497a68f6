//! A copy of a machine, which can be made to call its system and then be thrown away.

use syracuse_machine::vidc::register;
use syracuse_machine::{Frame, Input, Limit, Machine, NoHost, Stop, Stops, Time, psr};
use syracuse_riscos::swi;

const SUPERVISOR_WITHOUT_INTERRUPTS: u32 = psr::I | psr::F | psr::MODE;
const SWI_INSTRUCTION: u32 = 0xEF00_0000;
const BRANCH_TO_SELF: u32 = 0xEAFF_FFFE;
const PHYSICAL_RAM: u32 = 0x200_0000;
const VIDC: u32 = 0x340_0000;
/// What is taken from the supervisor stack: the SWI, an instruction after it, and a parameter block.
const SCRATCH_SIZE: u32 = 32;
const BLOCK_OFFSET: u32 = 8;
/// A call that takes longer has met a system that a program has overwritten.
const LONGEST_CALL: Time = Time::from_millis(100);

#[derive(Clone)]
pub(super) struct StandIn {
    machine: Machine,
    scratch: u32,
}

impl StandIn {
    pub(super) fn of(machine: &Machine) -> Self {
        let mut machine = machine.clone();
        machine.set_drawing(false);
        let cpu = machine.cpu_mut();
        cpu.set_psr(SUPERVISOR_WITHOUT_INTERRUPTS);
        let scratch = cpu.reg(13).wrapping_sub(SCRATCH_SIZE) & psr::PC;
        Self { machine, scratch }
    }

    /// Copies of the same machine at moments after it has been switched on again, at one of which its system is up.
    pub(super) fn restarted(machine: &Machine) -> impl Iterator<Item = Self> {
        const BETWEEN_TRIES: Time = Time::from_millis(100);
        const TRIES: usize = 300;
        let mut machine = machine.clone();
        machine.set_drawing(false);
        machine.set_stops(Stops::default());
        machine.input(Input::PowerCycle);
        let next = move || {
            machine.run(&mut NoHost, Limit::time(machine.now() + BETWEEN_TRIES));
            Self::of(&machine)
        };
        std::iter::repeat_with(next).take(TRIES)
    }

    /// Calls a SWI with R0 upwards, and gives R0 to R2 if it comes back with no error.
    pub(super) fn call(&mut self, number: u32, arguments: &[u32]) -> Option<[u32; 3]> {
        let (machine, after) = (&mut self.machine, self.scratch + 4);
        let code = [SWI_INSTRUCTION | swi::X | number, BRANCH_TO_SELF].map(u32::to_le_bytes);
        machine.poke_bytes(self.scratch, code.as_flattened()).then_some(())?;
        let cpu = machine.cpu_mut();
        cpu.set_psr(SUPERVISOR_WITHOUT_INTERRUPTS);
        arguments.iter().enumerate().for_each(|(number, &value)| cpu.set_reg(number, value));
        cpu.set_reg(13, self.scratch);
        cpu.set_pc(self.scratch);
        machine.set_stops(Stops { breakpoints: vec![after], ..Stops::default() });
        let stop = machine.run(&mut NoHost, Limit::time(machine.now() + LONGEST_CALL));
        let cpu = machine.cpu();
        (stop == Stop::Breakpoint && cpu.psr() & psr::V == 0).then(|| [0, 1, 2].map(|number| cpu.reg(number)))
    }

    /// OS_Word, with a parameter block that it may change.
    pub(super) fn os_word(&mut self, reason: u8, block: &mut [u8]) -> Option<()> {
        let address = self.scratch + BLOCK_OFFSET;
        self.machine.poke_bytes(address, block).then_some(())?;
        self.call(swi::OS_Word, &[reason.into(), address])?;
        self.machine.peek_bytes(address, block).then_some(())
    }

    /// A whole frame of the screen as it is now, with the processor idle and without the pointer.
    pub(super) fn into_frame(self) -> Frame {
        let mut machine = self.machine;
        // The screen's memory is at the other end.
        let idle_loop = PHYSICAL_RAM + machine.ram().len() as u32 - 4;
        machine.poke(idle_loop, BRANCH_TO_SELF);
        machine.cpu_mut().set_psr(SUPERVISOR_WITHOUT_INTERRUPTS);
        machine.cpu_mut().set_pc(idle_loop);
        for number in [register::VCSR, register::VCER] {
            machine.bus_write(VIDC, (number as u32) << 26);
        }
        machine.set_stops(Stops::default());
        machine.set_drawing(true);
        // Drawing starts at the next vertical sync, and a new bank or a scroll may wait for the flyback after that.
        let limit = Limit::frames(machine.frames() + 3).or(Limit::time(machine.now() + Time::from_secs(1)));
        machine.run(&mut NoHost, limit);
        machine.frame().clone()
    }
}

//! A program's aborts and undefined instructions, as the signals that GDB knows.

use gdbstub::common::Signal;
use syracuse_arm::psr::PC as PC_MASK;
use syracuse_arm::{Exception, Mode};
use syracuse_machine::{Limit, Machine, Stop, Stops};
use syracuse_timeline::Search;

use super::debuggee::Debuggee;
use crate::breakpoints::{BreakpointOptions, Formula, SET_BY_GDB, Trigger};
use crate::inspect::{Expression, call_frames, is_coprocessor, is_system, vector};

/// Floating-point instructions take the undefined instruction trap all the time, to be emulated.
const IS_NOT_FOR_A_COPROCESSOR: &str = "([(lr & 0x3FFFFFC) - 4] & 0x0C000000) != 0x0C000000";

impl Debuggee {
    /// Sets breakpoints for every kind of fault, and returns their numbers.
    pub(super) fn catch_faults(&mut self) -> Vec<u32> {
        let bit = |kind: Exception| 1 << kind as u8;
        let aborts = bit(Exception::PrefetchAbort) | bit(Exception::DataAbort) | bit(Exception::Address);
        let condition = Expression::parse(IS_NOT_FOR_A_COPROCESSOR, self.debugger.symbols()).map(Formula::Machine);
        let undefined = BreakpointOptions { conditions: Vec::from_iter(condition), ..BreakpointOptions::default() };
        let catches = [
            (Trigger::Exceptions(aborts), BreakpointOptions::default()),
            (Trigger::Exceptions(bit(Exception::Undefined)), undefined),
            (Trigger::Address(0), BreakpointOptions::default()),
        ];
        catches.map(|(trigger, options)| self.debugger.breakpoints.add(SET_BY_GDB.to_owned(), trigger, options)).into()
    }

    /// The signal for the fault that has just been caught, unless it is the system's own affair.
    pub(super) fn fault(&self) -> Option<Signal> {
        let (machine, symbols) = (self.timeline.machine(), self.debugger.symbols());
        let is_programs = match machine.cpu().pc() {
            // A reset comes here too.
            0 => !machine.memc().rom_overlay(),
            _ => call_frames(machine, symbols).iter().any(|frame| !frame.is_in_system(symbols)),
        };
        is_programs.then_some(if machine.cpu().pc() == vector::UNDEFINED { Signal::SIGILL } else { Signal::SIGSEGV })
    }

    /// The signal for a crash. If the system has stopped in its own code, this goes back to the SWI that failed.
    pub(super) fn crash(&mut self) -> Signal {
        let (signal, here) = (signal_of_crash(self.timeline.machine()), self.timeline.position());
        if is_system(self.timeline.machine().cpu().pc()) && self.timeline.oldest().is_some() {
            let found = self.timeline.search(&mut LastSwi);
            self.timeline.seek(found.map_or(here.limit(), Limit::instructions));
        }
        signal
    }

    /// Goes from the vector to just before the instruction that failed, if the history reaches it.
    pub(super) fn go_back_to_fault(&mut self) {
        let machine = self.timeline.machine();
        let distance = match machine.cpu().pc() {
            vector::UNDEFINED | vector::PREFETCH_ABORT => 4,
            vector::DATA_ABORT | vector::ADDRESS_EXCEPTION => 8,
            _ => return,
        };
        let failed = machine.cpu().banked_reg(Mode::Supervisor, 14).wrapping_sub(distance) & PC_MASK;
        let here = self.timeline.position();
        let before = Limit::instructions(here.instructions.saturating_sub(1));
        if self.timeline.go_back(before).is_ok() && self.timeline.machine().cpu().pc() != failed {
            self.timeline.seek(here.limit());
        }
    }
}

/// Finds how many instructions came before the program's last SWI.
struct LastSwi;

impl Search for LastSwi {
    type Found = u64;

    fn stops(&self, _: &Machine) -> Stops {
        Stops { exceptions: 1 << Exception::Swi as u8, ..Stops::default() }
    }

    fn test(&mut self, machine: &Machine, stop: &Stop, _: bool) -> Option<u64> {
        let caller = machine.cpu().banked_reg(Mode::Supervisor, 14) & PC_MASK;
        (*stop == Stop::Exception(Exception::Swi) && !is_system(caller)).then(|| machine.instructions() - 1)
    }
}

/// The signal for a crash that the system has reported, and that no abort led to.
fn signal_of_crash(machine: &Machine) -> Signal {
    match machine.peek(machine.cpu().pc()).filter(|word| is_coprocessor(*word)).map(|word| word >> 8 & 15) {
        Some(1 | 2) => Signal::SIGFPE,
        Some(_) => Signal::SIGILL,
        None => Signal::SIGABRT,
    }
}

//! Running and stepping for GDB in both directions, and telling it why the machine has stopped.
//!
//! GDB knows nothing of vectors or modes, so a step passes over SWIs and interrupts, as it would for a process.

use gdbstub::common::Signal;
use gdbstub::stub::SingleThreadStopReason as StopReason;
use gdbstub::target::ext::base::reverse_exec::{
    ReplayLogPosition, ReverseCont, ReverseContOps, ReverseStep, ReverseStepOps,
};
use gdbstub::target::ext::base::singlethread::{SingleThreadResume, SingleThreadSingleStep, SingleThreadSingleStepOps};
use gdbstub::target::ext::breakpoints::WatchKind;
use syracuse_machine::{Limit, Time, Watch};

use super::debuggee::Debuggee;
use crate::breakpoints::{Breakpoint, Hit, Trigger};
use crate::debugger::{Goal, Halt, Stepper, Stride, Task, previous_instruction};
use crate::inspect::{call_frames, vector};

/// After Ctrl+C the system has this long to get back to the program, where GDB can make sense of things.
const WAY_OUT_OF_SYSTEM: Time = Time::from_millis(50);

#[derive(Clone, Copy, Default, PartialEq)]
enum Travel {
    #[default]
    Running,
    Stepping,
    Interrupted,
    Backwards,
    OutOfHistory,
}

/// The last thing that GDB set going.
#[derive(Default)]
pub(super) struct Journey {
    travel: Travel,
    /// The numbers of the breakpoints that catch faults meanwhile.
    catches: Vec<u32>,
    /// GDB has passed on the signal of the fault that it was told of, so that fault is to take its course.
    passed_on: Option<Signal>,
    /// The signal that GDB has passed on, of which the program may die.
    delivered: Option<Signal>,
}

impl Debuggee {
    /// There is none while the machine runs.
    pub(super) fn stop_reason(&mut self) -> Option<StopReason<u32>> {
        if self.debugger.is_running() {
            return None;
        }
        let hit = self.debugger.breakpoints.last_hit.take();
        let reason = match (self.journey.travel, hit, self.debugger.halt().cloned()) {
            _ if self.was_replaced => StopReason::Signal(Signal::SIGINT),
            (Travel::OutOfHistory, ..) => StopReason::ReplayLog { tid: None, pos: ReplayLogPosition::Begin },
            (travel, _, Some(Halt::Crashed)) if travel != Travel::Backwards => match self.journey.delivered {
                Some(signal) => StopReason::Terminated(signal),
                None => StopReason::Signal(self.crash()),
            },
            (_, Some(hit), _) if self.journey.catches.contains(&hit.number) => self.caught()?,
            (_, Some(hit), _) => self.reason_for(&hit),
            (Travel::Backwards, ..) => StopReason::Signal(Signal::SIGTRAP),
            (_, _, Some(Halt::Exited(code))) => StopReason::Exited(code as u8),
            (Travel::Interrupted, ..) | (_, _, Some(Halt::Paused)) => StopReason::Signal(Signal::SIGINT),
            _ => StopReason::Signal(Signal::SIGTRAP),
        };
        let catches = std::mem::take(&mut self.journey.catches);
        self.debugger.breakpoints.remove(|breakpoint| catches.contains(&breakpoint.number));
        Some(reason)
    }

    /// Reports a fault, or lets the machine go on with it.
    fn caught(&mut self) -> Option<StopReason<u32>> {
        match (self.fault(), self.journey.passed_on.take()) {
            (Some(signal), None) => {
                self.go_back_to_fault();
                return Some(StopReason::Signal(signal));
            }
            (Some(_), Some(_)) => {}
            (None, passed_on) => self.journey.passed_on = passed_on,
        }
        if self.journey.travel != Travel::Running {
            return Some(StopReason::Signal(Signal::SIGTRAP));
        }
        self.debugger.resume();
        None
    }

    fn reason_for(&mut self, hit: &Hit) -> StopReason<u32> {
        let breakpoint = self.debugger.breakpoints.numbered(hit.number).ok().filter(|found| found.is_from_gdb());
        match (breakpoint.map(|found| found.trigger.clone()), hit.watched) {
            (Some(Trigger::Access(watch)), Some(address)) => self.stop_short_of(watch, address),
            (Some(_), _) => StopReason::SwBreak(()),
            (None, _) => StopReason::Signal(Signal::SIGTRAP),
        }
    }

    /// GDB expects an ARM to stop short of a watched access, in whichever direction, and steps across it itself.
    fn stop_short_of(&mut self, watch: Watch, addr: u32) -> StopReason<u32> {
        let here = self.timeline.machine().instructions();
        match self.journey.travel {
            Travel::Backwards => self.timeline.seek(Limit::instructions(here + 1)),
            _ => _ = self.timeline.go_back(Limit::instructions(here.saturating_sub(1))),
        }
        let kind = match (watch.read, watch.write) {
            (true, true) => WatchKind::ReadWrite,
            (true, false) => WatchKind::Read,
            _ => WatchKind::Write,
        };
        StopReason::Watch { tid: (), kind, addr }
    }

    /// Ctrl+C.
    pub(super) fn interrupt(&mut self) {
        let (machine, symbols) = (self.timeline.machine(), self.debugger.symbols());
        let frames = call_frames(machine, symbols);
        let can_leave = frames[0].is_in_system(symbols) && frames.iter().any(|frame| !frame.is_in_system(symbols));
        let way_out = Goal::Step(Stepper::starting(Stride::Out, machine, symbols));
        let is_first = std::mem::replace(&mut self.journey.travel, Travel::Interrupted) != Travel::Interrupted;
        if can_leave && is_first && self.debugger.is_running() {
            self.debugger.task = Some(Task::new(way_out, Limit::time(machine.now() + WAY_OUT_OF_SYSTEM)));
        } else {
            self.debugger.pause();
        }
    }

    /// GDB has shown a stop to its user.
    pub(super) fn note_stop_shown(&mut self) {
        self.entry.take_if(|(_, when)| *when != self.timeline.position());
    }

    /// Meets a breakpoint on the program's first instruction, where GDB found the machine. GDB takes it for one that it
    /// has stopped at already, and will have stepped past it unseen.
    fn stop_at_entry(&mut self) -> bool {
        let Some((address, when)) = self.entry.take() else { return false };
        let is_at_entry = |known: &&Breakpoint| known.is_from_gdb() && known.address() == Some(address);
        let Some(number) = self.debugger.breakpoints().iter().find(is_at_entry).map(|known| known.number) else {
            return false;
        };
        if self.timeline.go_back(when.limit()).is_err() || self.timeline.machine().cpu().pc() != address {
            return false;
        }
        self.set_off(Travel::Backwards, None);
        self.debugger.announce(Hit { number, message: String::new(), only_logs: false, watched: None });
        true
    }

    fn set_off(&mut self, travel: Travel, signal: Option<Signal>) {
        self.debugger.follow(&self.timeline);
        self.debugger.breakpoints.last_hit = None;
        let is_forwards = matches!(travel, Travel::Running | Travel::Stepping);
        let catches = if is_forwards { self.catch_faults() } else { Vec::new() };
        let signal = signal.filter(|signal| *signal != Signal::SIGINT && *signal != Signal::SIGTRAP);
        // Only a fault that has been undone will be caught again. A branch to zero has not been.
        let will_be_caught = matches!(signal, Some(Signal::SIGSEGV | Signal::SIGILL))
            && self.timeline.machine().cpu().pc() >= vector::END;
        let passed_on = signal.filter(|_| will_be_caught);
        self.journey = Journey { travel, catches, passed_on, delivered: signal };
    }
}

impl SingleThreadResume for Debuggee {
    fn resume(&mut self, signal: Option<Signal>) -> Result<(), Self::Error> {
        if self.was_replaced || self.stop_at_entry() {
            return Ok(());
        }
        self.complete_link();
        self.set_off(Travel::Running, signal);
        // A program that has crashed dies of its signal there and then.
        if self.journey.delivered.is_none() || self.debugger.halt() != Some(&Halt::Crashed) {
            self.debugger.resume();
        }
        Ok(())
    }

    fn support_single_step(&mut self) -> Option<SingleThreadSingleStepOps<'_, Self>> {
        Some(self)
    }

    fn support_reverse_step(&mut self) -> Option<ReverseStepOps<'_, (), Self>> {
        Some(self)
    }

    fn support_reverse_cont(&mut self) -> Option<ReverseContOps<'_, (), Self>> {
        Some(self)
    }
}

impl SingleThreadSingleStep for Debuggee {
    fn step(&mut self, signal: Option<Signal>) -> Result<(), Self::Error> {
        if self.was_replaced {
            return Ok(());
        }
        self.set_off(Travel::Stepping, signal);
        let stepper = Stepper::starting(Stride::Instruction, self.timeline.machine(), self.debugger.symbols());
        self.debugger.task = Some(Task::new(Goal::Step(stepper), Limit::NONE));
        Ok(())
    }
}

impl ReverseStep<()> for Debuggee {
    fn reverse_step(&mut self, (): ()) -> Result<(), Self::Error> {
        let has_moved = !self.was_replaced && previous_instruction(&mut self.timeline).is_some();
        self.set_off(if has_moved { Travel::Backwards } else { Travel::OutOfHistory }, None);
        Ok(())
    }
}

impl ReverseCont<()> for Debuggee {
    fn reverse_cont(&mut self) -> Result<(), Self::Error> {
        if self.was_replaced {
            return Ok(());
        }
        let hit = self.debugger.reverse_continue(&mut self.timeline);
        self.set_off(if hit.is_some() { Travel::Backwards } else { Travel::OutOfHistory }, None);
        match (hit, self.timeline.oldest()) {
            (Some(hit), _) => self.debugger.announce(hit),
            (None, Some(oldest)) => self.timeline.seek(oldest.limit()),
            (None, None) => {}
        }
        Ok(())
    }
}

//! The machine as GDB sees it: a 32-bit ARM, whose CPSR holds the flags and mode that R15 really has.

use gdbstub::arch::{Arch, Registers};
use gdbstub::common::Signal;
use gdbstub::stub::SingleThreadStopReason as StopReason;
use gdbstub::target::ext::base::BaseOps;
use gdbstub::target::ext::base::reverse_exec::{
    ReplayLogPosition, ReverseCont, ReverseContOps, ReverseStep, ReverseStepOps,
};
use gdbstub::target::ext::base::singlethread::{
    SingleThreadBase, SingleThreadResume, SingleThreadResumeOps, SingleThreadSingleStep, SingleThreadSingleStepOps,
};
use gdbstub::target::ext::breakpoints::{
    Breakpoints, BreakpointsOps, HwBreakpoint, HwBreakpointOps, HwWatchpoint, HwWatchpointOps, SwBreakpoint,
    SwBreakpointOps, WatchKind,
};
use gdbstub::target::{Target, TargetError, TargetResult};
use syracuse_machine::{Limit, Watch};
use syracuse_timeline::{Register, Timeline};

use crate::breakpoints::{Breakpoint, BreakpointOptions, Hit, SET_BY_GDB, Trigger};
use crate::debugger::{Debugger, Goal, Task};
use crate::inspect::read_bytes;

const FLAGS: u32 = 0xF000_0000;
/// The interrupt masks are bits 27 and 26 of R15, and 7 and 6 of a CPSR.
const MASKS: u32 = 0x0C00_0000;
const MASKS_SHIFT: u32 = 20;

/// How the last move backwards ended.
#[derive(Clone, Copy, Default, PartialEq)]
enum Travel {
    #[default]
    Forwards,
    Backwards,
    OutOfHistory,
}

pub enum Arm26 {}

/// R0 to R14, PC and CPSR.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CoreRegisters([u32; 17]);

impl Arch for Arm26 {
    type Usize = u32;
    type Registers = CoreRegisters;
    type BreakpointKind = usize;
    type RegId = ();

    fn target_description_xml() -> Option<&'static str> {
        Some(include_str!("target.xml"))
    }
}

impl Registers for CoreRegisters {
    type ProgramCounter = u32;

    fn pc(&self) -> u32 {
        self.0[15]
    }

    fn gdb_serialize(&self, write_byte: impl FnMut(Option<u8>)) {
        self.0.iter().flat_map(|word| word.to_le_bytes()).map(Some).for_each(write_byte);
    }

    fn gdb_deserialize(&mut self, bytes: &[u8]) -> Result<(), ()> {
        let words: [[u8; 4]; 17] = bytes.as_chunks().0.try_into().map_err(drop)?;
        self.0 = words.map(u32::from_le_bytes);
        Ok(())
    }
}

/// What GDB's requests act on.
///
/// The protocol's state names this type and lasts from one poll to the next, so the type cannot hold a borrow. Instead
/// it has stand-ins, which a [`Loan`] swaps for the real debugger and timeline.
pub(super) struct Debuggee {
    pub debugger: Debugger,
    timeline: Timeline,
    travel: Travel,
}

/// Gives back what was borrowed when it is dropped, even by a panic.
pub(super) struct Loan<'a> {
    pub debuggee: &'a mut Debuggee,
    debugger: &'a mut Debugger,
    timeline: &'a mut Timeline,
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        self.debuggee.swap(self.debugger, self.timeline);
    }
}

impl Debuggee {
    pub(super) fn new(timeline: &Timeline) -> Self {
        let timeline = Timeline::new(timeline.machine().clone());
        Self { debugger: Debugger::default(), timeline, travel: Travel::default() }
    }

    pub(super) fn borrow<'a>(&'a mut self, debugger: &'a mut Debugger, timeline: &'a mut Timeline) -> Loan<'a> {
        self.swap(debugger, timeline);
        Loan { debuggee: self, debugger, timeline }
    }

    fn swap(&mut self, debugger: &mut Debugger, timeline: &mut Timeline) {
        std::mem::swap(&mut self.debugger, debugger);
        std::mem::swap(&mut self.timeline, timeline);
    }

    /// GDB expects an ARM to stop short of a watched access, in whichever direction, and steps across it itself.
    pub(super) fn stop_reason(&mut self) -> StopReason<u32> {
        let (travel, hit) = (self.travel, self.debugger.breakpoints.last_hit.take());
        let stopper = hit.and_then(|hit| Some((self.debugger.breakpoints.numbered(hit.number).ok()?.clone(), hit)));
        match stopper.filter(|(breakpoint, _)| breakpoint.is_from_gdb()) {
            _ if travel == Travel::OutOfHistory => StopReason::ReplayLog { tid: None, pos: ReplayLogPosition::Begin },
            Some((Breakpoint { trigger: Trigger::Access(watch), .. }, Hit { watched: Some(addr), .. })) => {
                let here = self.timeline.machine().instructions();
                match travel {
                    Travel::Forwards => _ = self.debugger.go_back(&mut self.timeline, Limit::instructions(here - 1)),
                    Travel::Backwards | Travel::OutOfHistory => self.timeline.seek(Limit::instructions(here + 1)),
                }
                let kind = match (watch.read, watch.write) {
                    (true, true) => WatchKind::ReadWrite,
                    (true, false) => WatchKind::Read,
                    _ => WatchKind::Write,
                };
                StopReason::Watch { tid: (), kind, addr }
            }
            Some(_) => StopReason::SwBreak(()),
            None => StopReason::Signal(Signal::SIGTRAP),
        }
    }

    fn set_off(&mut self, travel: Travel) {
        self.debugger.follow(&self.timeline);
        self.travel = travel;
        self.debugger.breakpoints.last_hit = None;
    }

    fn add(&mut self, trigger: Trigger) -> TargetResult<bool, Self> {
        self.debugger.breakpoints.add(SET_BY_GDB.to_owned(), trigger, BreakpointOptions::default());
        Ok(true)
    }

    fn remove(&mut self, trigger: Trigger) -> TargetResult<bool, Self> {
        let found = self.debugger.breakpoints().iter().find(|known| known.is_from_gdb() && known.trigger == trigger);
        let number = found.map(|found| found.number);
        self.debugger.breakpoints.remove(|known| Some(known.number) == number);
        Ok(number.is_some())
    }
}

impl Target for Debuggee {
    type Arch = Arm26;
    type Error = std::convert::Infallible;

    fn base_ops(&mut self) -> BaseOps<'_, Arm26, Self::Error> {
        BaseOps::SingleThread(self)
    }

    fn support_breakpoints(&mut self) -> Option<BreakpointsOps<'_, Self>> {
        Some(self)
    }
}

impl SingleThreadBase for Debuggee {
    fn read_registers(&mut self, registers: &mut CoreRegisters) -> TargetResult<(), Self> {
        let cpu = self.timeline.machine().cpu();
        registers.0 = std::array::from_fn(|number| match number {
            15 => cpu.pc(),
            16 => cpu.psr() & (FLAGS | 3) | (cpu.psr() & MASKS) >> MASKS_SHIFT,
            _ => cpu.reg(number),
        });
        Ok(())
    }

    fn write_registers(&mut self, CoreRegisters(words): &CoreRegisters) -> TargetResult<(), Self> {
        let psr = words[16] & (FLAGS | 3) | words[16] << MASKS_SHIFT & MASKS;
        let general = (0..15).map(Register::Current).zip(*words);
        for (register, value) in general.chain([(Register::Pc, words[15]), (Register::Psr, psr)]) {
            if register.read(self.timeline.machine().cpu()) != value {
                self.timeline.set_register(register, value);
            }
        }
        Ok(())
    }

    fn read_addrs(&mut self, start: u32, bytes: &mut [u8]) -> TargetResult<usize, Self> {
        bytes.copy_from_slice(
            &read_bytes(self.timeline.machine(), start, bytes.len()).map_err(|_| TargetError::NonFatal)?,
        );
        Ok(bytes.len())
    }

    fn write_addrs(&mut self, start: u32, bytes: &[u8]) -> TargetResult<(), Self> {
        // GDB tries the packet out with no bytes.
        if bytes.is_empty() {
            Ok(())
        } else {
            self.debugger.poke(&mut self.timeline, start, bytes.to_vec()).map_err(|_| TargetError::NonFatal)
        }
    }

    fn support_resume(&mut self) -> Option<SingleThreadResumeOps<'_, Self>> {
        Some(self)
    }
}

impl SingleThreadResume for Debuggee {
    fn resume(&mut self, _: Option<Signal>) -> Result<(), Self::Error> {
        self.set_off(Travel::Forwards);
        self.debugger.resume();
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
    fn step(&mut self, _: Option<Signal>) -> Result<(), Self::Error> {
        self.set_off(Travel::Forwards);
        self.debugger.task =
            Some(Task::new(Goal::Limit, Limit::instructions(self.timeline.machine().instructions() + 1)));
        Ok(())
    }
}

impl ReverseStep<()> for Debuggee {
    fn reverse_step(&mut self, (): ()) -> Result<(), Self::Error> {
        let moved = self
            .timeline
            .machine()
            .instructions()
            .checked_sub(1)
            .is_some_and(|to| self.debugger.go_back(&mut self.timeline, Limit::instructions(to)).is_ok());
        self.set_off(if moved { Travel::Backwards } else { Travel::OutOfHistory });
        Ok(())
    }
}

impl ReverseCont<()> for Debuggee {
    fn reverse_cont(&mut self) -> Result<(), Self::Error> {
        let hit = self.debugger.reverse_continue(&mut self.timeline);
        self.set_off(if hit.is_some() { Travel::Backwards } else { Travel::OutOfHistory });
        match (hit, self.timeline.oldest()) {
            (Some(hit), _) => self.debugger.announce(hit),
            (None, Some(oldest)) => self.timeline.seek(Limit::time(oldest.time)),
            (None, None) => {}
        }
        Ok(())
    }
}

impl Breakpoints for Debuggee {
    fn support_sw_breakpoint(&mut self) -> Option<SwBreakpointOps<'_, Self>> {
        Some(self)
    }

    fn support_hw_breakpoint(&mut self) -> Option<HwBreakpointOps<'_, Self>> {
        Some(self)
    }

    fn support_hw_watchpoint(&mut self) -> Option<HwWatchpointOps<'_, Self>> {
        Some(self)
    }
}

impl SwBreakpoint for Debuggee {
    fn add_sw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        self.add(Trigger::Address(address))
    }

    fn remove_sw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        self.remove(Trigger::Address(address))
    }
}

impl HwBreakpoint for Debuggee {
    fn add_hw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        self.add(Trigger::Address(address))
    }

    fn remove_hw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        self.remove(Trigger::Address(address))
    }
}

fn watch(start: u32, length: u32, kind: WatchKind) -> Trigger {
    Trigger::Access(Watch { start, length, read: kind != WatchKind::Write, write: kind != WatchKind::Read })
}

impl HwWatchpoint for Debuggee {
    fn add_hw_watchpoint(&mut self, start: u32, length: u32, kind: WatchKind) -> TargetResult<bool, Self> {
        let fits = length > 0 && u64::from(start) + u64::from(length) <= 1 << 26;
        if fits { self.add(watch(start, length, kind)) } else { Ok(false) }
    }

    fn remove_hw_watchpoint(&mut self, start: u32, length: u32, kind: WatchKind) -> TargetResult<bool, Self> {
        self.remove(watch(start, length, kind))
    }
}

//! What GDB's requests act on, and the life of its one process.

use gdbstub::common::Pid;
use gdbstub::target::ext::base::BaseOps;
use gdbstub::target::ext::breakpoints::BreakpointsOps;
use gdbstub::target::ext::extended_mode::{Args, AttachKind, ExtendedMode, ExtendedModeOps, ShouldTerminate};
use gdbstub::target::{Target, TargetError, TargetResult};
use syracuse_timeline::{Position, Timeline};

use super::registers::Arm26;
use super::running::Journey;
use crate::debugger::Debugger;

/// The protocol's state names this type and lasts from one poll to the next, so the type cannot hold a borrow. Instead
/// it has stand-ins, which a [`Loan`] swaps for the real debugger and timeline.
pub(super) struct Debuggee {
    pub debugger: Debugger,
    pub timeline: Timeline,
    pub journey: Journey,
    /// Where the program starts, and when it did, until GDB has gone on from there.
    pub entry: Option<(u32, Position)>,
    /// What GDB has put in `lr` since the machine last ran.
    pub written_link: Option<u32>,
    /// GDB stays connected when the program ends.
    pub is_extended: bool,
    /// GDB has ended the program, and has not started it again.
    pub was_killed: bool,
    /// Someone else has started the program again. It does not move until GDB has been told, which takes a stop.
    pub was_replaced: bool,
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
        Self {
            debugger: Debugger::default(),
            timeline: Timeline::new(timeline.machine().clone()),
            journey: Journey::default(),
            entry: None,
            written_link: None,
            is_extended: false,
            was_killed: false,
            was_replaced: false,
        }
    }

    pub(super) fn borrow<'a>(&'a mut self, debugger: &'a mut Debugger, timeline: &'a mut Timeline) -> Loan<'a> {
        self.swap(debugger, timeline);
        Loan { debuggee: self, debugger, timeline }
    }

    fn swap(&mut self, debugger: &mut Debugger, timeline: &mut Timeline) {
        std::mem::swap(&mut self.debugger, debugger);
        std::mem::swap(&mut self.timeline, timeline);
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

    fn support_extended_mode(&mut self) -> Option<ExtendedModeOps<'_, Self>> {
        Some(self)
    }

    /// Packets are acknowledged before the library sees them.
    fn use_no_ack_mode(&self) -> bool {
        false
    }
}

impl ExtendedMode for Debuggee {
    fn on_start(&mut self) -> Result<(), Self::Error> {
        self.is_extended = true;
        Ok(())
    }

    /// The debugger's owner has just started the program again.
    fn run(&mut self, _: Option<&[u8]>, _: Args<'_, '_>) -> TargetResult<Pid, Self> {
        self.journey = Journey::default();
        self.was_killed = false;
        self.was_replaced = false;
        Ok(Pid::MIN)
    }

    fn attach(&mut self, _: Pid) -> TargetResult<(), Self> {
        Err(TargetError::NonFatal)
    }

    /// So that GDB leaves the machine running when it quits.
    fn query_if_attached(&mut self, _: Pid) -> TargetResult<AttachKind, Self> {
        Ok(AttachKind::Attach)
    }

    /// `run` kills the old program first, and the emulator must outlive that.
    fn kill(&mut self, _: Option<Pid>) -> TargetResult<ShouldTerminate, Self> {
        self.was_killed = true;
        Ok(if self.is_extended { ShouldTerminate::No } else { ShouldTerminate::Yes })
    }

    /// GDB sends this only to a server that lacks `run`.
    fn restart(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }
}

//! GDB's breakpoints and watchpoints, which are kept among the debugger's own.

use gdbstub::target::TargetResult;
use gdbstub::target::ext::breakpoints::{
    Breakpoints, HwBreakpoint, HwBreakpointOps, HwWatchpoint, HwWatchpointOps, SwBreakpoint, SwBreakpointOps, WatchKind,
};
use syracuse_machine::Watch;

use super::debuggee::Debuggee;
use crate::breakpoints::{BreakpointOptions, SET_BY_GDB, Trigger};

impl Debuggee {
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

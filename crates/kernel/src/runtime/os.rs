//! What a service works with.
//!
//! A service is a `fn(&mut Os) -> Result`. It never blocks and never calls guest code. It *schedules* steps
//! ([`Os::print`], [`Os::call_swi`], [`Os::enter`], [`Os::wait`], [`Os::then`]), which run in order once it has returned,
//! and before any step that was scheduled earlier. An error drops the steps that remain.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use syracuse_machine::{Host, Machine};
use syracuse_riscos::charset;

use super::frame::{Frame, Gate, Registers, Returned, Routine, Step, registers};
use super::module::{Continuation, Pending, States};
use super::registry::Registry;
use super::report::Report;
use super::rom::Rom;
use super::task::Tasks;
use crate::Result;
use crate::layout::psr;

/// All that the runtime itself keeps between traps.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Core {
    pub tasks: Tasks,
    pub scratch_used: u32,
    pub report: Report,
    /// The titles of the built-in modules that are not active.
    #[serde(default)]
    pub dormant: BTreeSet<String>,
    /// A module is sharing the processor out, and has taken over from the `*` prompt.
    #[serde(default)]
    pub is_shared: bool,
}

pub struct Os<'a> {
    pub machine: &'a mut Machine,
    pub host: &'a mut dyn Host,
    pub rom: &'a Rom,
    /// Every module's state. [`Module::of`] is the short way to one; this leaves the other fields free meanwhile.
    pub modules: &'a mut States,
    pub frame: Frame,
    pub(crate) core: &'a mut Core,
    pub(crate) registry: &'static Registry,
}

impl Os<'_> {
    /// One of the caller's R0 to R9.
    pub fn reg(&self, n: usize) -> u32 {
        self.frame.r[n]
    }

    pub fn set_reg(&mut self, n: usize, value: u32) {
        self.frame.r[n] = value;
    }

    pub fn set_carry(&mut self, carry: bool) {
        self.frame.link = self.frame.link & !psr::C | if carry { psr::C } else { 0 };
    }

    /// Spends about this many memory cycles before the next step, serving interrupts if the caller would.
    pub fn charge(&mut self, cycles: u32) {
        self.frame.cycles = self.frame.cycles.saturating_add(cycles);
    }

    /// Sends text to OS_WriteC, with each `\n` as a line feed and a carriage return.
    pub fn print(&mut self, text: &str) {
        self.print_bytes(charset::bytes(&text.replace('\n', "\n\r")));
    }

    pub fn print_bytes(&mut self, bytes: Vec<u8>) {
        self.frame.scheduled.push(Step::Print(bytes));
    }

    /// Schedules a command line.
    pub fn command(&mut self, line: &str) {
        self.frame.scheduled.push(Step::Command(line.into()));
    }

    /// Schedules a SWI with R0 upwards; follow it with [`Os::then`] to see what it [`Os::returned`]. Its error ends
    /// the service.
    pub fn call_swi(&mut self, number: u32, r: &[u32]) {
        self.frame.scheduled.push(Step::Swi { number, r: registers(r), catch: false });
    }

    /// As [`Os::call_swi`], but an error is left in what is returned.
    pub fn try_swi(&mut self, number: u32, r: &[u32]) {
        self.frame.scheduled.push(Step::Swi { number, r: registers(r), catch: true });
    }

    pub fn returned(&self) -> &Returned {
        &self.frame.returned
    }

    /// Lets the machine run until after its next interrupt.
    pub fn wait(&mut self) {
        self.frame.scheduled.push(Step::Wait);
    }

    /// Schedules the rest of a service.
    pub fn then(&mut self, rest: impl Continuation) {
        self.frame.scheduled.push(Step::Then(self.registry.pending(rest)));
    }

    /// As [`Os::then`], but it is reached after an error too, which it finds in what was returned.
    pub fn finally(&mut self, rest: impl Continuation) {
        self.frame.scheduled.push(Step::Finally(self.registry.pending(rest)));
    }

    /// Fails with the error that came back, if one did.
    pub fn pass_on_error(&mut self) -> Result {
        self.frame.returned.error.take().map_or(Ok(()), Err)
    }

    /// Schedules the taking of the registers and flags that come back as the service's own results.
    pub fn adopt_results(&mut self) {
        self.frame.scheduled.push(Step::Adopt);
    }

    /// What this call, and the calls that wait for it, have still to do: the outermost and latest first.
    pub(crate) fn all_pending(&self) -> impl Iterator<Item = &Pending> {
        let frames = self.task().waiting.iter().map(|waiting| &waiting.frame).chain([&self.frame]);
        frames.flat_map(|frame| &frame.steps).filter_map(Step::pending)
    }

    /// Those of one type.
    pub fn pending<C: Continuation>(&self) -> impl Iterator<Item = &C> {
        self.all_pending().filter_map(Pending::downcast)
    }

    /// Drops the steps of one type that this call has still to take.
    pub fn cancel<C: Continuation>(&mut self) {
        self.frame.steps.retain(|step| step.pending().and_then(Pending::downcast::<C>).is_none());
    }

    pub fn set_zero_flag(&mut self, zero: bool) {
        self.frame.link = self.frame.link & !psr::Z | if zero { psr::Z } else { 0 };
    }

    /// Sets R0 upwards.
    pub fn set_regs(&mut self, values: &[u32]) {
        self.frame.r[..values.len()].copy_from_slice(values);
    }

    /// A call to `routine` in the frame's own mode, whose V flag means nothing.
    pub fn gate(&self, routine: Routine, r: Registers) -> Gate {
        let Routine { address, r12 } = routine;
        Gate { address, r, high: [0, 0, r12], psr: self.frame.psr, stacked: false, stack: None, catch: true }
    }

    pub fn enter(&mut self, gate: Gate) {
        self.frame.scheduled.push(Step::Enter(gate));
    }
}

//! Reading the past backwards, an instruction at a time. Only as much of it is run again as is asked for.

use syracuse_arm::Mode;
use syracuse_arm::decode::{Instruction, decode};
use syracuse_machine::{Limit, Machine, Stop, Stops};
use syracuse_timeline::{Position, Search, Timeline};

use crate::inspect::{
    Before, Flow, LONGEST_TEXT, Outcome, Return, Spot, follows_call, is_coprocessor, is_system, vector,
};

/// How many instructions are run again at first. It grows each time, up to the most.
const FIRST_WINDOW: u64 = 256;
const LARGEST_WINDOW: u64 = 1 << 15;
/// The start of a call that is longer than this is searched for at full speed.
const LONG_CALL: u64 = 1 << 14;

/// One instruction of the past.
#[derive(Clone)]
pub(super) struct Step {
    pub before: Before,
    pub outcome: Outcome,
    /// It jumped to just after a call.
    pub ends_call: bool,
    /// The same, for a SWI or an emulated instruction.
    ends_exception: bool,
}

impl Step {
    fn of(before: Before, machine: &Machine) -> Self {
        let outcome = before.outcome(machine);
        let (pc, may_return) = (outcome.spot.pc, outcome.flow.may_return());
        let is_exception = |word| is_coprocessor(word) || matches!(decode(word), Instruction::Swi { .. });
        let ends_exception = may_return && machine.peek(pc.wrapping_sub(4)).is_some_and(is_exception);
        Self { before, outcome, ends_call: may_return && follows_call(machine, pc), ends_exception }
    }

    /// Whether it could be the end of an interrupt, a SWI or a call to the system.
    pub(super) fn may_leave_system(&self) -> bool {
        let (from, to) = (&self.before.spot, &self.outcome.spot);
        let is_privileged = from.mode != Mode::User && (from.mode != Mode::Supervisor || to.mode != from.mode);
        self.outcome.flow.may_return()
            && (is_privileged || is_system(from.pc) || self.ends_exception && from.mode != Mode::User)
    }

    /// Whether what this began is what came back to `spot`, and how it began.
    fn opens(&self, spot: &Spot, fit: Fit) -> Option<Opening> {
        let is_exact =
            |back: &Return| back.is_reached(spot) && (back.spot.stack == spot.stack || back.spot.mode != spot.mode);
        if self.outcome.interrupts.iter().any(|interrupt| is_exact(&interrupt.back)) {
            return Some(Opening::Interrupt);
        }
        let Flow::Call(back) = self.outcome.flow else { return None };
        let fits = match fit {
            Fit::Exact => false,
            Fit::AnyStack => back.is_call_to(spot.pc),
            Fit::PastText => spot.pc.wrapping_sub(back.spot.pc) < LONGEST_TEXT && back.spot.stack == spot.stack,
        };
        let opening = if self.outcome.spot.pc < vector::END { Opening::Exception } else { Opening::Call };
        (fits || is_exact(&back)).then_some(opening)
    }
}

/// How a return may differ from what its call would lead one to expect.
#[derive(Clone, Copy)]
enum Fit {
    Exact,
    AnyStack,
    PastText,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Opening {
    Call,
    /// A SWI, or an emulated instruction.
    Exception,
    /// It came after the instruction.
    Interrupt,
}

/// Instructions are numbered by how many came before them.
pub(super) struct Past<'a> {
    timeline: &'a mut Timeline,
    origin: Position,
    oldest: u64,
    /// The number of the window's first step.
    first: u64,
    window: Vec<Step>,
}

impl<'a> Past<'a> {
    pub(super) fn of(timeline: &'a mut Timeline) -> Option<Self> {
        let (origin, oldest) = (timeline.position(), timeline.oldest()?.instructions);
        Some(Self { timeline, origin, oldest, first: 0, window: Vec::new() })
    }

    pub(super) fn now(&self) -> u64 {
        self.origin.instructions
    }

    /// Leaves the machine just before that instruction or, with none, where it was at first.
    pub(super) fn finish(self, number: Option<u64>) -> Option<Position> {
        match number {
            Some(number) => self.timeline.seek(Limit::instructions(number)),
            None if self.timeline.position() != self.origin => self.timeline.seek(self.origin.limit()),
            None => {}
        }
        number.map(|_| self.timeline.position())
    }

    /// The instruction before that one, unless the history does not reach it.
    pub(super) fn step_before(&mut self, number: u64) -> Option<Step> {
        if number <= self.oldest {
            return None;
        }
        if number <= self.first || number > self.first + self.window.len() as u64 {
            self.load(number);
        }
        self.window.get((number - 1 - self.first) as usize).cloned()
    }

    fn load(&mut self, end: u64) {
        let size = (self.window.len() as u64 * 8).clamp(FIRST_WINDOW, LARGEST_WINDOW);
        self.first = end.saturating_sub(size).max(self.oldest);
        self.window.clear();
        let mut last = None;
        self.timeline.retrace(self.first..end, |machine| {
            self.window.extend(last.replace(Before::of(machine)).map(|before| Step::of(before, machine)));
        });
    }

    /// The instruction that began what `last` came back from, if it did. `number` is that of `last`.
    pub(super) fn opening(&mut self, last: &Step, number: u64) -> Option<(u64, Opening)> {
        let spot = last.outcome.spot;
        let near = number.saturating_sub(LONG_CALL);
        let mut fit = match (last.ends_call, last.may_leave_system()) {
            (_, true) if last.before.spot.mode != Mode::User => Fit::Exact,
            (true, _) => Fit::AnyStack,
            (false, _) => Fit::PastText,
        };
        for earlier in (near..number).rev() {
            let step = self.step_before(earlier + 1)?;
            if let Some(opening) = step.opens(&spot, fit) {
                return Some((earlier, opening));
            } else if step.before.spot.is_like(&spot) && (spot.mode == Mode::User || !is_system(spot.pc)) {
                return None;
            } else if step.before.pc == spot.pc {
                // The routine has called itself.
                fit = Fit::Exact;
            }
        }
        self.distant_opening(spot, near + 1)
    }

    /// The same, for one that began before instruction `end`.
    pub(super) fn distant_opening(&mut self, spot: Spot, end: u64) -> Option<(u64, Opening)> {
        let site = spot.one_before();
        let addresses = vec![site.pc, spot.pc, vector::IRQ, vector::FIQ];
        // A SWI may have changed the mode, and then its stack says nothing.
        let is_like = |now: &Spot, then: &Spot| now.is_like(then) || now.pc == site.pc && now.mode != then.mode;
        let found = self.latest(end, addresses, |machine| {
            let now = Spot::of(machine);
            if Spot::interrupted(machine).is_some_and(|interrupted| interrupted.is_like(&spot)) {
                Some(Some(machine.instructions().saturating_sub(1)))
            } else if is_like(&now, &site) {
                Some(Some(machine.instructions()))
            } else {
                now.is_like(&spot).then_some(None)
            }
        });
        let number = found??;
        Some((number, self.step_before(number + 1)?.opens(&spot, Fit::Exact)?))
    }

    /// What `test` last found at one of the addresses, before instruction `end`.
    pub(super) fn latest<T>(
        &mut self,
        end: u64,
        addresses: Vec<u32>,
        test: impl Fn(&Machine) -> Option<T>,
    ) -> Option<T> {
        if end <= self.oldest {
            return None;
        }
        self.timeline.seek(Limit::instructions(end));
        self.timeline.search(&mut Visits { addresses, test })
    }
}

struct Visits<F> {
    addresses: Vec<u32>,
    test: F,
}

impl<T, F: Fn(&Machine) -> Option<T>> Search for Visits<F> {
    type Found = T;

    fn stops(&self, _: &Machine) -> Stops {
        Stops { breakpoints: self.addresses.clone(), ..Stops::default() }
    }

    fn test(&mut self, machine: &Machine, _: &Stop, _: bool) -> Option<T> {
        (self.test)(machine)
    }
}

//! What the machine is being run for.

use syracuse_machine::{Limit, Machine};

use crate::inspect::{Before, Flow, Return};
use crate::symbols::Symbols;

pub(crate) struct Task {
    pub goal: Goal,
    pub limit: Limit,
    /// What to report if the limit comes before the goal.
    pub failure: Option<String>,
    pub heeds_breakpoints: bool,
    /// The machine was running freely before, and goes on doing so after.
    pub then_resume: bool,
}

pub(crate) enum Goal {
    /// Not a command: the machine is simply running.
    Free,
    Limit,
    Arrival {
        address: u32,
        count: u32,
    },
    Step(Stepper),
    /// The beam leaves this line.
    NextRasterLine(u32),
    EndOfRecording,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stride {
    /// One instruction, with any call that it makes.
    Over,
    /// Until the routine returns.
    Out,
    /// Until the first instruction of another source line, entering calls that have source.
    Line(Option<usize>),
}

/// Goes an instruction at a time, but at full speed through calls and interrupts.
pub(crate) struct Stepper {
    stride: Stride,
    /// Innermost last.
    awaited: Vec<Return>,
    has_arrived: bool,
}

impl Task {
    pub(crate) fn new(goal: Goal, limit: Limit) -> Self {
        Self { goal, limit, failure: None, heeds_breakpoints: true, then_resume: false }
    }

    pub(super) fn awaited_address(&self) -> Option<u32> {
        match &self.goal {
            Goal::Arrival { address, .. } => Some(*address),
            Goal::Step(stepper) => stepper.awaited.last().map(|awaited| awaited.address),
            Goal::Free | Goal::Limit | Goal::NextRasterLine(_) | Goal::EndOfRecording => None,
        }
    }
}

impl Stepper {
    pub(crate) fn new(stride: Stride) -> Self {
        Self { stride, awaited: Vec::new(), has_arrived: false }
    }

    /// Whether it is going an instruction at a time, and not waiting for a return.
    pub(super) fn is_stepping(&self) -> bool {
        self.awaited.is_empty()
    }

    /// Says whether the step is done. `stepped` is the instruction just executed, unless the stepper was waiting for a return.
    pub(super) fn follow(&mut self, machine: &Machine, symbols: &Symbols, stepped: Option<Before>) -> bool {
        let line_at = |address| symbols.line_at(address);
        if let Some(before) = stepped {
            let outcome = before.outcome(machine);
            let mut pc = outcome.pc;
            if let Flow::Call(back) = outcome.flow
                && !(matches!(self.stride, Stride::Line(_)) && line_at(pc).is_some())
            {
                self.awaited.push(back);
                pc = back.address;
            }
            self.awaited.extend(outcome.interrupt);
            self.has_arrived = match self.stride {
                Stride::Over => true,
                Stride::Out => outcome.flow == Flow::Return,
                Stride::Line(start) => line_at(pc).is_some_and(|line| Some(line) != start || pc <= before.pc),
            };
        } else {
            while self.awaited.pop_if(|awaited| awaited.is_reached(machine)).is_some() {}
        }
        self.has_arrived && self.awaited.is_empty()
    }
}

//! Stepping over calls, out of them, and by source lines.

#![allow(dead_code)]

use syracuse_machine::Machine;
use syracuse_timeline::{Position, Timeline};

use crate::inspect::{Before, Flow, Return};
use crate::symbols::Symbols;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stride {
    /// One instruction, with any call that it makes.
    Over,
    /// Until the routine returns.
    Out,
    /// Until the first instruction of another source line, entering calls that have source.
    Line(Option<usize>),
    LineInto,
    LineOver,
}

pub(crate) fn previous_line(_: &mut Timeline, _: &Symbols, _over_calls: bool) -> Option<Position> {
    None
}

pub(crate) fn previous_instruction(_: &mut Timeline) -> Option<Position> {
    None
}

/// Goes an instruction at a time, but at full speed through calls and interrupts.
pub(crate) struct Stepper {
    stride: Stride,
    /// Innermost last.
    awaited: Vec<Return>,
    has_arrived: bool,
}

impl Stepper {
    pub(crate) fn new(stride: Stride) -> Self {
        Self { stride, awaited: Vec::new(), has_arrived: false }
    }

    pub(crate) fn starting(stride: Stride, machine: &Machine, symbols: &Symbols) -> Self {
        match stride {
            Stride::LineInto | Stride::LineOver => Self::new(Stride::Line(symbols.line_containing(machine.cpu().pc()))),
            _ => Self::new(stride),
        }
    }

    pub(super) fn awaited_addresses(&self) -> Vec<u32> {
        self.awaited_address().into_iter().collect()
    }

    /// The address that it is running to at full speed, if it is.
    pub(super) fn awaited_address(&self) -> Option<u32> {
        self.awaited.last().map(|awaited| awaited.address)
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
                Stride::Over | Stride::LineInto | Stride::LineOver => true,
                Stride::Out => outcome.flow == Flow::Return,
                Stride::Line(start) => line_at(pc).is_some_and(|line| Some(line) != start || pc <= before.pc),
            };
        } else {
            while self.awaited.pop_if(|awaited| awaited.is_reached(machine)).is_some() {}
        }
        self.has_arrived && self.awaited.is_empty()
    }
}

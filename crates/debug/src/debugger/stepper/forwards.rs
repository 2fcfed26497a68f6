//! Stepping forwards: an instruction at a time, but at full speed through calls, interrupts and the system.

use syracuse_arm::Mode;
use syracuse_machine::Machine;

use super::lines::{Inlining, has_source, is_in_prologue, starts_again};
use super::open_call::OpenCall;
use crate::inspect::{Before, CallFrame, Flow, Return, Spot, error_handler, innermost_frames, is_system, vector};
use crate::symbols::{SourcePlace, Symbols};

/// How many frames a call may return past, and still end the step.
const WATCHED_FRAMES: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stride {
    /// One instruction, with any SWI or exception that it causes.
    Instruction,
    /// One instruction, with any call that it makes.
    Over,
    /// Until the routine returns. From inside the system, until it returns to the program.
    Out,
    /// Until another source line starts, here or in a routine that is called.
    LineInto,
    /// The same, but over calls.
    LineOver,
}

/// The last thing that the frame being stepped did.
#[derive(Clone, Copy, PartialEq)]
enum Move {
    /// It did the instruction at this address, with any call that was passed over.
    From(u32),
    Entered,
    Returned,
}

pub(crate) struct Stepper {
    stride: Stride,
    /// The line that is being left.
    line: Option<SourcePlace>,
    inlining: Inlining,
    last: Move,
    call: Option<OpenCall>,
    /// What it is running at full speed for, innermost last.
    awaited: Vec<Return>,
    /// With no source in any frame, it runs at full speed to one of these.
    awaited_lines: Vec<u32>,
    /// The ways back to the outer frames, innermost first.
    callers: Vec<Return>,
    error_handler: Option<u32>,
}

impl Stepper {
    pub(crate) fn starting(stride: Stride, machine: &Machine, symbols: &Symbols) -> Self {
        let here = Before::of(machine);
        let mut stepper = Self {
            // A trap is all of a service of the built-in system, which may call others before it returns.
            stride: if stride == Stride::Over && here.is_trap() { Stride::Out } else { stride },
            line: symbols.place_containing(here.pc),
            inlining: Inlining::at(symbols, here.pc),
            last: Move::From(here.pc),
            call: None,
            awaited: Vec::new(),
            awaited_lines: Vec::new(),
            callers: Vec::new(),
            error_handler: error_handler(machine),
        };
        if stride != Stride::Instruction {
            stepper.survey(machine, symbols);
        }
        // With no program to return to, a trap is one instruction after all.
        if stride == Stride::Over && stepper.is_stepping() {
            stepper.stride = stride;
        }
        stepper
    }

    /// The addresses that it is running to at full speed, if it is.
    pub(crate) fn awaited_addresses(&self) -> Vec<u32> {
        if self.is_stepping() {
            return Vec::new();
        }
        let returns = self.awaited.iter().chain(&self.callers).chain(self.call.as_ref().map(|call| &call.back));
        returns.flat_map(Return::addresses).chain(self.error_handler).chain(self.awaited_lines.clone()).collect()
    }

    /// Whether it is going an instruction at a time.
    pub(crate) fn is_stepping(&self) -> bool {
        self.awaited.is_empty() && self.awaited_lines.is_empty()
    }

    /// Says whether the step is done. `stepped` is the instruction just executed, unless it was running at full speed.
    pub(crate) fn follow(&mut self, machine: &Machine, symbols: &Symbols, stepped: Option<Before>) -> bool {
        let here = Spot::of(machine);
        let was_in_call = self.call.is_some() || !self.awaited.is_empty();
        self.error_handler = error_handler(machine);
        if let Some(before) = stepped {
            self.note(&before, machine, symbols);
        }
        self.note_returns(&here, symbols);

        let is_in_call = self.call.is_some() || !self.awaited.is_empty();
        if was_in_call && is_in_call && here.mode == Mode::User && Some(here.pc) == self.error_handler {
            // The call has failed, and will never come back.
            return true;
        }
        if is_in_call || !self.awaited_lines.is_empty() {
            return false;
        }
        let has_arrived = self.has_arrived(here.pc, symbols);
        let has_entered_system = matches!(self.last, Move::From(from) if is_system(here.pc) && !is_system(from));
        if !has_arrived && (has_entered_system || !matches!(self.last, Move::From(_))) {
            self.survey(machine, symbols);
        }
        has_arrived
    }

    fn is_by_lines(&self) -> bool {
        matches!(self.stride, Stride::LineInto | Stride::LineOver)
    }

    /// Finds the outer frames, and whether there is code of no interest to be run through first.
    fn survey(&mut self, machine: &Machine, symbols: &Symbols) {
        let frames = innermost_frames(machine, symbols, WATCHED_FRAMES);
        let is_wanted = |frame: &CallFrame| match self.stride {
            Stride::LineInto | Stride::LineOver => has_source(symbols, frame.pc),
            Stride::Out => !frame.is_in_system(symbols),
            Stride::Instruction | Stride::Over => true,
        };
        let wanted = frames.iter().position(is_wanted);
        let is_passing_through = frames[0].is_in_system(symbols) && wanted.is_some_and(|wanted| wanted > 0);
        let outer = &frames[if is_passing_through { wanted.unwrap_or(1) } else { 1 }..];
        self.callers = outer.iter().filter_map(|frame| frame.way_back(machine)).collect();
        if is_passing_through {
            self.awaited.extend(self.callers.first());
        } else if wanted.is_none() && self.is_by_lines() {
            self.awaited_lines = symbols.statement_addresses();
        }
    }

    /// Takes account of one instruction.
    fn note(&mut self, before: &Before, machine: &Machine, symbols: &Symbols) {
        let outcome = before.outcome(machine);
        let pc = outcome.spot.pc;
        let could_have_returned = self.could_have_returned(&outcome.spot);
        match (&mut self.call, outcome.flow) {
            (Some(call), flow) => {
                if call.follow(before, &outcome) {
                    self.call = None;
                } else if let Flow::Call(back) = flow {
                    self.awaited.push(back);
                } else if !call.is_worth_following() {
                    self.awaited.push(call.back);
                }
            }
            (None, Flow::Call(back)) => {
                self.last = Move::From(before.pc);
                if pc < vector::END && !(self.stride == Stride::LineInto && has_source(symbols, pc)) {
                    self.awaited.push(back);
                } else if self.stride != Stride::Instruction {
                    self.call = Some(OpenCall::new(back, pc));
                }
            }
            (None, Flow::Return) if could_have_returned => self.last = Move::Returned,
            (None, _) => self.last = Move::From(before.pc),
        }
        // A routine may be reached by way of a stub that has no source.
        if self.stride == Stride::LineInto && self.call.is_some() && self.awaited.is_empty() && has_source(symbols, pc)
        {
            self.call = None;
            self.last = Move::Entered;
        }
        self.awaited.extend(outcome.interrupts.first().map(|interrupt| interrupt.back));
    }

    /// Whatever its jump looks like, a routine has not returned while it has things on the stack, nor while it is going
    /// through the system to a caller in the program.
    fn could_have_returned(&self, now: &Spot) -> bool {
        let Some(Return { spot: caller, .. }) = self.callers.first() else { return true };
        (now.mode != caller.mode || now.stack >= caller.stack) && (!is_system(now.pc) || is_system(caller.pc))
    }

    /// Lets go of all that has come back.
    fn note_returns(&mut self, here: &Spot, symbols: &Symbols) {
        if let Some(index) = self.awaited.iter().position(|awaited| awaited.is_reached(here)) {
            self.awaited.truncate(index);
        }
        if self.call.take_if(|call| call.back.is_reached(here)).is_some() {
            self.awaited.clear();
        } else if self.callers.iter().any(|caller| caller.is_reached(here)) {
            (self.call, self.last) = (None, Move::Returned);
            self.awaited.clear();
        }
        if !self.awaited_lines.is_empty() && symbols.place_at(here.pc).is_some() {
            self.awaited_lines.clear();
            self.last = Move::Entered;
        }
    }

    fn has_arrived(&mut self, pc: u32, symbols: &Symbols) -> bool {
        match self.stride {
            Stride::Instruction | Stride::Over => true,
            Stride::Out => self.last == Move::Returned,
            Stride::LineInto | Stride::LineOver => self.is_at_new_line(pc, symbols),
        }
    }

    fn is_at_new_line(&mut self, pc: u32, symbols: &Symbols) -> bool {
        let Some(line) = symbols.place_containing(pc) else { return false };
        if is_in_prologue(symbols, pc) {
            // Whatever comes after it is new, even on the same line.
            self.line = None;
            return false;
        }
        match self.last {
            Move::Entered => self.inlining = Inlining::at(symbols, pc),
            Move::Returned => self.inlining = Inlining::before(symbols, pc),
            Move::From(_) => {}
        }
        if self.stride == Stride::LineOver && self.inlining.passes_over(symbols, pc) {
            return false;
        }
        let is_start = symbols.place_at(pc).is_some();
        match self.last {
            Move::Entered => true,
            Move::Returned => {
                // The rest of the calling line is no new one.
                self.line = Some(line);
                is_start
            }
            Move::From(from) if self.line == Some(line) => starts_again(symbols, from, pc),
            Move::From(_) => is_start,
        }
    }
}

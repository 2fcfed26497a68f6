//! Choosing the instructions that go into a trace, and letting the machine run freely past the others.

use std::ops::Range;
use std::path::Path;

use syracuse_arm::psr::PC as PC_MASK;
use syracuse_machine::{Limit, Machine, Mode, Stops};

use super::mark::Mark;
use super::piece::Piece;
use crate::error::{Error, Result};
use crate::inspect::Expression;
use crate::recorders::Trace;
use crate::symbols::Symbols;

/// A range up to this long is waited for with a breakpoint on each instruction; a longer one is stepped to.
const LONGEST_AWAITED: u32 = 64 << 10;

/// An instruction is traced if all of the parts hold just before it.
#[derive(Default)]
pub(crate) struct TraceFilter {
    pub code: Option<TracedCode>,
    pub mode: Option<Mode>,
    pub condition: Option<Expression>,
}

pub(crate) enum TracedCode {
    /// From this entry until it returns, with all that it calls.
    Routine(Mark),
    /// From the first up to the second.
    Range([Mark; 2]),
}

/// A call of the traced routine.
#[derive(Clone, Copy)]
struct Visit {
    link: u32,
    mode: Mode,
    stack: u32,
}

pub(crate) struct Tracer {
    trace: Trace,
    filter: TraceFilter,
    /// The breakpoints that catch the processor as it comes to the code, unless it must be stepped to.
    entrances: Option<Vec<u32>>,
    visit: Option<Visit>,
    /// Whether the instruction about to execute is traced, or why that cannot be told.
    is_wanted: Result<bool>,
}

impl Visit {
    fn is_over(self, machine: &Machine) -> bool {
        let cpu = machine.cpu();
        // An interrupt's handler goes back to the instruction before its link.
        let is_handler = matches!(self.mode, Mode::Irq | Mode::Fiq);
        let is_back = cpu.pc() == self.link || (is_handler && cpu.pc() + 4 == self.link);
        is_back && cpu.banked_reg(self.mode, 13) >= self.stack
    }
}

fn range_of([start, end]: &[Mark; 2]) -> Range<u32> {
    start.address.zip(end.address).map_or(0..0, |(start, end)| start..end)
}

impl Tracer {
    pub(crate) fn new(trace: Trace, filter: TraceFilter) -> Self {
        let mut tracer = Self { trace, filter, entrances: None, visit: None, is_wanted: Ok(false) };
        tracer.find_entrances();
        tracer
    }

    pub(crate) fn path(&self) -> &Path {
        &self.trace.path
    }

    fn find_entrances(&mut self) {
        self.entrances = match &self.filter.code {
            Some(TracedCode::Routine(entry)) => Some(entry.address.into_iter().collect()),
            Some(TracedCode::Range(marks)) if range_of(marks).len() <= LONGEST_AWAITED as usize => {
                Some(range_of(marks).step_by(4).collect())
            }
            _ => None,
        };
    }

    pub(super) fn follow_symbols(&mut self, symbols: &Symbols, machine: &Machine) {
        let marks = match &mut self.filter.code {
            Some(TracedCode::Routine(entry)) => std::slice::from_mut(entry),
            Some(TracedCode::Range(marks)) => marks,
            None => return,
        };
        marks.iter_mut().for_each(|mark| _ = mark.follow_symbols(symbols, machine));
        self.find_entrances();
    }

    pub(super) fn jumped(&mut self) {
        self.visit = None;
    }

    /// Whether the next instruction is part of the code that was asked for.
    fn is_in_code(&mut self, machine: &Machine) -> bool {
        let cpu = machine.cpu();
        match &self.filter.code {
            None => true,
            Some(TracedCode::Range(marks)) => range_of(marks).contains(&cpu.pc()),
            Some(TracedCode::Routine(entry)) => {
                self.visit.take_if(|visit| visit.is_over(machine));
                if self.visit.is_none() && entry.address == Some(cpu.pc()) {
                    self.visit = Some(Visit { link: cpu.reg(14) & PC_MASK, mode: cpu.mode(), stack: cpu.reg(13) });
                }
                self.visit.is_some()
            }
        }
    }

    pub(super) fn prepare(&mut self, machine: &Machine, stops: &mut Stops, limit: &mut Limit) {
        let mode = machine.cpu().mode();
        let is_in_code = self.is_in_code(machine);
        let is_in_mode = self.filter.mode.is_none_or(|wanted| wanted == mode);
        self.is_wanted = match &self.filter.condition {
            Some(condition) if is_in_code && is_in_mode => condition.evaluate(machine).map(|value| value != 0),
            _ => Ok(is_in_code && is_in_mode),
        };

        // The stops stay the same throughout, since a change of them throws translated code away.
        let can_wait = match &self.entrances {
            Some(entrances) => {
                stops.breakpoints.extend_from_slice(entrances);
                !is_in_code
            }
            // Only an exception leads out of user mode.
            None if self.filter.mode.is_some_and(|wanted| wanted != Mode::User) => {
                stops.exceptions = u8::MAX;
                mode == Mode::User
            }
            None => false,
        };
        if !can_wait {
            limit.instructions = machine.instructions() + 1;
        }
    }

    pub(super) fn observe(&mut self, machine: &Machine, piece: &Piece) -> Result<()> {
        match &self.is_wanted {
            Ok(true) if machine.instructions() > piece.started.instructions => {
                self.trace.write(piece.before, piece.started.time, machine, piece.symbols)
            }
            Ok(_) => Ok(()),
            Err(cause) => Err(Error::refused(format_args!(
                "the trace has ended, since its condition failed at {}: {cause}",
                piece.symbols.place(piece.before.pc)
            ))),
        }
    }

    pub(super) fn finish(self) -> Result<()> {
        self.trace.finish()
    }
}

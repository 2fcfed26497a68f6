//! Stepping through BASIC by lines, forwards and backwards.

use std::collections::hash_map::{Entry, HashMap};

use syracuse_basic::inspect::{Inspector, ProgramLine};
use syracuse_machine::{Machine, Stop, Stops};
use syracuse_timeline::{Position, Search, Timeline};

use super::{statement_stops, stop_at_any_statement};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LineStride {
    Into,
    Over,
    /// Until the routine has returned.
    Out,
}

/// The lines that a step has met, so that a loop does not cost a search of the program for each of its statements.
#[derive(Default)]
struct KnownLines {
    layout: [u32; 5],
    by_statement: HashMap<u32, ProgramLine>,
}

impl KnownLines {
    fn holding(&mut self, basic: &Inspector, address: u32) -> Option<ProgramLine> {
        let layout = basic.layout();
        if std::mem::replace(&mut self.layout, layout) != layout {
            self.by_statement.clear();
        }
        Some(match self.by_statement.entry(address) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(unknown) => *unknown.insert(basic.line_holding(address)?.1),
        })
    }
}

/// A statement that the machine is paused before, where a step could end.
struct Arrival {
    line: ProgramLine,
    /// It is where the line's breakpoint would be.
    is_way_in: bool,
}

impl Arrival {
    fn of(basic: &Inspector, lines: &mut KnownLines) -> Option<Self> {
        let address = basic.arrival()?;
        let line = lines.holding(basic, address)?;
        let way_in = basic.way_in(&line).filter(|way_in| *way_in <= address)?;
        Some(Self { line, is_way_in: address == way_in })
    }
}

/// Tells one of a task's programs from the next.
fn identity(basic: &Inspector) -> [u32; 2] {
    let [page, top, ..] = basic.layout();
    [page, top]
}

fn is_first_statement(basic: &Inspector) -> bool {
    let first = basic.texts().first().and_then(|program| basic.lines(program).find_map(|line| basic.way_in(&line)));
    first.is_some() && first == basic.arrival()
}

/// Where a step started.
#[derive(Clone, Copy)]
struct Start {
    task: Option<usize>,
    program: [u32; 2],
    /// How many calls were in progress, with the main program.
    depth: usize,
    /// An address in the line.
    statement: u32,
}

impl Start {
    fn of(machine: &Machine) -> Option<Self> {
        let basic = Inspector::of(machine)?;
        let (depth, statement) = (basic.calls().len(), basic.present_statement());
        Some(Self { task: basic.task(), program: identity(&basic), depth, statement })
    }
}

/// Goes a statement at a time, but at full speed through the calls that it steps over.
pub(crate) struct LineStepper {
    stride: LineStride,
    start: Option<Start>,
    /// While the stack is below this, the program is in such a call.
    lowest_stack: u32,
    lines: KnownLines,
}

impl LineStepper {
    pub(crate) fn starting(stride: LineStride, machine: &Machine) -> Self {
        Self { stride, start: Start::of(machine), lowest_stack: 0, lines: KnownLines::default() }
    }

    pub(crate) fn add_to(&self, stops: &mut Stops, machine: &Machine) {
        stop_at_any_statement(stops, machine, self.lowest_stack);
        statement_stops(stops, machine).errors = true;
    }

    /// Says whether the step is done. An error that would end the program ends it too.
    pub(crate) fn follow(&mut self, machine: &Machine) -> bool {
        let Some(mut basic) = machine.pause().and_then(|_| Inspector::of(machine)) else { return false };
        if let Some(error) = basic.raised_error() {
            return !error.is_trapped;
        }
        let Some(start) = self.start else { return Arrival::of(&basic, &mut self.lines).is_some() };
        if basic.task() != start.task {
            return false;
        } else if identity(&basic) != start.program {
            // A program that has been chained to is followed.
            return is_first_statement(&basic);
        }
        let Some(arrival) = Arrival::of(&basic, &mut self.lines) else { return false };
        let calls = basic.calls();
        let deepest = match self.stride {
            LineStride::Into => calls.len(),
            LineStride::Over => start.depth,
            LineStride::Out => start.depth - 1,
        };
        if let Some(outermost_passed) = calls.len().checked_sub(deepest + 1) {
            self.lowest_stack = calls[outermost_passed].stack_after.unwrap_or(0);
            return false;
        }
        self.lowest_stack = 0;
        arrival.is_way_in || calls.len() != start.depth || !arrival.line.holds(start.statement)
    }
}

/// Looks for the starts of lines before `origin`.
struct LineSearch {
    origin: Position,
    start: Start,
    over_calls: bool,
    /// As in [`LineStepper`].
    lowest_stack: u32,
    lines: KnownLines,
}

impl Search for LineSearch {
    type Found = Position;

    fn restart(&mut self, _: &Machine) {
        self.lowest_stack = 0;
    }

    fn stops(&self, machine: &Machine) -> Stops {
        let mut stops = Stops::default();
        stop_at_any_statement(&mut stops, machine, self.lowest_stack);
        stops
    }

    fn test(&mut self, machine: &Machine, _: &Stop, has_moved: bool) -> Option<Position> {
        let here = Position::of(machine);
        machine.pause().filter(|_| has_moved && here < self.origin)?;
        let is_ours = |basic: &Inspector| basic.task() == self.start.task && identity(basic) == self.start.program;
        let basic = Inspector::of(machine).filter(is_ours)?;
        let arrival = Arrival::of(&basic, &mut self.lines)?;
        if self.over_calls {
            let calls = basic.calls();
            let passed = calls.len().checked_sub(self.start.depth + 1).map(|outermost| &calls[outermost]);
            self.lowest_stack = passed.and_then(|call| call.stack_after).unwrap_or(0);
            if passed.is_some() {
                return None;
            }
        }
        let is_from_elsewhere = !arrival.line.holds(basic.last_statement()) || !self.over_calls && basic.follows_call();
        (arrival.is_way_in || is_from_elsewhere).then_some(here)
    }
}

/// Goes back to where a line was last come to. With none in the history, the machine stays where it is.
pub(crate) fn previous_line(timeline: &mut Timeline, over_calls: bool) -> Option<Position> {
    timeline.oldest()?;
    let (origin, start) = (timeline.position(), Start::of(timeline.machine())?);
    let found = timeline.search_nearby(&mut LineSearch {
        origin,
        start,
        over_calls,
        lowest_stack: 0,
        lines: KnownLines::default(),
    });
    timeline.seek(found.unwrap_or(origin).limit());
    found
}

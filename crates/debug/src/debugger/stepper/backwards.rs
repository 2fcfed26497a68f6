//! Stepping backwards, to where the same step forwards would have stopped.

use syracuse_machine::Machine;
use syracuse_timeline::{Position, Timeline};

use super::lines::{Inlining, has_source, is_in_prologue, starts_again};
use super::past::{Opening, Past, Step};
use crate::inspect::{CallFrame, Flow, Spot, call_frames, is_system};
use crate::symbols::Symbols;

/// After this many instructions with no source, the last line is searched for at full speed.
const LONG_WITHOUT_SOURCE: u64 = 20_000;

/// An instruction of the frame that is being stepped, or of one that it has led to.
struct Earlier {
    number: u64,
    pc: u32,
    /// How it led to the one that it was found from.
    by: Move,
}

#[derive(Clone, Copy, PartialEq)]
enum Move {
    Along,
    Call,
    Return,
}

/// Says of a routine's return whether to go back into that routine.
type IsEntered<'a> = &'a dyn Fn(&Step) -> bool;

/// Goes back one instruction, with any SWI or call to the system that it made, and over interrupts.
///
/// Returns where the machine now is. If the history has no such moment, it stays where it was.
pub(crate) fn previous_instruction(timeline: &mut Timeline) -> Option<Position> {
    let mut past = Past::of(timeline)?;
    let is_entered = |step: &Step| !is_system(step.before.pc) || is_system(step.outcome.spot.pc);
    let now = past.now();
    let found = earlier(&mut past, now, &is_entered);
    past.finish(found.map(|found| found.number))
}

/// Goes back to the start of this line or, if it is there, of the one before. That may be the last line of a routine
/// that has returned, unless `over_calls`. Interrupts are passed over.
///
/// Returns where the machine now is. If the history has no such moment, it stays where it was.
pub(crate) fn previous_line(timeline: &mut Timeline, symbols: &Symbols, over_calls: bool) -> Option<Position> {
    let waiting = frame_waiting_for_system(timeline.machine(), symbols);
    let inlining = match waiting {
        Some(spot) => Inlining::before(symbols, spot.pc),
        None => Inlining::at(symbols, timeline.machine().cpu().pc()),
    };
    let mut past = Past::of(timeline)?;
    let now = past.now();
    let start = match waiting.and_then(|spot| past.distant_opening(spot, now)) {
        Some((number, _)) => number + 1,
        None => now,
    };
    let found = line_before(&mut past, start, symbols, over_calls.then_some(inlining));
    past.finish(found)
}

/// If the system is running, where it will go on in the nearest frame that has source.
fn frame_waiting_for_system(machine: &Machine, symbols: &Symbols) -> Option<Spot> {
    let has_source = |frame: &&CallFrame| has_source(symbols, frame.pc);
    let frames = is_system(machine.cpu().pc()).then(|| call_frames(machine, symbols))?;
    let frame = frames.iter().find(has_source).filter(|frame| *frame != &frames[0])?;
    Some(frame.way_back(machine)?.spot)
}

fn is_start(symbols: &Symbols, pc: u32) -> bool {
    symbols.place_at(pc).is_some() && !is_in_prologue(symbols, pc)
}

/// Calls are passed over if there is an `inlining`.
fn line_before(past: &mut Past, mut from: u64, symbols: &Symbols, mut inlining: Option<Inlining>) -> Option<u64> {
    let over_calls = inlining.is_some();
    let is_entered = |step: &Step| !over_calls && has_source(symbols, step.before.pc);
    loop {
        // The line may have several statements, or be a loop.
        let mut here = statement_before(past, from, symbols, &is_entered, &mut inlining)?;
        let (line, mut found) = (symbols.place_containing(here.pc), here.number);
        let before = loop {
            let Some(before) = earlier(past, here.number, &is_entered) else { return Some(found) };
            let is_inlined = is_passed_over(&inlining, symbols, before.pc);
            let is_same_line = before.by == Move::Along && (is_inlined || symbols.place_containing(before.pc) == line);
            if !is_same_line || starts_again(symbols, before.pc, here.pc) {
                break before;
            }
            here = before;
            if is_start(symbols, here.pc) && !is_inlined {
                found = here.number;
            }
        };
        // What is left of a line after a call has returned is not a line.
        if before.by != Move::Return || found == here.number {
            return Some(found);
        }
        from = here.number;
    }
}

fn is_passed_over(inlining: &Option<Inlining>, symbols: &Symbols, pc: u32) -> bool {
    inlining.as_ref().is_some_and(|inlining| inlining.passes_over(symbols, pc))
}

/// If that is in another routine, `inlining` becomes that routine's.
fn statement_before(
    past: &mut Past,
    mut from: u64,
    symbols: &Symbols,
    is_entered: IsEntered,
    inlining: &mut Option<Inlining>,
) -> Option<Earlier> {
    let mut passed = 0;
    loop {
        let here = earlier(past, from, is_entered)?;
        if let Some(inlining) = inlining.as_mut().filter(|_| here.by != Move::Along || passed > 0) {
            *inlining = Inlining::at(symbols, here.pc);
        }
        if is_start(symbols, here.pc) && !is_passed_over(inlining, symbols, here.pc) {
            return Some(here);
        }
        passed = if has_source(symbols, here.pc) { 0 } else { passed + 1 };
        from = match passed {
            LONG_WITHOUT_SOURCE.. => last_line_anywhere(past, here.number, symbols)? + 1,
            _ => here.number,
        };
    }
}

fn last_line_anywhere(past: &mut Past, end: u64, symbols: &Symbols) -> Option<u64> {
    past.latest(end, symbols.statement_addresses(), |machine| {
        symbols.place_at(machine.cpu().pc()).map(|_| machine.instructions())
    })
}

/// The instruction that led to the one with this number. A call counts as one instruction, unless `is_entered` says
/// otherwise of its return.
fn earlier(past: &mut Past, mut number: u64, is_entered: IsEntered) -> Option<Earlier> {
    loop {
        let step = past.step_before(number)?;
        number -= 1;
        let flow = step.outcome.flow;
        let has_returned = step.ends_call || flow == Flow::Return;
        let may_be_passed = step.may_leave_system() || has_returned && !is_entered(&step);
        match may_be_passed.then(|| past.opening(&step, number)).flatten() {
            // The instruction that the interrupt came after may itself be a return.
            Some((opened, Opening::Interrupt)) => number = opened + 1,
            Some((opened, opening)) if opening == Opening::Exception || !is_entered(&step) => {
                let pc = past.step_before(opened + 1)?.before.pc;
                return Some(Earlier { number: opened, pc, by: Move::Along });
            }
            _ => {
                let by = match flow {
                    Flow::Call(_) => Move::Call,
                    _ if has_returned => Move::Return,
                    _ => Move::Along,
                };
                return Some(Earlier { number, pc: step.before.pc, by });
            }
        }
    }
}

//! Finding a routine's caller by reading on to its return.
//!
//! Hand-written ARM code keeps no chain of frames, but every way out of a routine must fetch the return address from
//! wherever it is. So this follows the code from PC, both ways at each condition and over each call, until one does.

use std::collections::{HashSet, VecDeque};

use syracuse_arm::Mode;
use syracuse_arm::decode::Condition;
use syracuse_arm::psr::PC as PC_MASK;

use super::chunks::leave_chunk;
use super::frame::EnteredBy;
use super::known::{Known, Origin, Value};
use super::site::{Reach, Site, instruction, jump_table};
use super::walk::{Effect, Walk};
use super::{Unwinder, Unwound};
use crate::inspect::flow::{is_coprocessor, is_return};
use crate::inspect::system::{is_system, is_trap, vector};

/// The most instructions that are looked at for one frame, on all ways together.
const MOST_STEPS: usize = 6000;

struct Forecast<'a> {
    unwinder: &'a Unwinder<'a>,
    start: u32,
    /// The shortest first.
    walks: VecDeque<Walk>,
    /// A return that will do, if none is found that comes after a call of this routine.
    second_best: Option<Unwound>,
}

pub(super) fn caller(unwinder: &Unwinder, known: &Known) -> Option<Unwound> {
    let walks = VecDeque::from([Walk::new(known.clone())]);
    let mut forecast = Forecast { unwinder, start: known.pc, walks, second_best: None };
    let mut seen = HashSet::new();
    while let Some(walk) = forecast.walks.pop_front().filter(|_| seen.len() < MOST_STEPS && unwinder.effort.spend()) {
        let known = &walk.known;
        if seen.insert((known.pc, known.mode, known.flags, known.word(13), known.get(14).is_some()))
            && let Some(found) = forecast.step(walk)
        {
            return Some(found);
        }
    }
    forecast.second_best
}

impl Forecast<'_> {
    fn go_on(&mut self, mut walk: Walk, pc: u32) {
        walk.known.pc = pc & PC_MASK;
        self.walks.push_back(walk);
    }

    fn step(&mut self, mut walk: Walk) -> Option<Unwound> {
        let (machine, pc) = (self.unwinder.machine, walk.known.pc);
        let word = instruction(machine, pc)?;
        if let Some(caller) = self.unwinder.held_by_firmware(pc) {
            if !caller.will_return {
                return None;
            }
            walk.known.take_from(caller);
        } else if is_trap(word, pc) && walk.known.mode == Mode::User {
            leave_chunk(machine, &mut walk.known);
        }
        let (condition, flags) = (Condition::of(word), walk.known.flags);
        if let Some(failing) = flags.such_that(condition, false) {
            let mut other = walk.clone();
            other.known.flags = failing;
            self.go_on(other, pc + 4);
        }
        walk.known.flags = flags.such_that(condition, true)?;

        let cases = jump_table(machine, word, pc);
        if !cases.is_empty() {
            cases.into_iter().for_each(|case| self.go_on(walk.clone(), case));
            return None;
        }
        match walk.execute(machine, word) {
            Effect::Goes(next) => self.go_on(walk, next),
            Effect::Jumps { target, restores_psr } => return self.jump(walk, word, target, restores_psr),
            Effect::Ends => {}
        }
        None
    }

    /// Tells a call through a register from a return, and both from a mere jump.
    fn jump(&mut self, mut walk: Walk, word: u32, target: Option<Value>, restores_psr: bool) -> Option<Unwound> {
        let (pc, mode) = (walk.known.pc, walk.known.mode);
        let ends_routine = is_return(word) || is_trap(word, pc);
        // R14 has been set for a call by `MOV lr,pc`, or by `ADR lr,Label`.
        let is_for_call = |link: &Value| link.word & PC_MASK == pc + 4 || link.origin == Origin::Pc && !ends_routine;
        let is_target = |link: &Value| target.is_some_and(|target| target.word == link.word);
        if let Some(link) = walk.known.get(14).filter(|link| is_for_call(link) && !is_target(link)) {
            walk.pass_call();
            self.go_on(walk, link.word);
            return None;
        }

        let target = target?;
        let address = target.word & PC_MASK;
        if restores_psr {
            walk.known.restore(target.word);
        }
        walk.known.pc = address;
        let is_local = matches!(target.origin, Origin::Pc | Origin::Constant);
        let site = if is_local { None } else { self.site(&walk.known, mode, restores_psr, ends_routine) };
        if let Some(site) = site {
            // A loop that pops may have been left too soon, at a word that only looks like a return address.
            let is_sure = is_system(self.start) || self.unwinder.leads_to(&site, self.start) != Reach::Never;
            let found = Unwound { site, known: walk.known, link: target };
            if is_sure {
                return Some(found);
            }
            self.second_best.get_or_insert(found);
            return None;
        }
        if is_local || !ends_routine || is_system(address) {
            self.go_on(walk.clone(), address);
        }
        if ends_routine && !is_local && self.second_best.is_none() {
            let entered_by = self.unusual_entry(&walk.known, pc, restores_psr && mode != walk.known.mode)?;
            self.second_best = Some(Unwound { site: Site::new(address, entered_by), known: walk.known, link: target });
        }
        None
    }

    /// What must have left `back`, if a jump from `mode` to there is a return.
    fn site(&self, back: &Known, mode: Mode, restores_psr: bool, ends_routine: bool) -> Option<Site> {
        let machine = self.unwinder.machine;
        instruction(machine, back.pc)?;
        if self.unwinder.held_by_firmware(back.pc).is_some() {
            return Some(Site::new(back.pc, EnteredBy::Call));
        }
        let site = Site::before(machine, back.pc);
        let call = site.filter(|site| site.entered_by == EnteredBy::Call);
        if !ends_routine && back.mode == mode {
            return call.filter(|call| self.unwinder.leads_to(call, self.start) != Reach::Never);
        }
        let interrupt = Site::new(back.pc, EnteredBy::Interrupt);
        // The system may call a handler with any return address.
        let is_to_system = is_system(back.pc) && back.pc >= vector::END && !is_system(self.start);
        if site.is_none() && mode != Mode::User && back.mode == mode && is_to_system {
            return Some(Site::new(back.pc, EnteredBy::Call));
        }
        match mode {
            Mode::Irq | Mode::Fiq if restores_psr => call.filter(|_| back.mode == mode).or(Some(interrupt)),
            // The system does not change the mode to end a call, though a program's own routine may.
            Mode::Supervisor if call.is_some() && back.mode != mode && is_system(self.start) => Some(interrupt),
            Mode::Supervisor => site.or_else(|| self.exception_before(back.pc).filter(|_| restores_psr)),
            _ => call,
        }
    }

    fn exception_before(&self, link: u32) -> Option<Site> {
        let (machine, address) = (self.unwinder.machine, link.wrapping_sub(4));
        let is_emulated = instruction(machine, address).is_some_and(is_coprocessor);
        Site::before_text(machine, link).or_else(|| is_emulated.then(|| Site::new(address, EnteredBy::Exception)))
    }

    /// For a return from `pc` to `back`, which comes after no call.
    fn unusual_entry(&self, back: &Known, pc: u32, changes_mode: bool) -> Option<EnteredBy> {
        instruction(self.unwinder.machine, back.pc)?;
        if changes_mode && back.mode == Mode::User && is_system(pc) {
            // The system runs callbacks on its way out of an interrupt.
            Some(EnteredBy::Interrupt)
        } else {
            // `ADR lr,Label` and a jump.
            (self.unwinder.symbols.label(back.pc).is_some() && !is_system(back.pc)).then_some(EnteredBy::Call)
        }
    }
}

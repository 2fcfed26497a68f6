//! Running backwards: return to a checkpoint, and run forwards from it through the journal.

use std::ops::Range;

use syracuse_machine::{Limit, LogEntry, Machine, NoHost, Pause, Stop, Stops, Time, Watch};

use super::Timeline;
use crate::error::{Error, Result};
use crate::journal::Position;

/// One step back is usually followed by more, so a long replay leaves a checkpoint this far short of its end.
const NEAR: Limit = Limit { time: Time::from_millis(300), instructions: 500_000, ..Limit::NONE };

const FIRST_STRETCH: Time = Time::from_millis(4);

/// A store that a search of the past found.
pub struct Store {
    /// Just after it.
    pub position: Position,
    /// Set if a statement of BASIC made it.
    pub pause: Option<Pause>,
    pub pc: u32,
    pub old: u32,
    pub new: u32,
}

/// Something to look for in the past.
pub trait Search {
    type Found;

    /// The machine has been put back to a checkpoint, and is about to run on from it.
    fn restart(&mut self, _machine: &Machine) {}

    /// What the machine is to stop at next.
    fn stops(&self, machine: &Machine) -> Stops;

    /// Looks at the machine where it has stopped. `has_moved` says whether the processor has since the last call.
    fn test(&mut self, machine: &Machine, stop: &Stop, has_moved: bool) -> Option<Self::Found>;
}

struct StoreSearch {
    address: u32,
    length: u32,
}

impl Search for StoreSearch {
    type Found = Store;

    fn stops(&self, _: &Machine) -> Stops {
        let mut stops = Stops::default();
        stops.watches.push(Watch { start: self.address, length: self.length, read: false, write: true });
        stops
    }

    fn test(&mut self, machine: &Machine, stop: &Stop, _: bool) -> Option<Store> {
        let Stop::Watch { old, new, pc, .. } = *stop else { return None };
        Some(Store { position: Position::of(machine), pause: machine.pause().copied(), pc, old, new })
    }
}

/// It changes whenever the processor, or BASIC, has moved on.
fn progress(machine: &Machine) -> (u64, u32, u32) {
    (machine.instructions(), machine.statement(), machine.cpu().pc())
}

impl Timeline {
    /// How much memory the past may take; 0 turns rewind and reverse execution off. At first it is 24 MB.
    pub fn set_history_budget(&mut self, bytes: usize) {
        self.history.budget = bytes;
        if bytes == 0 {
            self.history.clear();
        }
    }

    /// How much of the past is kept; zero turns rewind and reverse execution off. At first it is a minute.
    pub fn set_history_span(&mut self, span: Time) {
        self.history.span = span;
        if span == Time::ZERO {
            self.history.clear();
        }
    }

    /// How far back the machine can go, and the bytes that this takes.
    pub fn history(&self) -> (Time, usize) {
        let now = self.machine.now();
        (now - self.oldest().map_or(now, |oldest| oldest.time), self.history.bytes() + self.journal.bytes())
    }

    /// Goes back by `span`, or as far as it can, and forgets what came after. Returns whether it moved.
    pub fn rewind(&mut self, span: Time) -> bool {
        let Some(oldest) = self.oldest().filter(|oldest| *oldest < self.position()) else { return false };
        self.seek(Limit::time(oldest.time.max(self.machine.now() - span)));
        if self.replay.is_none() {
            self.forget_future();
        }
        true
    }

    /// The earliest moment that the machine can go back to.
    pub fn oldest(&self) -> Option<Position> {
        self.history.moments().first().map(|oldest| oldest.position)
    }

    /// Goes back to an earlier moment, keeping the future.
    pub fn go_back(&mut self, target: Limit) -> Result<()> {
        let here = self.position();
        let oldest = self.oldest().unwrap_or(here);
        if !oldest.is_within(target) {
            let instructions = here.instructions - oldest.instructions;
            return Err(Error::BeyondHistory { instructions, span: here.time - oldest.time });
        }
        if !here.is_within(target) {
            self.seek(target);
        }

        Ok(())
    }

    /// The target must lie within the history.
    pub fn seek(&mut self, target: Limit) {
        self.revert(self.history.moments().iter().rposition(|moment| moment.position.is_within(target)).unwrap_or(0));
        self.set_stops(Stops::default());
        let short_of = |gaps: u64| Limit {
            time: target.time - NEAR.time * gaps,
            instructions: target.instructions.saturating_sub(NEAR.instructions * gaps),
            ..Limit::NONE
        };
        if self.position().is_within(short_of(2)) {
            self.repeat_to(short_of(1));
            self.keep_checkpoint();
        }
        self.repeat_to(target);
        self.jumps += 1;
    }

    /// Replays the past from one count of instructions to a later one, and shows `look` the machine at first and after
    /// each instruction. Both must lie within the history. The machine is left at the end.
    pub fn retrace(&mut self, instructions: Range<u64>, mut look: impl FnMut(&Machine)) {
        self.seek(Limit::instructions(instructions.start));
        look(&self.machine);
        for done in instructions {
            self.repeat_to(Limit::instructions(done + 1));
            look(&self.machine);
        }
    }

    fn revert(&mut self, index: usize) {
        let moment = &self.history.moments()[index];
        self.machine.revert(&moment.checkpoint);
        self.journal.cursor = moment.cursor;
        self.journal.catch_up(&mut self.machine);
    }

    fn repeat_to(&mut self, limit: Limit) {
        while !self.machine.has_reached(&limit) {
            self.repeat_piece(limit);
        }
    }

    /// Runs through the past, whose sound and notices have been had already.
    fn repeat_piece(&mut self, limit: Limit) -> Stop {
        let stop = self.run_journalled(&mut NoHost, limit);
        self.machine.take_notices();
        self.machine.take_audio(&mut Vec::new());
        stop
    }

    /// Replays the past a stretch at a time, latest first, and returns the latest thing that is found in it.
    /// The machine is left anywhere, so [`seek`](Self::seek) afterwards.
    pub fn search<S: Search>(&mut self, search: &mut S) -> Option<S::Found> {
        let mut end = self.position();
        for index in (0..self.history.count_up_to(end)).rev() {
            self.revert(index);
            let start = self.position();
            if let Some(found) = self.search_on_to(end, search) {
                return Some(found);
            }
            end = start;
        }
        None
    }

    /// As [`search`](Self::search), for what is dear to look for and probably near: the stretches start short.
    pub fn search_nearby<S: Search>(&mut self, search: &mut S) -> Option<S::Found> {
        let (mut end, oldest) = (self.position(), self.oldest()?);
        let mut span = FIRST_STRETCH;
        while end > oldest {
            self.seek(if end.time - span > oldest.time { Limit::time(end.time - span) } else { oldest.limit() });
            let start = self.position();
            if let Some(found) = self.search_on_to(end, search) {
                return Some(found);
            }
            (end, span) = (start.min(end), span * 4);
        }
        None
    }

    /// The last thing that is found between here and `end`.
    fn search_on_to<S: Search>(&mut self, end: Position, search: &mut S) -> Option<S::Found> {
        search.restart(&self.machine);
        let mut found = None;
        while !end.is_reached(&self.machine) {
            let before = progress(&self.machine);
            self.set_stops(search.stops(&self.machine));
            let stop = self.repeat_piece(end.limit());
            let has_moved = before != progress(&self.machine);
            found = search.test(&self.machine, &stop, has_moved).or(found);
        }
        found
    }

    /// Lets `look` wander through the past, then puts everything back as it was.
    fn excursion<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.oldest()?;
        let origin = self.position();
        let jumps = self.jumps;
        let seen = look(self);
        if self.position() != origin {
            self.seek(origin.limit());
        }
        self.jumps = jumps;
        Some(seen)
    }

    /// The processor's latest store to any of the bytes at `address`.
    pub fn last_store(&mut self, address: u32, length: u32) -> Option<Store> {
        self.excursion(|timeline| timeline.search(&mut StoreSearch { address, length }))?
    }

    /// The writes to chip registers, and the exceptions, of the last frame's worth of time: each line's latest pass.
    ///
    /// They are found by running that time again, so nothing has to be logged while nobody is looking.
    pub fn frame_log(&mut self) -> Vec<LogEntry> {
        let now = self.machine.now();
        let start = (now - self.machine.frame().period).max(self.oldest().map_or(now, |oldest| oldest.time));
        let log = self.excursion(|timeline| {
            timeline.seek(Limit::time(start));
            timeline.machine.set_logging(true);
            timeline.repeat_to(Limit::time(now));
            let log = timeline.machine.take_log();
            timeline.machine.set_logging(false);
            log
        });
        log.unwrap_or_default()
    }
}

//! Checkpoints of the recent past.
//!
//! They are spaced by the processor time that it took to run between them, not by emulated time: that bounds both their
//! share of the host's work and the wait to reach a moment between two, whatever the engine's speed.

use std::time::Duration;

use cpu_time::ThreadTime;
use syracuse_machine::{Checkpoint, Machine, Time};

use crate::journal::{Cursor, Position};

const LEAST_WORK_BETWEEN: Duration = Duration::from_millis(20);
/// The running time between checkpoints is at least this many times what one costs.
const WORK_PER_COST: u32 = 30;
/// However fast an idle machine runs, its past is let go in steps no longer than this.
const LONGEST_GAP: Time = Time::from_secs(30);

pub(crate) struct Moment {
    pub position: Position,
    pub cursor: Cursor,
    pub checkpoint: Checkpoint,
    /// What it does not share with the moment before it.
    bytes: usize,
}

pub(crate) struct History {
    /// Oldest first.
    moments: Vec<Moment>,
    pub budget: usize,
    pub span: Time,
    work: Duration,
    /// The least of the recent costs, since the first checkpoint and a change of scene are far dearer than the rest.
    cost: Duration,
}

impl History {
    pub(crate) fn new() -> Self {
        Self {
            moments: Vec::new(),
            budget: 24 << 20,
            span: Time::from_secs(60),
            work: Duration::ZERO,
            cost: Duration::ZERO,
        }
    }

    pub(crate) fn moments(&self) -> &[Moment] {
        &self.moments
    }

    pub(crate) fn bytes(&self) -> usize {
        self.moments.iter().map(|moment| moment.bytes).sum()
    }

    pub(crate) fn clear(&mut self) {
        self.moments.clear();
    }

    pub(crate) fn forget_after(&mut self, position: Position) {
        self.moments.truncate(self.count_up_to(position));
    }

    /// Lets go of the moments before the machine's call number `call` on its host.
    pub(crate) fn forget_before_call(&mut self, call: usize) {
        while self.moments.first().is_some_and(|oldest| oldest.cursor.answers < call) {
            self.remove(0);
        }
    }

    pub(crate) fn count_up_to(&self, position: Position) -> usize {
        self.moments.partition_point(|moment| moment.position <= position)
    }

    pub(crate) fn add_work(&mut self, work: Duration) {
        self.work += work;
    }

    pub(crate) fn is_on(&self) -> bool {
        self.budget > 0 && self.span > Time::ZERO
    }

    pub(crate) fn is_due(&self, now: Time) -> bool {
        let is_stale = |last: &Moment| {
            self.work >= LEAST_WORK_BETWEEN.max(self.cost * WORK_PER_COST) || now >= last.position.time + LONGEST_GAP
        };
        self.is_on() && self.moments.last().is_none_or(is_stale)
    }

    pub(crate) fn keep(&mut self, machine: &Machine, cursor: Cursor) {
        let (started, position) = (ThreadTime::now(), Position::of(machine));
        let index = self.count_up_to(position);
        let before = self.moments[..index].last();
        self.work = Duration::ZERO;
        if before.is_some_and(|before| before.position == position) {
            return;
        }
        let checkpoint = machine.checkpoint(before.map(|before| &before.checkpoint));
        self.moments.insert(index, Moment { position, cursor, checkpoint, bytes: 0 });
        self.measure(index);
        self.measure(index + 1);
        self.cost = started.elapsed().min(self.cost * 5 / 4 + Duration::from_micros(100));
    }

    fn measure(&mut self, index: usize) {
        if let Some(moment) = self.moments.get(index) {
            let before = self.moments[..index].last().map(|before| &before.checkpoint);
            self.moments[index].bytes = moment.checkpoint.bytes_beyond(before);
        }
    }

    fn remove(&mut self, index: usize) {
        self.moments.remove(index);
        self.measure(index);
    }

    /// Lets go of what is older than the span, then thins the rest, far from `now` first, until it fits the budget.
    pub(crate) fn trim(&mut self, now: Time, journal_bytes: usize) {
        while self.moments.get(1).is_some_and(|second| second.position.time + self.span <= now) {
            self.remove(0);
        }
        // The journal shrinks only when the oldest moment goes, and thinning stops while it still leaves useful steps.
        if journal_bytes > self.budget / 2 && self.moments.get(1).is_some_and(|second| second.position.time <= now) {
            self.remove(0);
        }
        while self.moments.len() > 4 && self.bytes() + journal_bytes > self.budget {
            let loss = |index: usize| {
                let [before, at, after] =
                    [index - 1, index, index + 1].map(|index| self.moments[index].position.time.0);
                (after - before) as f64 / (at.abs_diff(now.0) + Time::TICKS_PER_SECOND) as f64
            };
            let least_missed = (1..self.moments.len() - 1).min_by(|a, b| loss(*a).total_cmp(&loss(*b)));
            self.remove(least_missed.unwrap_or_default());
        }
    }
}

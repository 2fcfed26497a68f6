//! Counting the statements of a turn, so that it can be paused before any of them.

use crate::runtime::{Interpreter, Upcoming};

/// A turn has been stopped for a debugger, before this one of its statements and errors.
pub struct Paused(pub u32, pub Upcoming);

/// Counts a turn's statements and errors, and says where a debugger wants it paused.
pub struct Pacer {
    count: u32,
    /// The one that the turn was paused before, and must now get past.
    resumed_at: u32,
    may_pause: bool,
}

impl Pacer {
    pub fn new(basic: &Interpreter) -> Self {
        Self { count: 0, resumed_at: 0, may_pause: basic.machine.may_pause() }
    }

    pub fn resuming(basic: &Interpreter, statement: u32) -> Self {
        Self { count: statement.saturating_sub(1), resumed_at: statement, ..Self::new(basic) }
    }

    #[inline(always)]
    pub fn pass(&mut self, basic: &Interpreter, upcoming: Upcoming) -> Result<(), Paused> {
        self.count = self.count.wrapping_add(1);
        if self.may_pause && self.pauses(basic, upcoming) { Err(Paused(self.count, upcoming)) } else { Ok(()) }
    }

    #[cold]
    fn pauses(&self, basic: &Interpreter, upcoming: Upcoming) -> bool {
        let is_wanted = || match upcoming {
            Upcoming::Statement(entry) => basic.will_be_obeyed_now(entry) && basic.is_wanted(entry),
            Upcoming::Handler => basic.machine.statement_stops().is_some_and(|stops| stops.errors),
        };
        self.count > self.resumed_at && (basic.machine.must_pause_at(self.count) || is_wanted())
    }
}

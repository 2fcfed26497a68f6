//! A call that is being stepped over.
//!
//! The routine's own instructions are followed for a while, since it may not come back to where R14 says, or with the
//! same stack: it may skip text that follows the call, say.

use crate::inspect::{Before, Flow, LONGEST_TEXT, Outcome, Return, is_system};

/// After this many instructions it is left to run at full speed.
const PATIENCE: u32 = 20_000;
/// Waiting for a call that it makes costs the host about as much as this many.
const COST_OF_A_CALL: u32 = 200;

pub(super) struct OpenCall {
    pub back: Return,
    entry: u32,
    patience: u32,
    /// The system has had a turn, so what runs now may be any handler.
    has_been_in_system: bool,
}

impl OpenCall {
    pub(super) fn new(back: Return, entry: u32) -> Self {
        Self { back, entry, patience: PATIENCE, has_been_in_system: false }
    }

    pub(super) fn is_worth_following(&self) -> bool {
        self.patience > 0
    }

    /// Says whether the instruction was the routine's return.
    pub(super) fn follow(&mut self, before: &Before, outcome: &Outcome) -> bool {
        let cost = if matches!(outcome.flow, Flow::Call(_)) { COST_OF_A_CALL } else { 1 };
        self.patience = self.patience.saturating_sub(cost);
        self.has_been_in_system |= is_system(before.pc);
        let (then, now) = (&self.back.spot, &outcome.spot);
        // The routine itself may lie just after the call.
        let end = if self.entry >= then.pc { self.entry } else { u32::MAX }.min(then.pc + LONGEST_TEXT);
        let has_skipped = (then.pc..end).contains(&now.pc) && now.stack == then.stack && !self.has_been_in_system;
        outcome.flow.may_return()
            && (now.pc == then.pc && now.mode == then.mode || has_skipped && outcome.flow == Flow::Return)
    }
}

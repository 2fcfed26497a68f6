//! A bound on the work that any program can make of finding its frames.

use std::cell::Cell;

/// For all frames together.
const MOST_INSTRUCTIONS: u32 = 2_000_000;

/// How many instructions have been looked at.
#[derive(Default)]
pub(super) struct Effort(Cell<u32>);

impl Effort {
    /// Counts one more, and says whether it may be looked at.
    pub(super) fn spend(&self) -> bool {
        self.0.update(|spent| spent.saturating_add(1));
        !self.is_spent()
    }

    pub(super) fn is_spent(&self) -> bool {
        self.0.get() > MOST_INSTRUCTIONS
    }
}

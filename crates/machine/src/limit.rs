//! Where a run is to end.

use crate::{NO_STATEMENT, Time};

/// A run ends between the first two instructions at which any of these totals has been reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    pub time: Time,
    pub instructions: u64,
    pub frames: u64,
    /// In a trap that is served at `time`, the run ends with a [`Pause`](crate::Pause) before this statement.
    pub statement: u32,
}

impl Limit {
    pub const NONE: Self =
        Self { time: Time::NEVER, instructions: u64::MAX, frames: u64::MAX, statement: NO_STATEMENT };

    pub const fn time(time: Time) -> Self {
        Self { time, ..Self::NONE }
    }

    pub const fn instructions(instructions: u64) -> Self {
        Self { instructions, ..Self::NONE }
    }

    pub const fn frames(frames: u64) -> Self {
        Self { frames, ..Self::NONE }
    }

    /// Is reached as soon as either is.
    pub fn or(self, other: Self) -> Self {
        let (time, statement) = (self.time, self.statement).min((other.time, other.statement));
        let (instructions, frames) = (self.instructions.min(other.instructions), self.frames.min(other.frames));
        Self { time, instructions, frames, statement }
    }
}

//! Where a run is to end.

use crate::Time;

/// A run ends between the first two instructions at which any of these totals has been reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    pub time: Time,
    pub instructions: u64,
    pub frames: u64,
}

impl Limit {
    pub const NONE: Self = Self { time: Time::NEVER, instructions: u64::MAX, frames: u64::MAX };

    pub const fn time(time: Time) -> Self {
        Self { time, ..Self::NONE }
    }

    pub const fn instructions(instructions: u64) -> Self {
        Self { instructions, ..Self::NONE }
    }

    pub const fn frames(frames: u64) -> Self {
        Self { frames, ..Self::NONE }
    }
}

//! The machine, as a disc sees it.

use syracuse_machine::Time;
use syracuse_timeline::Timeline;

/// What a disc must know of the machine that uses it, as far as that has run.
#[derive(Clone, Copy, Default)]
pub(crate) struct Guest {
    pub now: Time,
    /// Since the run began, or its state was loaded.
    pub power_cycles: u32,
    /// Whether the guest keeps the disc's map in memory and changes the disc a sector at a time, as RISC OS does. The
    /// built-in system and HostFS make each change in one step.
    pub has_own_filing_system: bool,
}

impl Guest {
    pub(crate) fn of(timeline: &Timeline, has_own_filing_system: bool) -> Self {
        Self { now: timeline.machine().now(), power_cycles: timeline.power_cycles(), has_own_filing_system }
    }
}

//! Stopping inside a trap, for firmware that interprets many statements of a program in one.
//!
//! A pause takes no time and meets no deadline, so the run is the same with or without it.

use serde::{Deserialize, Serialize};

use crate::{Machine, Stop};

/// What [`Machine::statement`] gives between two instructions: they come after every statement of a trap.
pub const NO_STATEMENT: u32 = u32::MAX;

/// A trap that has been left between two statements. The next run carries on with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pause {
    /// Which of this trap's statements is next, from 1.
    pub statement: u32,
    /// The trap that carries on.
    pub trap: u32,
    /// Whatever the firmware needs to do so.
    pub notes: [u32; 5],
}

/// A pause, and what the machine must remember across it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Paused {
    pub pause: Pause,
    pub interrupts_sampled: u32,
}

/// The statements that a debugger wants the firmware to pause before.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StatementStops {
    /// Where their text is.
    pub addresses: Vec<u32>,
    /// Where the program and its libraries lay when those were worked out. If they have moved, it pauses at once.
    pub layout: [u32; 5],
    /// Any statement, if the program's stack is at or above this address.
    pub any_above: Option<u32>,
    /// It also pauses when an error has been raised.
    pub errors: bool,
}

impl Machine {
    pub fn pause(&self) -> Option<&Pause> {
        self.hardware.chips.paused.as_ref().map(|paused| &paused.pause)
    }

    /// How far the present trap has got, or [`NO_STATEMENT`].
    #[inline]
    pub fn statement(&self) -> u32 {
        self.pause().map_or(NO_STATEMENT, |pause| pause.statement)
    }

    /// For firmware: whether it has any need to ask [`Self::must_pause_at`] and [`Self::statement_stops`] in this trap.
    pub fn may_pause(&self) -> bool {
        let probes = &self.hardware.probes;
        probes.stops.statements.is_some() || !probes.stops.watches.is_empty() || self.last_statement() != NO_STATEMENT
    }

    /// For firmware: whether the run ends before this statement of the trap, by its limit or by a watchpoint.
    pub fn must_pause_at(&self, statement: u32) -> bool {
        statement >= self.last_statement() || matches!(self.hardware.probes.hit, Some(Stop::Watch { .. }))
    }

    fn last_statement(&self) -> u32 {
        let limit = self.hardware.probes.statement_limit.filter(|(time, _)| self.now() >= *time);
        limit.map_or(NO_STATEMENT, |(_, statement)| statement)
    }

    pub fn statement_stops(&self) -> Option<&StatementStops> {
        self.hardware.probes.stops.statements.as_ref()
    }

    /// For firmware, which then returns from the trap with the processor as it is.
    pub fn begin_pause(&mut self, pause: Pause) {
        self.hardware.chips.paused = Some(Paused { pause, interrupts_sampled: self.hardware.interrupts_sampled });
    }

    /// For firmware: the pause that this trap is to carry on from.
    pub fn take_pause(&mut self) -> Option<Pause> {
        self.hardware.probes.resumed.take()
    }
}

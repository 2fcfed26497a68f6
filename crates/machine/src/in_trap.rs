//! What firmware does for a debugger in the middle of a trap: it pauses, and tells of files. Neither changes a run.

use crate::pause::Paused;
use crate::{FileUse, Machine, NO_STATEMENT, Pause, StatementStops, Stop};

/// Uses past this many in one service are dropped.
const MOST_USES: usize = 4096;

impl Machine {
    pub fn pause(&self) -> Option<&Pause> {
        self.hardware.chips.paused.as_ref().filter(|paused| paused.pc == self.cpu.pc()).map(|paused| &paused.pause)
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
        let (interrupts_sampled, pc) = (self.hardware.interrupts_sampled, self.cpu.pc());
        self.hardware.chips.paused = Some(Paused { pause, interrupts_sampled, pc });
    }

    /// For firmware: the pause that this trap is to carry on from.
    pub fn take_pause(&mut self) -> Option<Pause> {
        self.hardware.probes.resumed.take()
    }

    /// For firmware. If [`Stops::file_uses`](crate::Stops::file_uses) is set, the run ends after this service.
    pub fn note_file_use(&mut self, describe: impl FnOnce() -> FileUse) {
        let probes = &mut self.hardware.probes;
        if probes.stops.file_uses && probes.file_uses.len() < MOST_USES {
            probes.file_uses.push(describe());
            probes.hit.get_or_insert(Stop::FileUse);
        }
    }

    /// What the last run's last instruction did to files.
    pub fn file_uses(&self) -> &[FileUse] {
        &self.hardware.probes.file_uses
    }
}

//! The latest writes to a hard disc, in order, with what each replaced. They let the disc go back with a rewind, and
//! show it as it was between any two.

use std::collections::VecDeque;

use crate::discs::write_back::{SECTOR, Sector, Sectors};

/// The machine's history does not reach back past this much writing.
const MOST_SECTORS: usize = (32 << 20) / SECTOR;

struct Write {
    /// The number of the machine's call on the host.
    call: usize,
    old: Vec<(u64, Sector)>,
}

impl Write {
    fn touches(&self, sectors: &Sectors) -> bool {
        self.old.iter().any(|(offset, _)| sectors.holds(*offset))
    }
}

/// The writes. A *point* is a place between two of them, given as the count of all the writes before it.
#[derive(Default)]
pub(super) struct Log {
    writes: VecDeque<Write>,
    forgotten: usize,
    sectors: usize,
    /// The first call that can still be taken back.
    pub earliest_call: usize,
}

impl Log {
    pub(super) fn end(&self) -> usize {
        self.forgotten + self.writes.len()
    }

    pub(super) fn push(&mut self, call: usize, old: Vec<(u64, Sector)>) {
        self.sectors += old.len();
        self.writes.push_back(Write { call, old });
        while self.sectors > MOST_SECTORS
            && let Some(oldest) = self.writes.pop_front()
        {
            self.sectors -= oldest.old.len();
            self.forgotten += 1;
            self.earliest_call = oldest.call + 1;
        }
    }

    pub(super) fn point_before_call(&self, call: usize) -> usize {
        self.forgotten + self.writes.partition_point(|write| write.call < call)
    }

    fn since(&self, point: usize) -> impl DoubleEndedIterator<Item = &Write> + ExactSizeIterator {
        self.writes.range(point.clamp(self.forgotten, self.end()) - self.forgotten..)
    }

    /// The sectors that have been written since `point`, as they were then.
    pub(super) fn sectors_at(&self, point: usize) -> Sectors {
        let mut sectors = Sectors::default();
        for (offset, data) in self.since(point).rev().flat_map(|write| &write.old) {
            sectors.insert(*offset, data.clone());
        }
        sectors
    }

    /// The points just after each write since `point` that changed one of `sectors`, latest first.
    pub(super) fn points_after_writes_to(&self, sectors: &Sectors, point: usize) -> impl Iterator<Item = usize> {
        let latest_first = (0..=self.end()).rev().zip(self.since(point).rev());
        latest_first.filter(move |(_, write)| write.touches(sectors)).map(|(point, _)| point)
    }

    /// Whether the last write before `point`, leaving aside those to `ignored`, changed one of `sectors`.
    pub(super) fn last_write_was_to(&self, sectors: &Sectors, ignored: &Sectors, point: usize) -> bool {
        let earlier = self.writes.range(..point.clamp(self.forgotten, self.end()) - self.forgotten);
        let last = earlier.rev().find(|write| write.touches(sectors) || !write.touches(ignored));
        last.is_none_or(|write| write.touches(sectors))
    }

    pub(super) fn cut_at(&mut self, point: usize) {
        self.sectors -= self.since(point).map(|write| write.old.len()).sum::<usize>();
        self.writes.truncate(point.saturating_sub(self.forgotten));
    }
}

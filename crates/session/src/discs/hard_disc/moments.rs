//! Finding the moments at which a disc is fit to be saved.

use syracuse_machine::Time;

use super::{HardDisc, survey};
use crate::discs::write_back::{Guest, Sectors, Survey};

/// Longer than any seek, so a guest that has not written for this long is not in the middle of a file.
const PAUSE: Time = Time::from_millis(200);
/// After this long a guest has finished, whatever the disc looks like.
pub(super) const QUIET: Time = Time::from_secs(1);
/// No one file takes this long to save, so a guest that writes on and on is at some other work.
const LONGEST_SAVE: Time = Time::from_secs(60);
/// One change writes about this many sectors of maps and directories, so the last change's end is no further back.
const MOST_TRIES: usize = 16;

/// How far the saving has kept up with the log.
#[derive(Default)]
pub(super) struct Progress {
    /// The point up to which nothing is left to save.
    pub saved: usize,
    /// No point up to this one is a good one to save at.
    pub tried: usize,
    /// The point at which the guest last paused.
    pub paused: usize,
    last_pause: Time,
    /// The point that must be saved before the session ends.
    pub awaited: Option<usize>,
    pub has_written: bool,
    pub last_write: Time,
    /// The time of the oldest write that has not been saved.
    pub waiting_since: Option<Time>,
}

impl Progress {
    /// Forgets progress past `point`, for when the log has been cut there.
    pub(super) fn cut_at(&mut self, point: usize) {
        self.saved = self.saved.min(point);
        self.tried = self.tried.min(point);
        self.last_pause = Time::ZERO;
        if self.paused > point {
            self.paused = 0;
        }
    }
}

/// The disc at a moment between two changes.
pub(super) struct Settled {
    pub point: usize,
    /// Its difference from the saved disc.
    pub changes: Sectors,
    pub survey: Survey,
}

impl HardDisc {
    /// Takes note of how far the machine has got.
    pub(crate) fn follow(&mut self, guest: Guest) {
        let is_restarted = guest.power_cycles > self.guest.power_cycles;
        if is_restarted && guest.has_own_filing_system {
            self.drop_interrupted_change(guest.power_cycles);
        }
        self.guest = guest;
        if std::mem::take(&mut self.has_missed_write) {
            self.power_cycles_needed = guest.power_cycles + 1;
        }
        if std::mem::take(&mut self.progress.has_written) {
            self.progress.last_write = self.now();
            self.progress.waiting_since.get_or_insert(guest.now);
        } else if self.survey.discs > 0 && self.progress.waiting_since.is_some() && self.has_paused_for(PAUSE) {
            self.progress.paused = self.log.end();
            self.progress.last_pause = guest.now;
            if self.progress.paused == self.progress.saved {
                // The guest's writes changed nothing, so there is nothing to save.
                self.progress.waiting_since = None;
            }
        }
    }

    pub(super) fn has_paused_for(&self, span: Time) -> bool {
        !self.progress.has_written && self.now() - self.progress.last_write >= span
    }

    pub(super) fn is_overdue(&self) -> bool {
        self.progress.waiting_since.is_some_and(|since| self.now() - since >= LONGEST_SAVE)
    }

    fn writes_without_end(&self) -> bool {
        self.is_overdue() && self.now() - self.progress.last_pause >= LONGEST_SAVE
    }

    pub(super) fn as_it_was_at(&mut self, point: usize) -> Settled {
        let mut changes = self.ahead.clone();
        changes.cover_with(&self.log.sectors_at(point));
        let survey = survey(&mut self.image, &[&self.layer, &changes], self.layout);
        Settled { point, changes, survey }
    }

    /// Whether a disc is fit to be saved as it now is, with no more to come.
    fn is_finished(&self, present: &Survey) -> bool {
        let has_map = present.discs > 0 && present.discs >= self.survey.discs;
        let pause = match (has_map, self.guest.has_own_filing_system) {
            (false, _) => QUIET,
            (true, true) => PAUSE,
            (true, false) => Time::ZERO,
        };
        present.faults.is_subset(&self.survey.faults) && (pause == Time::ZERO || self.has_paused_for(pause))
    }

    /// The latest moment at which the disc was fit to be saved, and else the disc as it is.
    ///
    /// A sound catalogue is not enough, since a file may be half overwritten. So the moment must be a pause, or just
    /// after a write to the catalogue, which is what ends each change. Only a guest that gives neither for a long time
    /// is saved as it stands.
    pub(super) fn settled(&mut self) -> Result<Settled, Box<Settled>> {
        let present = self.as_it_was_at(self.log.end());
        if self.is_finished(&present.survey) {
            return Ok(present);
        }
        let after = self.progress.saved.max(self.progress.tried);
        let paused = self.progress.paused;
        if let Some(then) = self.end_of_last_change(&present.survey, after.max(paused)) {
            return Ok(then);
        }
        if paused > self.progress.saved && paused >= self.progress.tried {
            let then = self.as_it_was_at(paused);
            if then.survey.is_as_valid_as(&self.survey) {
                return Ok(then);
            }
        }
        self.progress.tried = self.log.end();
        let has_no_new_fault = present.survey.faults.is_subset(&self.survey.faults);
        if has_no_new_fault && self.writes_without_end() { Ok(present) } else { Err(Box::new(present)) }
    }

    /// The latest moment since the point `after` at which a write to the catalogue left the disc sound.
    fn end_of_last_change(&mut self, present: &Survey, after: usize) -> Option<Settled> {
        let mut catalogue = present.catalogue.clone();
        if present.discs == 0 || !present.is_as_valid_as(&self.survey) {
            // A broken disc may not lead to all of its directories.
            catalogue.cover_with(&self.survey.catalogue);
        }
        let points: Vec<usize> = self.log.points_after_writes_to(&catalogue, after).take(MOST_TRIES).collect();
        points.into_iter().find_map(|point| {
            let then = self.as_it_was_at(point);
            // A file that grows has its contents written, then the map, and only then its new length.
            let ends_change = self.log.last_write_was_to(&then.survey.directories, &then.survey.maps, point);
            (ends_change && then.survey.discs > 0 && then.survey.is_as_valid_as(&self.survey)).then_some(then)
        })
    }
}

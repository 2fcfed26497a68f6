//! Telling when a build has finished, from the way in which its files change.

use std::time::{Duration, Instant};

use super::followed::{Change, Role};
use crate::discs::Mark;

const SHORTEST_GAP_BETWEEN_LOOKS: Duration = Duration::from_millis(15);
/// Looking takes at most about this share of the time, however many files there are and however slow the host's disc.
const REST_PER_LOOK: u32 = 20;
/// Files that have been still for this long are finished, unless there is a sign that more is to come.
const QUIET: Duration = Duration::from_millis(50);
/// With such a sign. If more comes later still, the machine simply starts again once more.
const PATIENCE: Duration = Duration::from_millis(250);
/// For a file that has been deleted or emptied, as a compiler does before it sets to work.
const WAIT_FOR_MISSING: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(crate) struct Settling {
    next_look: Option<Instant>,
    /// The changes at the last look.
    seen: Vec<Change>,
    /// When they were first seen, until they have been acted on.
    still_since: Option<Instant>,
    /// One file has been seen at several stages.
    is_slow: bool,
}

fn length_of(mark: Mark) -> u64 {
    mark.length().unwrap_or(0)
}

impl Settling {
    pub(crate) fn is_due(&self, now: Instant) -> bool {
        self.next_look.is_none_or(|next| now >= next)
    }

    /// The next look is put off in proportion to what this one took.
    pub(crate) fn rest(&mut self, started: Instant, now: Instant) {
        let rest = (now - started) * REST_PER_LOOK;
        // While a build is under way, a look may have read whole files.
        let longest = if self.still_since.is_some() { QUIET } else { WAIT_FOR_MISSING };
        self.next_look = Some(now + rest.clamp(SHORTEST_GAP_BETWEEN_LOOKS, longest));
    }

    /// Whether these changes are now a finished build. It says so once for each. `has_symbols` is whether the build is
    /// known to write symbols as well as the program.
    pub(crate) fn has_settled(&mut self, changes: &[Change], has_symbols: bool, now: Instant) -> bool {
        if changes != self.seen {
            let has_moved_on = |old: &Change| {
                length_of(old.now) > 0 && changes.iter().any(|new| new.path == old.path && new.now != old.now)
            };
            self.is_slow = self.still_since.is_some() && (self.is_slow || self.seen.iter().any(has_moved_on));
            self.seen = changes.to_vec();
            self.still_since = (!changes.is_empty()).then_some(now);
            return false;
        }
        let wait = self.time_to_wait(has_symbols);
        self.still_since.take_if(|since| now - *since >= wait).is_some()
    }

    fn time_to_wait(&self, has_symbols: bool) -> Duration {
        let has_changed = |role| self.seen.iter().any(|change| change.role == role);
        let has_shrunk = |change: &&Change| length_of(change.now) < length_of(change.before);
        let shrunk: Vec<&Change> = self.seen.iter().filter(has_shrunk).collect();
        let lacks_partner = has_symbols && has_changed(Role::Program) != has_changed(Role::Symbols);
        if shrunk.iter().any(|change| length_of(change.now) == 0) {
            WAIT_FOR_MISSING
        } else if self.is_slow || lacks_partner || shrunk.iter().any(|change| change.role == Role::Program) {
            PATIENCE
        } else {
            QUIET
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// When each of a build's steps leaves its files, and so at which milliseconds the machine is started again.
    /// A step gives the lengths of the program and of its listing, which were both 100.
    fn restarts(steps: &[(u64, Option<usize>, Option<usize>)]) -> Vec<u64> {
        let folder = tempfile::tempdir().unwrap();
        let file = |name: &str, role, length| {
            let path = folder.path().join(name);
            std::fs::write(&path, [0; 100]).unwrap();
            let before = Mark::of(&path);
            std::fs::write(&path, vec![0; length]).unwrap();
            Change { now: Mark::of(&path), path, role, before, differs: true }
        };
        let (start, mut settling) = (Instant::now(), Settling::default());
        let (mut program, mut listing, mut restarts) = (None, None, Vec::new());
        for time in (0..5000).step_by(10) {
            for &(_, new_program, new_listing) in steps.iter().filter(|step| step.0 == time) {
                program = new_program.map(|length| file("program", Role::Program, length)).or(program);
                listing = new_listing.map(|length| file("listing", Role::Symbols, length)).or(listing);
            }
            let changes: Vec<Change> = program.iter().chain(&listing).cloned().collect();
            if settling.has_settled(&changes, true, start + Duration::from_millis(time)) {
                restarts.push(time);
            }
        }
        restarts
    }

    #[test]
    fn a_build_is_taken_up_once_and_only_when_it_is_whole() {
        assert_eq!(restarts(&[]), [0; 0]);
        assert_eq!(restarts(&[(0, Some(104), Some(120))]), [50]);
        // A listing that comes late, one that comes first, and one that never does.
        assert_eq!(restarts(&[(0, Some(104), None), (200, None, Some(120))]), [250]);
        assert_eq!(restarts(&[(0, None, Some(120)), (200, Some(104), None)]), [250]);
        assert_eq!(restarts(&[(0, Some(104), None)]), [250]);
        // Emptied at the start of a long build.
        assert_eq!(restarts(&[(0, Some(0), None), (2000, Some(104), Some(120))]), [2050]);
        // Written a piece at a time.
        let pieces = [(0, Some(40), Some(120)), (200, Some(80), None), (400, Some(120), None), (600, Some(160), None)];
        assert_eq!(restarts(&pieces), [850]);
    }
}

//! When a directory must be read again.
//!
//! Its date of change nearly always says. But a second change within one tick of the host's clock leaves the date as it
//! was, our own changes mask others, and a file's contents are not covered at all. Reading the directory again at
//! every such doubt would make a copy take time by the square of its size, so a large one is given a share of the time.

use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

/// A directory with no more objects than this is read again at any doubt.
const SMALL_DIRECTORY: usize = 16;
/// A larger one is left for this many times as long as it took to read.
const REST: u32 = 20;
/// Dates in whole seconds are FAT's or an old file system's, good to two seconds; others follow the host's tick.
const COARSE_TICK: Duration = Duration::from_millis(2100);
const FINE_TICK: Duration = Duration::from_millis(30);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Trust {
    /// Never read, or read while another program was at work in it.
    #[default]
    None,
    /// We made the last change, and may have missed one made at about the same time.
    OwnChange,
    Settled,
}

/// How far a caller needs to be up to date.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Accuracy {
    /// Which names there are.
    Names,
    /// Lengths and dates too, though a large directory's may be a little late.
    Details,
    /// Everything, as it is now.
    Now,
}

#[derive(Default)]
pub(super) struct Freshness {
    changed_at: Option<SystemTime>,
    trust: Trust,
    rests_until: Option<Instant>,
}

/// Whether another change could yet be given this same date.
fn is_recent(changed_at: SystemTime) -> bool {
    let is_coarse = changed_at.duration_since(UNIX_EPOCH).is_ok_and(|since| since.subsec_nanos() == 0);
    let distance = changed_at.elapsed().unwrap_or_else(|ahead| ahead.duration());
    distance <= if is_coarse { COARSE_TICK } else { FINE_TICK }
}

impl Freshness {
    pub(super) fn is_stale(&self, changed_at: Option<SystemTime>, need: Accuracy) -> bool {
        let is_in_doubt = self.trust == Trust::OwnChange || need == Accuracy::Details;
        need == Accuracy::Now
            || self.trust == Trust::None
            || changed_at != self.changed_at
            || is_in_doubt && self.rests_until.is_none_or(|until| Instant::now() >= until)
    }

    /// What will be true of a reading that starts now.
    pub(super) fn at_reading(&self, changed_at: Option<SystemTime>) -> Self {
        let is_own = self.trust == Trust::OwnChange && changed_at == self.changed_at;
        let trust = match changed_at {
            Some(changed_at) if !is_recent(changed_at) => Trust::Settled,
            _ if is_own => Trust::OwnChange,
            _ => Trust::None,
        };
        Self { changed_at, trust, rests_until: None }
    }

    /// The reading took this long, and found this many objects.
    pub(super) fn rest(&mut self, took: Duration, objects: usize) {
        self.rests_until = (objects > SMALL_DIRECTORY).then(|| Instant::now() + took * REST);
    }

    /// We have changed the directory, and its index to match.
    pub(super) fn note_own_change(&mut self, changed_at: Option<SystemTime>) {
        self.changed_at = changed_at;
        self.trust = Trust::OwnChange;
    }
}

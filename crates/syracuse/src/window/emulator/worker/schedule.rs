//! When the thread next has to run the machine.
//!
//! Each waking finds the host's caches cold, and costs several times the slice's own work. So the thread oversleeps
//! whenever nobody could tell, and then runs the slices that it owes in one go. A long oversleep is a *doze*.

use std::time::{Duration, Instant};

use crate::window::emulator::pacing::{Pacer, Speedometer};
use crate::window::emulator::status::Motion;

/// A silent machine may doze for this share of the time that its picture and controls have been still, within limits.
const DOZE_PER_STILLNESS: f32 = 0.2;
const SHORTEST_DOZE: Duration = Duration::from_millis(50);
const LONGEST_DOZE: Duration = Duration::from_millis(250);
/// A machine that needs more of the host than this would be slow to catch up when a key wakes it.
const MAX_DOZING_LOAD: f32 = 0.2;
const SHORTEST_LEAD: Duration = Duration::from_millis(60);
const LONGEST_LEAD: Duration = Duration::from_millis(250);
/// The steps in which the speaker is given silence while the machine races.
const SILENCE_STEP: Duration = Duration::from_millis(5);

pub struct Schedule {
    motion: Motion,
    motion_since: Instant,
    pacer: Pacer,
    speedometer: Speedometer,
    /// How long after it is due the next slice will be run.
    pub oversleep: Duration,
    /// How long before it is due.
    lead: Duration,
    /// The longest that the machine has taken over a turn for which it had a lead.
    slowest_write: Duration,
    /// When the user last did something, or the picture changed.
    last_stir: Instant,
}

impl Schedule {
    pub fn new(now: Instant) -> Self {
        Self {
            motion: Motion::Paused,
            motion_since: now,
            pacer: Pacer::new(now),
            speedometer: Speedometer::new(now),
            oversleep: Duration::ZERO,
            lead: Duration::ZERO,
            slowest_write: Duration::ZERO,
            last_stir: now,
        }
    }

    pub fn motion(&self) -> Motion {
        self.motion
    }

    pub fn time_in_motion(&self, now: Instant) -> Duration {
        now - self.motion_since
    }

    /// Starts afresh, with nothing owed.
    pub fn change_motion(&mut self, motion: Motion, now: Instant) {
        self.motion = motion;
        self.motion_since = now;
        self.pacer = Pacer::new(now);
        self.speedometer = Speedometer::new(now);
        self.oversleep = Duration::ZERO;
    }

    /// When the next slice is due by the clock.
    pub fn due(&self) -> Instant {
        self.pacer.due()
    }

    pub fn waking_time(&self) -> Instant {
        self.pacer.due() + self.oversleep - self.lead
    }

    /// Moves the next slice on by what has been run.
    pub fn spend(&mut self, ran: Duration, now: Instant) {
        self.pacer.spend(ran, now - self.oversleep);
    }

    /// Moves the next slice past `now`, and returns by how much.
    pub fn spend_until(&mut self, now: Instant) -> Duration {
        let mut spent = Duration::ZERO;
        while now >= self.pacer.due() {
            self.pacer.spend(SILENCE_STEP, now);
            spent += SILENCE_STEP;
        }
        spent
    }

    pub fn forgive_debt(&mut self, now: Instant) {
        self.pacer = Pacer::new(now);
    }

    pub fn stir(&mut self, now: Instant) {
        self.last_stir = now;
    }

    pub fn is_dozing(&self) -> bool {
        self.oversleep >= SHORTEST_DOZE
    }

    /// How long a doze the stillness of the picture and the controls allows, if any.
    pub fn allowed_doze(&self) -> Option<Duration> {
        let doze = self.last_stir.elapsed().mul_f32(DOZE_PER_STILLNESS).min(LONGEST_DOZE);
        (doze >= SHORTEST_DOZE).then_some(doze)
    }

    /// How far to run the machine at the end of a doze. The last slice is left due, so that input can go into it at once.
    pub fn end_of_doze(frame_period: Duration) -> Instant {
        Instant::now() - frame_period.min(SHORTEST_DOZE) / 2
    }

    /// Has the machine get ahead of the clock by enough for a write to the host's disc, or not.
    pub fn want_lead(&mut self, is_wanted: bool) {
        self.lead =
            if is_wanted { (self.slowest_write * 2).clamp(SHORTEST_LEAD, LONGEST_LEAD) } else { Duration::ZERO };
    }

    /// Whether the machine is as far ahead of the clock as is wanted.
    pub fn has_lead(&self, now: Instant) -> bool {
        self.lead.is_zero() || now < self.waking_time()
    }

    /// Takes note of a turn's work. About once a second, returns emulated seconds and frames per host second.
    pub fn measure(&mut self, ran: Duration, frames: u64, started: Instant, now: Instant) -> Option<(f32, f32)> {
        let took = now - started;
        if !self.lead.is_zero() {
            self.slowest_write = self.slowest_write.max(took);
        }
        if took > ran.mul_f32(MAX_DOZING_LOAD) {
            self.stir(now);
        }
        // Taking a lead and giving it back is no change of speed.
        let reached = if self.motion == Motion::RealTime { self.pacer.due().max(now) } else { now };
        self.speedometer.add(ran, frames, reached)
    }
}

//! Keeps emulated time in step with the host's clock.

use std::time::{Duration, Instant};

use syracuse_machine::Time;

/// Time lost beyond this is given up, not made good by racing.
const MAX_DEBT: Duration = Duration::from_millis(120);
const SPEED_WINDOW: Duration = Duration::from_secs(1);
const MAX_CPU_MULTIPLE: u32 = 200;

pub fn duration(time: Time) -> Duration {
    Duration::from_secs_f64(time.as_secs_f64())
}

/// About half a frame. Every other one ends just after vertical sync, so that each frame is shown as soon as it is
/// whole, and at even intervals of the host's time.
#[derive(Debug, PartialEq)]
pub struct Stint {
    pub length: Time,
    pub ends_frame: bool,
}

impl Stint {
    /// The one that starts `since_sync` into a frame of `period`, whose lines take `line`.
    pub fn next(since_sync: Time, line: Time, period: Time) -> Self {
        let period = period.clamp(Time::from_millis(10), Time::from_millis(24)).0;
        let half = period / 2;
        let shortest = period / 8;
        // Two lines on, since interlaced frames differ by one.
        let left = period - (since_sync.0 + period - 2 * line.0 % period) % period;
        match left {
            _ if left > half + shortest => Self { length: Time(left - half), ends_frame: false },
            _ if left < shortest => Self { length: Time(left + half), ends_frame: false },
            _ => Self { length: Time(left), ends_frame: true },
        }
    }
}

/// Says when the next slice is due. Deadlines are summed, so lateness in waking never builds up.
pub struct Pacer {
    due: Instant,
}

impl Pacer {
    pub fn new(now: Instant) -> Self {
        Self { due: now }
    }

    pub fn due(&self) -> Instant {
        self.due
    }

    pub fn spend(&mut self, slice: Duration, now: Instant) {
        self.due += slice;
        if now > self.due + MAX_DEBT {
            self.due = now;
        }
    }
}

/// Measures emulated seconds and frames per host second.
pub struct Speedometer {
    since: Instant,
    emulated: Duration,
    frames: u64,
}

impl Speedometer {
    pub fn new(now: Instant) -> Self {
        Self { since: now, emulated: Duration::ZERO, frames: 0 }
    }

    /// Gives a new speed and frame rate about once a second.
    pub fn add(&mut self, emulated: Duration, frames: u64, now: Instant) -> Option<(f32, f32)> {
        self.emulated += emulated;
        self.frames += frames;
        let elapsed = now - self.since;
        if elapsed < SPEED_WINDOW {
            return None;
        }
        let Self { emulated, frames, .. } = std::mem::replace(self, Self::new(now));
        Some((emulated.div_duration_f32(elapsed), frames as f32 / elapsed.as_secs_f32()))
    }
}

/// The processor's next speed, given the share of real time that the host needed at the present one. It creeps up and
/// drops at once, because a program can go from idle to busy between two slices.
pub fn next_cpu_multiple(multiple: u32, load: f32) -> u32 {
    let next = match load {
        ..0.55 => multiple + 1 + multiple / 16,
        0.85.. => (multiple as f32 * 0.65 / load) as u32,
        _ => multiple,
    };
    next.clamp(1, MAX_CPU_MULTIPLE)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SLICE: Duration = Duration::from_millis(10);

    #[test]
    fn waking_late_does_not_slow_the_machine() {
        let start = Instant::now();
        let mut pacer = Pacer::new(start);
        for _ in 0..100 {
            pacer.spend(SLICE, pacer.due() + Duration::from_millis(3));
        }
        assert_eq!(pacer.due() - start, Duration::from_secs(1));
    }

    #[test]
    fn every_other_slice_ends_a_frame_however_far_each_overruns() {
        let line = Time::from_micros(64);
        let period = Time::from_micros(19_968);
        for start in 0..20 {
            let mut now = Time::from_millis(start);
            for number in 0..200 {
                let slice = Stint::next(Time(now.0 % period.0), line, period);
                let end = now + slice.length + Time::from_micros(number * 37 % 900);
                assert!((2..13).contains(&duration(slice.length).as_millis()), "{slice:?}");
                if number > 0 {
                    assert_eq!(slice.ends_frame, end.0 / period.0 > now.0 / period.0);
                    assert!(!slice.ends_frame || end.0 % period.0 < Time::from_micros(1100).0);
                }
                now = end;
            }
        }
    }

    #[test]
    fn a_long_stall_is_not_raced_off() {
        let start = Instant::now();
        let mut pacer = Pacer::new(start);
        pacer.spend(SLICE, start + Duration::from_secs(5));
        assert_eq!(pacer.due() - start, Duration::from_secs(5));
    }

    #[test]
    fn the_unlimited_processor_settles_within_what_the_host_can_do() {
        let mut multiple = 1;
        for host_limit in [40.0, 6.0, 90.0] {
            for _ in 0..100 {
                multiple = next_cpu_multiple(multiple, multiple as f32 / host_limit);
            }
            assert!((0.5..0.85).contains(&(multiple as f32 / host_limit)), "{multiple} of {host_limit}");
        }
        assert_eq!(next_cpu_multiple(1, 3.0), 1);
    }
}

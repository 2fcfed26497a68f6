//! Who has the memory bus. DMA and refresh always win; the processor waits.
//!
//! The requests of one raster line are known when it starts, so they are planned then and settled later.

use serde::{Deserialize, Serialize};

use crate::Time;

/// Evenly spaced requests for the bus. Spans are in ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Burst {
    pub first: Time,
    pub interval: u32,
    pub count: u16,
    /// How long each request holds the bus.
    pub length: u16,
}

impl Burst {
    /// The requests in `start..end` of an endless series that has one at `known`.
    #[inline]
    pub fn within(known: Time, interval: u32, length: u16, start: Time, end: Time) -> Self {
        let step = u64::from(interval.max(1));
        let first = known + Time((start - known).0.next_multiple_of(step));
        Self { first, interval, count: u16::MAX, length }.before(end)
    }

    /// Only the requests before `end`. A line's plan must have none that are later.
    #[inline(always)]
    pub fn before(self, end: Time) -> Self {
        Self { count: self.count_before(end), ..self }
    }

    #[inline(always)]
    fn count_before(&self, time: Time) -> u16 {
        let span = (time - self.first).0;
        if span == 0 || self.count == 0 {
            0
        } else if span > u64::from(self.interval) * u64::from(self.count.saturating_sub(1)) {
            self.count
        } else {
            span.div_ceil(self.interval.into()) as u16
        }
    }

    #[inline(always)]
    fn next(&self) -> Time {
        if self.count == 0 { Time::NEVER } else { self.first }
    }

    /// Removes the first `count` requests, and returns how long they hold the bus.
    #[inline(always)]
    fn take(&mut self, count: u16) -> u64 {
        self.first.0 = self.first.0.wrapping_add(u64::from(count) * u64::from(self.interval));
        self.count -= count;
        u64::from(count) * u64::from(self.length)
    }
}

/// A stretch of time in which one burst has the bus to itself, so that a wait for it is a matter of arithmetic.
/// It is in view only for an engine that does [`Arbiter::acquire`] in generated code.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LoneBurst {
    /// It holds for accesses wanted before this.
    pub until: Time,
    /// The tick after the first request, and how many more ticks there are in the burst's intervals.
    pub origin: u64,
    pub span: u64,
    pub interval: u64,
    /// 2^64 / `interval`, rounded up, with which a remainder takes two multiplications.
    pub reciprocal: u64,
    pub longest_wait: u64,
}

impl LoneBurst {
    /// `other` is the next request that is not the burst's.
    #[inline(always)]
    fn of(burst: Burst, other: Time) -> Self {
        let (interval, length) = (u64::from(burst.interval), u64::from(burst.length));
        let span = interval * u64::from(burst.count);
        if burst.count == 0 {
            Self { until: other, ..Self::default() }
        } else if length <= interval && (2..1 << 32).contains(&span) {
            Self {
                until: other - Time(length),
                origin: burst.first.0.wrapping_add(1),
                span: span - 1,
                interval,
                reciprocal: (u64::MAX / interval).wrapping_add(1),
                longest_wait: length.saturating_sub(1),
            }
        } else {
            Self::default()
        }
    }

    #[inline(always)]
    fn wait(&self, time: Time) -> u64 {
        // Any time outside the burst counts as the last tick of its last interval, when the bus is free.
        let elapsed = time.0.wrapping_sub(self.origin).min(self.span);
        let phase = (u128::from(self.reciprocal.wrapping_mul(elapsed)) * u128::from(self.interval)) >> 64;
        self.longest_wait.saturating_sub(phase as u64)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arbiter {
    /// Video, cursor, sound and refresh, in order of priority.
    bursts: [Burst; 4],
    next_request: Time,
    /// When the requests granted so far will have finished.
    free_at: Time,
    #[serde(skip)]
    #[doc(hidden)]
    pub lone_burst: LoneBurst,
    /// The requests before this are over, but `lone_burst` has stood in for granting them.
    #[serde(skip)]
    #[doc(hidden)]
    pub reached: Time,
}

impl Arbiter {
    /// Takes a new line's requests, granting any that are left of the last.
    #[inline]
    pub fn plan(&mut self, bursts: [Burst; 4]) {
        if self.next_request < Time::NEVER {
            self.grant_before(Time::NEVER);
        }
        self.bursts = bursts;
        self.lone_burst.until = Time::ZERO;
        self.reached = Time::ZERO;
        self.find_next_request();
    }

    #[inline(always)]
    fn find_next_request(&mut self) {
        self.next_request = self.bursts[0].next().min(self.next_besides_video());
    }

    #[inline(always)]
    fn next_besides_video(&self) -> Time {
        self.bursts[1].next().min(self.bursts[2].next()).min(self.bursts[3].next())
    }

    /// Whether a restored arbiter will have freed the bus by `time`.
    pub fn is_done_by(&self, time: Time) -> bool {
        let short = |burst: &Burst| u32::from(burst.count) * u32::from(burst.length) < 1 << 28;
        self.free_at <= time && self.bursts.iter().all(|burst| burst.count == 0 || burst.first <= time && short(burst))
    }

    /// How long the requests before `time` will hold the bus.
    #[inline(always)]
    pub fn demand_before(&self, time: Time) -> Time {
        let mut demand = 0;
        for burst in &self.bursts {
            demand += u64::from(burst.count_before(time)) * u64::from(burst.length);
        }
        Time(demand)
    }

    /// For a processor that uses the bus all the time: when work that would have ended at `end` really does.
    #[inline(always)]
    pub fn stall(&mut self, mut end: Time) -> Time {
        while self.next_request < end {
            let [video, at_sync, sound, refresh] = &mut self.bursts;
            let burst = match self.next_request {
                next if next == video.next() => video,
                next if next == refresh.next() => refresh,
                next if next == sound.next() => sound,
                _ => at_sync,
            };
            let is_alone = burst.first < end && end.0 - burst.first.0 <= burst.interval.into();
            let count = if is_alone { burst.count.min(1) } else { burst.count_before(end) };
            end.0 = end.0.wrapping_add(burst.take(count));
            self.find_next_request();
        }
        end
    }

    /// Whether [`Self::stall`] has anything to add to `end`.
    #[inline(always)]
    pub fn has_request_before(&self, end: Time) -> bool {
        self.next_request < end
    }

    /// For a processor with a cache: when an access wanted at `time` can start. Times may not go backwards, and
    /// [`Self::catch_up`] must come before anything but [`Self::plan`] or another access.
    #[inline(always)]
    pub fn acquire(&mut self, time: Time) -> Time {
        if time < self.lone_burst.until {
            self.reached = Time(time.0.wrapping_add(self.lone_burst.wait(time)));
            self.reached
        } else {
            self.acquire_slowly(time)
        }
    }

    #[cold]
    #[inline(never)]
    fn acquire_slowly(&mut self, mut time: Time) -> Time {
        loop {
            time = time.max(self.free_at);
            if self.next_request >= time {
                self.foresee(time);
                return time;
            }
            self.grant_before(time);
        }
    }

    /// Speeds up the accesses from `now` on.
    #[inline]
    pub fn foresee(&mut self, now: Time) {
        let [video, at_sync, sound, refresh] = &self.bursts;
        let (regular, other) = if video.count > 0 { (video, refresh) } else { (refresh, video) };
        if self.free_at <= now.min(regular.next()) {
            self.lone_burst = LoneBurst::of(*regular, other.next().min(at_sync.next()).min(sound.next()));
        }
    }

    /// Grants what [`Self::acquire`] has passed over, so that equal runs have equal arbiters.
    #[inline]
    pub fn catch_up(&mut self) {
        if self.next_request < self.reached {
            self.grant_before(self.reached);
        }
        self.lone_burst = LoneBurst::default();
        self.reached = Time::ZERO;
    }

    /// Grants requests in the order of their times.
    #[inline(never)]
    fn grant_before(&mut self, time: Time) {
        loop {
            let [video, at_sync, sound, refresh] = self.bursts.each_ref().map(Burst::next);
            let (index, rival) = match video.min(at_sync).min(sound).min(refresh) {
                first if first >= time => return self.next_request = first,
                first if first == video => (0, at_sync.min(sound).min(refresh)),
                first if first == refresh => (3, video.min(at_sync).min(sound)),
                first => (if first == at_sync { 1 } else { 2 }, first),
            };
            let burst = &mut self.bursts[index];
            // Requests that each find the bus free are granted together.
            if self.free_at <= burst.first && u32::from(burst.length) <= burst.interval {
                burst.take(burst.count_before(time.min(rival)).saturating_sub(1));
            }
            self.free_at = self.free_at.max(burst.first) + Time(burst.take(1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arbiter() -> Arbiter {
        let mut arbiter = Arbiter::default();
        let video = Burst { first: Time(100), interval: 100, count: 5, length: 30 };
        let sound = Burst { first: Time(210), interval: 0, count: 1, length: 30 };
        arbiter.plan([video, Burst::default(), sound, Burst::default()]);
        arbiter
    }

    #[test]
    fn a_stall_can_run_into_the_next_request() {
        assert_eq!(arbiter().stall(Time(100)), Time(100));
        assert_eq!(arbiter().stall(Time(180)), Time(270));
        assert_eq!(arbiter().demand_before(Time(301)), Time(120));
    }

    #[test]
    fn settling_in_pieces_gives_the_same_time() {
        let mut pieces = arbiter();
        let end = (0..50).fold(Time::ZERO, |now, _| pieces.stall(now + Time(7)));
        assert_eq!(end, arbiter().stall(Time(350)));
    }

    #[test]
    fn a_cached_processor_waits_only_for_transfers_under_way() {
        assert_eq!(arbiter().acquire(Time(150)), Time(150));
        assert_eq!(arbiter().acquire(Time(205)), Time(260));
    }

    #[test]
    fn waits_are_those_of_granting_every_request_in_turn() {
        let bursts = [(100, 97, 9, 30), (0, 30, 2, 30), (410, 333, 2, 30), (700, 64, 6, 12)]
            .map(|(first, interval, count, length)| Burst { first: Time(first), interval, count, length });
        let mut requests: Vec<(u64, u64)> = Vec::new();
        for Burst { first, interval, count, length } in bursts {
            requests.extend((0..u64::from(count)).map(|n| (first.0 + n * u64::from(interval), u64::from(length))));
        }
        requests.sort_unstable();
        for stride in 1..200 {
            let mut arbiter = Arbiter::default();
            arbiter.plan(bursts);
            arbiter.foresee(Time::ZERO);
            let (mut time, mut free_at, mut waiting) = (0, 0, requests.iter().peekable());
            while time < 1200 {
                let granted = arbiter.acquire(Time(time + stride));
                time += stride;
                while let Some((first, length)) = waiting.next_if(|(first, _)| *first < time.max(free_at)) {
                    free_at = free_at.max(*first) + length;
                }
                time = time.max(free_at);
                assert_eq!(granted, Time(time), "stride {stride}");
            }
            arbiter.catch_up();
            assert_eq!((arbiter.free_at, arbiter.next_request), (Time(free_at), Time::NEVER), "stride {stride}");
        }
    }

    #[test]
    fn a_series_is_cut_to_a_line() {
        let burst = Burst::within(Time(5), 10, 1, Time(100), Time(125));
        assert_eq!((burst.first, burst.count), (Time(105), 2));
    }
}

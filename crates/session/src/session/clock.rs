//! Keeping the guest's time of day with the host's, however fast or slowly the machine runs.
//!
//! Each correction is an input like any other, so rewinds and recordings have it too.

use std::time::{SystemTime, UNIX_EPOCH};

use syracuse_machine::{Input, Machine, Time, psr};
use syracuse_timeline::Timeline;

use super::Session;

// Times of day are in centiseconds since 1970.
const CENTISECOND: Time = Time::from_millis(10);
/// More than the window ever lets a machine get ahead or behind at real speed.
const TOLERANCE: i64 = 100;
const YEAR: i64 = 365 * 8_640_000;
/// RISC OS counts from 1900.
const RISC_OS_EPOCH: i64 = -25_567 * 8_640_000;

/// Acorn's systems read the clock chip once, and then count in five bytes somewhere among the kernel's variables.
const KERNEL_VARIABLES: usize = 0x4000;
const COUNTER_BYTES: usize = 5;
/// The guest's counter is poked only after it has been seen to keep time for this long.
const WATCHED_FOR: Time = Time::from_millis(40);
/// A machine that had no such counter is searched again after this.
const SEARCH_AGAIN_AFTER: Time = Time::from_millis(400);
/// OS_ReadMonotonicTime's word, which counts at the same rate.
const MONOTONIC_TIME: u32 = 0x10C;

#[derive(Default)]
pub(super) struct Clock {
    /// The timeline's count of jumps, and what the chip made of power-on, at the last look.
    seen: Option<(u64, i64)>,
    /// How far the guest has put its own clock forward.
    guests_offset: i64,
    /// How far we have moved the chip since the system's counter was last seen to.
    owed_to_counter: i64,
    /// Each place that may be the system's counter, with the date that it held when we last looked.
    candidates: Vec<(u32, i64)>,
    last_look: Time,
    next_search: Time,
}

fn centiseconds(span: Time) -> i64 {
    (span.0 / CENTISECOND.0) as i64
}

fn power_on_time(machine: &Machine) -> i64 {
    machine.clock().saturating_sub(centiseconds(machine.now()))
}

fn date_in(bytes: &[u8]) -> i64 {
    bytes.iter().rev().fold(0, |date, &byte| date << 8 | i64::from(byte)) + RISC_OS_EPOCH
}

fn date_at(machine: &Machine, address: u32) -> Option<i64> {
    let mut bytes = [0; COUNTER_BYTES];
    let date = machine.peek_bytes(address, &mut bytes).then(|| date_in(&bytes));
    date.filter(|&date| is_likely(date))
}

fn is_likely(date: i64) -> bool {
    (0..130 * YEAR).contains(&date)
}

impl Clock {
    /// Finds the system's counter by watching, since each ROM has its own place: it is the date that keeps time.
    /// A program that takes over the machine may put anything there, so it has to prove itself again at every look.
    fn find_counter(&mut self, machine: &Machine) -> Option<(u32, i64)> {
        let now = machine.now();
        if self.candidates.is_empty() {
            self.search(machine);
            return None;
        }
        // The system changes its counter with interrupts off.
        if now < self.last_look + WATCHED_FOR || machine.cpu().psr() & psr::I != 0 {
            return None;
        }
        let passed = centiseconds(now - std::mem::replace(&mut self.last_look, now));
        let if_it_keeps_time = |&(address, date): &(u32, i64)| {
            date_at(machine, address).filter(|later| (later - date - passed).abs() <= 1).map(|later| (address, later))
        };
        let counter = self.candidates.iter().find_map(if_it_keeps_time);
        self.candidates = Vec::from_iter(counter);
        counter
    }

    fn search(&mut self, machine: &Machine) {
        let now = machine.now();
        if now < self.next_search {
            return;
        }
        self.last_look = now;
        self.next_search = now + SEARCH_AGAIN_AFTER;
        let mut variables = [0; KERNEL_VARIABLES];
        if machine.peek_bytes(0, &mut variables) {
            let dates = (0..).zip(variables.windows(COUNTER_BYTES).map(date_in));
            self.candidates = dates.filter(|&(address, date)| is_likely(date) && address != MONOTONIC_TIME).collect();
        }
    }

    fn notice_changes(&mut self, timeline: &Timeline) {
        match self.seen {
            Some((jumps, before)) if jumps == timeline.jumps() => {
                self.guests_offset += power_on_time(timeline.machine()) - before;
            }
            _ => *self = Self::default(),
        }
    }

    fn follow(&mut self, timeline: &mut Timeline, host_time: i64, has_counter: bool) {
        self.notice_changes(timeline);
        let wanted = host_time + self.guests_offset;
        let chip_error = wanted.saturating_sub(timeline.machine().clock());
        if chip_error.abs() > TOLERANCE {
            timeline.input(Input::Clock(wanted));
            self.owed_to_counter = self.owed_to_counter.saturating_add(chip_error);
        }
        self.seen = Some((timeline.jumps(), power_on_time(timeline.machine())));
        if has_counter && let Some((address, date)) = self.find_counter(timeline.machine()) {
            // The chip cannot hold the year of a date that the guest has set, so its counter moves only as the chip does.
            let owed = std::mem::take(&mut self.owed_to_counter);
            let error = if self.guests_offset.abs() > TOLERANCE { owed } else { host_time - date };
            if error.abs() > TOLERANCE {
                self.set_counter(timeline, address, date.saturating_add(error));
            }
        }
    }

    fn set_counter(&mut self, timeline: &mut Timeline, address: u32, date: i64) {
        let bytes = date.saturating_sub(RISC_OS_EPOCH).to_le_bytes();
        timeline.poke(address, bytes[..COUNTER_BYTES].to_vec());
        self.candidates = vec![(address, date)];
    }
}

impl Session {
    /// Sets the guest's clock if it has strayed from `now`. Call it before each [`run`](Self::run).
    ///
    /// It does nothing while the machine goes over its past, plays a recording or carries out a command: an input there
    /// would make another run of it.
    pub fn follow_host_clock(&mut self, now: SystemTime) {
        let timeline = &mut self.timeline;
        if timeline.is_repeating() || self.debugger.is_busy() || self.options.time_of_day.is_some() {
            return;
        }
        let since_1970 = now.duration_since(UNIX_EPOCH).unwrap_or_default();
        let local_time = (since_1970.as_millis() / 10) as i64 + self.discs.utc_offset * 100;
        self.clock.follow(timeline, local_time, self.rom.is_some());
    }
}

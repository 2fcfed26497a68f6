//! The system clock, the interval timer and the time of day.

use serde::{Deserialize, Serialize};
use syracuse_riscos::{date, event, os_word};

use super::vectors::event;
use crate::{Calls, Module, Os};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Clocks {
    /// BASIC's TIME.
    system: u64,
    interval: u64,
    /// What a program has put the time of day forward by.
    adjustment: u64,
}

impl Module for Clocks {
    const TITLE: &str = "clocks";

    fn register(calls: &mut Calls) {
        calls.os_word(os_word::READ_SYSTEM_CLOCK, |os| os.write_time(os.reg(1), Self::of(os).system));
        calls.os_word(os_word::WRITE_SYSTEM_CLOCK, |os| {
            os.read_time(os.reg(1)).map(|time| Self::of_mut(os).system = time)
        });
        calls.os_word(os_word::READ_INTERVAL_TIMER, |os| os.write_time(os.reg(1), Self::of(os).interval));
        calls.os_word(os_word::WRITE_INTERVAL_TIMER, |os| {
            os.read_time(os.reg(1)).map(|time| Self::of_mut(os).interval = time)
        });
    }
}

/// Centiseconds since 1900, for date stamps.
pub fn time_of_day(os: &Os) -> u64 {
    let by_the_chip = (os.machine.clock() as u64).wrapping_add(date::UNIX_EPOCH);
    by_the_chip.wrapping_add(Clocks::of(os).adjustment) & date::LAST
}

/// Leaves the clock chip as it is, so a reset undoes this.
pub fn set_time_of_day(os: &mut Os, time: u64) {
    let change = time.wrapping_sub(time_of_day(os));
    let clocks = Clocks::of_mut(os);
    clocks.adjustment = clocks.adjustment.wrapping_add(change);
}

pub fn tick(os: &mut Os) {
    let clocks = Clocks::of_mut(os);
    clocks.system = clocks.system.wrapping_add(1) & date::LAST;
    clocks.interval = clocks.interval.wrapping_add(1) & date::LAST;
    if clocks.interval == 0 {
        event(os, &[event::INTERVAL_TIMER]);
    }
}

//! The PCF8583: a clock and 240 bytes of battery-backed memory on the I²C bus.
//!
//! Not modelled: the alarm, the event counter, the 12-hour format and stopping the count.

use serde::{Deserialize, Serialize};
use time::{Date, Month, UtcDateTime};

use crate::Time;
use crate::i2c::{Event, Slave};

const DEVICE_ADDRESS: u8 = 0xA0;
/// Hundredths, seconds, minutes, hours, year and date, weekday and month.
const CLOCK_REGISTERS: std::ops::Range<usize> = 1..7;
const CENTISECOND: u64 = Time::from_millis(10).0;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pcf8583 {
    #[serde(with = "serde_bytes")]
    memory: [u8; 256],
    /// The time of day at power-on, in centiseconds since 1970.
    epoch: i64,
    clock_written: bool,
    bus: Slave,
}

fn to_bcd(value: u8) -> u8 {
    ((value / 10) << 4) | (value % 10)
}

fn from_bcd(bcd: u8) -> u8 {
    (bcd >> 4) * 10 + (bcd & 15)
}

impl Pcf8583 {
    pub fn new(unix_time: i64) -> Self {
        Self { memory: [0; 256], epoch: unix_time.saturating_mul(100), clock_written: false, bus: Slave::default() }
    }

    /// By the chip's own addresses; the first sixteen bytes are the clock's.
    pub fn memory(&self) -> &[u8; 256] {
        &self.memory
    }

    pub fn memory_mut(&mut self) -> &mut [u8; 256] {
        &mut self.memory
    }

    /// The time of day, in centiseconds since 1970.
    pub fn centiseconds(&self, now: Time) -> i64 {
        self.epoch.saturating_add((now.0 / CENTISECOND) as i64)
    }

    pub fn set_centiseconds(&mut self, centiseconds: i64, now: Time) {
        self.epoch = centiseconds.saturating_sub((now.0 / CENTISECOND) as i64);
    }

    /// The chip counts only four years; this is the whole of it.
    pub fn year(&self, now: Time) -> i32 {
        self.date_and_time(now).year()
    }

    fn date_and_time(&self, now: Time) -> UtcDateTime {
        UtcDateTime::from_unix_timestamp(self.centiseconds(now).div_euclid(100)).unwrap_or(UtcDateTime::UNIX_EPOCH)
    }

    /// False while the chip holds the data line low.
    pub fn sda(&self) -> bool {
        self.bus.sda()
    }

    /// The lines as the master drives them.
    pub fn drive(&mut self, scl: bool, sda: bool, now: Time) {
        match self.bus.drive(DEVICE_ADDRESS, scl, sda, |register| self.memory[usize::from(register)]) {
            Some(Event::StartOrStop) => self.start_or_stop(now),
            Some(Event::Write { register, value }) => {
                self.memory[usize::from(register)] = value;
                self.clock_written |= CLOCK_REGISTERS.contains(&register.into());
            }
            None => {}
        }
    }

    /// The counters are captured at a start, so that a carry cannot fall between two reads.
    fn start_or_stop(&mut self, now: Time) {
        if std::mem::take(&mut self.clock_written) {
            self.set_clock(now);
        }
        let (time, hundredths) = (self.date_and_time(now), self.centiseconds(now).rem_euclid(100));
        self.memory[CLOCK_REGISTERS].copy_from_slice(&[
            to_bcd(hundredths as u8),
            to_bcd(time.second()),
            to_bcd(time.minute()),
            to_bcd(time.hour()),
            (time.year().rem_euclid(4) as u8) << 6 | to_bcd(time.day()),
            time.weekday().number_days_from_sunday() << 5 | to_bcd(time.month().into()),
        ]);
    }

    /// An impossible date or time leaves the clock as it was.
    fn set_clock(&mut self, now: Time) -> Option<()> {
        let [_, hundredths, second, minute, hour, year_date, weekday_month, ..] = self.memory;
        let year = self.year(now) & !3 | i32::from(year_date >> 6);
        let month = Month::try_from(from_bcd(weekday_month & 0x1F)).ok()?;
        let date = Date::from_calendar_date(year, month, from_bcd(year_date & 0x3F)).ok()?;
        let time = date.with_hms(from_bcd(hour & 0x3F), from_bcd(minute), from_bcd(second)).ok()?.as_utc();
        self.set_centiseconds(time.unix_timestamp() * 100 + i64::from(from_bcd(hundredths)), now);
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Master(Pcf8583, Time);

    impl Master {
        fn lines(&mut self, steps: &[(bool, bool)]) {
            steps.iter().for_each(|&(scl, sda)| self.0.drive(scl, sda, self.1));
        }

        fn bit(&mut self, sda: bool) -> bool {
            self.lines(&[(false, sda), (true, sda)]);
            let seen = sda && self.0.sda();
            self.lines(&[(false, sda)]);
            seen
        }

        /// Whether every byte was acknowledged.
        fn send(&mut self, bytes: &[u8]) -> bool {
            self.lines(&[(false, true), (true, true), (true, false), (false, false)]);
            bytes.iter().all(|byte| {
                (0..8).rev().for_each(|n| _ = self.bit(byte >> n & 1 != 0));
                !self.bit(true)
            })
        }

        fn read(&mut self, address: u8, count: usize) -> Vec<u8> {
            assert!(self.send(&[0xA0, address]) && self.send(&[0xA1]));
            let byte = |n| {
                let byte = (0..8).fold(0, |byte, _| byte << 1 | u8::from(self.bit(true)));
                self.bit(n == count);
                byte
            };
            (1..=count).map(byte).collect()
        }
    }

    #[test]
    fn memory_reads_back_and_other_addresses_are_ignored() {
        let mut bus = Master(Pcf8583::new(0), Time::ZERO);
        assert!(bus.send(&[0xA0, 0x40, 0x12, 0x80, 0xFF]));
        assert!(!bus.send(&[0xA2, 0x40, 0x99]));
        assert_eq!(bus.read(0x40, 3), [0x12, 0x80, 0xFF]);
    }

    #[test]
    fn the_clock_counts_in_bcd_into_a_leap_day() {
        // Friday 28 February 1992, 23:59:59.
        let mut bus = Master(Pcf8583::new(699_321_599), Time::from_millis(1250));
        assert_eq!(bus.read(1, 6), [0x25, 0, 0, 0, 0x29, 6 << 5 | 0x02]);
    }

    #[test]
    fn a_set_clock_runs_on() {
        let mut bus = Master(Pcf8583::new(699_321_599), Time::from_secs(5));
        assert!(bus.send(&[0xA0, 1, 0, 0x30, 0x59, 0x10]));
        bus.lines(&[(false, false), (true, false), (true, true)]);
        bus.1 = Time::from_secs(36);
        assert_eq!(bus.read(2, 3), [0x01, 0x00, 0x11]);
    }
}

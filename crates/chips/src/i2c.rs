//! The slave's end of the I²C bus, for a device that is a run of registers behind an auto-incrementing pointer.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Phase {
    #[default]
    Idle,
    DeviceAddress,
    WordAddress,
    Writing,
    Reading,
}

pub(crate) enum Event {
    StartOrStop,
    Write { register: u8, value: u8 },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Slave {
    phase: Phase,
    pointer: u8,
    shift: u8,
    /// Clock pulses so far in this byte; the ninth is the acknowledgement.
    pulses: u8,
    scl_is_low: bool,
    sda_is_low: bool,
    pulling_sda: bool,
}

impl Slave {
    /// False while the device holds the data line low.
    pub fn sda(&self) -> bool {
        !self.pulling_sda
    }

    /// Takes the lines as the master drives them.
    pub fn drive(&mut self, address: u8, scl: bool, sda: bool, read: impl Fn(u8) -> u8) -> Option<Event> {
        let old_scl = !std::mem::replace(&mut self.scl_is_low, !scl);
        let old_sda = !std::mem::replace(&mut self.sda_is_low, !sda);
        match (old_scl, scl) {
            (true, true) if sda != old_sda => {
                self.phase = if sda { Phase::Idle } else { Phase::DeviceAddress };
                self.pulses = 0;
                self.pulling_sda = false;
                return Some(Event::StartOrStop);
            }
            _ if self.phase == Phase::Idle => {}
            (false, true) => self.clock_rises(sda),
            (true, false) => return self.clock_falls(address, read),
            _ => {}
        }
        None
    }

    fn clock_rises(&mut self, sda: bool) {
        match (self.phase, self.pulses) {
            (Phase::Reading, 8) if sda && !self.pulling_sda => self.phase = Phase::Idle,
            (Phase::Reading, _) | (_, 8..) => {}
            _ => self.shift = self.shift << 1 | u8::from(sda),
        }
        self.pulses = self.pulses.saturating_add(1);
    }

    fn clock_falls(&mut self, address: u8, read: impl Fn(u8) -> u8) -> Option<Event> {
        self.pulling_sda = false;
        if self.pulses > 8 {
            self.pulses = 0;
            if self.phase == Phase::Reading {
                self.shift = read(self.next_register());
            }
        }
        match (self.phase, self.pulses) {
            (Phase::Reading, 0..8) => self.pulling_sda = self.shift << self.pulses & 0x80 == 0,
            (Phase::Reading, _) | (_, 0..8) => {}
            _ => return self.take_byte(address),
        }
        None
    }

    fn next_register(&mut self) -> u8 {
        let register = self.pointer;
        self.pointer = register.wrapping_add(1);
        register
    }

    fn take_byte(&mut self, address: u8) -> Option<Event> {
        let mut event = None;
        match self.phase {
            Phase::DeviceAddress if self.shift == address => self.phase = Phase::WordAddress,
            Phase::DeviceAddress if self.shift == address | 1 => self.phase = Phase::Reading,
            Phase::WordAddress => {
                self.pointer = self.shift;
                self.phase = Phase::Writing;
            }
            Phase::Writing => event = Some(Event::Write { register: self.next_register(), value: self.shift }),
            _ => self.phase = Phase::Idle,
        }
        self.pulling_sda = self.phase != Phase::Idle;
        event
    }
}

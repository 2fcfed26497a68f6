//! Dallas's DS2401 silicon serial number, which gives a later machine its unique ID over one wire.
//!
//! A long low pulse resets it; it answers with a presence pulse, takes a command, and sends 64 bits. Not modelled: the
//! commands that pick one device out of several.

use serde::{Deserialize, Serialize};

use crate::Time;

const FAMILY: u8 = 0x01;
/// &0F is the older DS2400's code for the same thing.
const READ_ROM: [u8; 2] = [0x33, 0x0F];
const RESET_PULSE: Time = Time::from_micros(480);
/// Typical figures for the 1-Wire bus, not measured ones.
const PRESENCE_DELAY: Time = Time::from_micros(30);
const PRESENCE_PULSE: Time = Time::from_micros(120);
const SAMPLE_DELAY: Time = Time::from_micros(30);
const ZERO_PULSE: Time = Time::from_micros(45);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum State {
    Idle,
    Command { value: u8, bits: u8 },
    Sending { bits: u8 },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ds2401 {
    rom: u64,
    state: State,
    /// When the master last pulled the wire low, if it still does.
    low_since: Option<Time>,
    is_pulling: bool,
    presence_at: Time,
    release_at: Time,
}

impl Ds2401 {
    pub fn new(serial_number: [u8; 6]) -> Self {
        let mut rom = [FAMILY; 8];
        rom[1..7].copy_from_slice(&serial_number);
        // x^8 + x^5 + x^4 + 1, least significant bit first.
        let shift = |crc: u8, _| crc >> 1 ^ if crc & 1 != 0 { 0x8C } else { 0 };
        rom[7] = rom[..7].iter().fold(0, |crc, byte| (0..8).fold(crc ^ byte, shift));
        let (rom, never) = (u64::from_le_bytes(rom), Time::NEVER);
        Self { rom, state: State::Idle, low_since: None, is_pulling: false, presence_at: never, release_at: never }
    }

    /// Whether the chip leaves the wire high.
    pub fn output(&self) -> bool {
        !self.is_pulling
    }

    pub fn next_event(&self) -> Time {
        self.presence_at.min(self.release_at)
    }

    pub fn advance(&mut self, now: Time) {
        if self.presence_at <= now {
            self.is_pulling = true;
            self.presence_at = Time::NEVER;
            self.release_at = now + PRESENCE_PULSE;
        } else if self.release_at <= now {
            self.is_pulling = false;
            self.release_at = Time::NEVER;
        }
    }

    /// What the master does to the wire.
    pub fn set_input(&mut self, high: bool, now: Time) {
        match (self.low_since, high) {
            (None, false) => {
                self.low_since = Some(now);
                if let State::Sending { bits: bits @ 0..64 } = self.state {
                    self.is_pulling = self.rom >> bits & 1 == 0;
                    self.release_at = now + ZERO_PULSE;
                    self.state = State::Sending { bits: bits + 1 };
                }
            }
            (Some(since), true) => {
                self.low_since = None;
                self.end_of_pulse(now - since, now);
            }
            _ => {}
        }
    }

    fn end_of_pulse(&mut self, length: Time, now: Time) {
        if length >= RESET_PULSE {
            self.state = State::Command { value: 0, bits: 0 };
            self.presence_at = now + PRESENCE_DELAY;
        } else if let State::Command { value, bits } = self.state {
            let value = value >> 1 | u8::from(length < SAMPLE_DELAY) << 7;
            self.state = match bits {
                0..7 => State::Command { value, bits: bits + 1 },
                _ if READ_ROM.contains(&value) => State::Sending { bits: 0 },
                _ => State::Idle,
            };
        }
    }
}

//! The 6551 serial controller of the earlier boards: data, status, command and control registers.
//!
//! The cable has DSR, DCD and CTS on. Not modelled: parity and framing errors, break, echo mode, and the receiver's
//! external clock, which is taken to match the transmitter's.

use serde::{Deserialize, Serialize};

use crate::Time;
use crate::serial_line::{Framing, SerialLine, character_time};

const RECEIVE_FULL: u8 = 1 << 3;
const TRANSMIT_EMPTY: u8 = 1 << 4;
const INTERRUPT: u8 = 1 << 7;

const DTR: u8 = 1 << 0;
const NO_RECEIVE_INTERRUPT: u8 = 1 << 1;
const TRANSMIT_CONTROL: u8 = 3 << 2;
const TRANSMIT_INTERRUPT: u8 = 1 << 2;
const PARITY: u8 = 1 << 5;

/// Of 115,200 baud, by the control register's low bits. The first is sixteen times the crystal's period.
const DIVISORS: [u32; 16] = [1, 2304, 1536, 1048, 856, 768, 384, 192, 96, 64, 48, 32, 24, 16, 12, 6];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Acia6551 {
    pub line: SerialLine,
    command: u8,
    control: u8,
    interrupt: bool,
}

impl Acia6551 {
    pub fn reset(&mut self) {
        self.line.reset();
        self.command = 0;
        self.control = 0;
        self.interrupt = false;
    }

    pub fn interrupt(&self) -> bool {
        self.interrupt
    }

    pub fn receive(&mut self, byte: u8, now: Time) {
        self.line.offer(byte);
        self.advance(now);
    }

    pub fn peek(&self, register: u8) -> u8 {
        let flag = |set: bool, bit: u8| if set { bit } else { 0 };
        match register & 3 {
            0 => self.line.received,
            1 => {
                flag(self.line.has_received, RECEIVE_FULL)
                    | flag(self.line.to_send.is_none(), TRANSMIT_EMPTY)
                    | flag(self.interrupt, INTERRUPT)
            }
            2 => self.command,
            _ => self.control,
        }
    }

    pub fn read(&mut self, register: u8, now: Time) -> u8 {
        let value = self.peek(register);
        match register & 3 {
            0 => self.line.has_received = false,
            1 => self.interrupt = false,
            _ => {}
        }
        self.advance(now);
        value
    }

    pub fn write(&mut self, register: u8, value: u8, now: Time) {
        match register & 3 {
            0 => self.line.to_send = Some(value),
            // The programmed reset keeps the parity setting.
            1 => self.command &= 0xE0,
            2 => {
                self.command = value;
                self.interrupt |= self.wants_transmit_interrupt() && self.line.to_send.is_none();
            }
            _ => self.control = value,
        }
        self.advance(now);
    }

    fn wants_transmit_interrupt(&self) -> bool {
        self.command & (DTR | TRANSMIT_CONTROL) == DTR | TRANSMIT_INTERRUPT
    }

    pub fn advance(&mut self, now: Time) {
        let data_bits = 8 - (self.control >> 5 & 3);
        let bits = 2 + data_bits + u8::from(self.command & PARITY != 0) + (self.control >> 7);
        let time = character_time(DIVISORS[usize::from(self.control & 15)], bits);
        // RTS is on in every transmitter setting but the first, and the far end heeds it.
        let is_on = self.command & TRANSMIT_CONTROL != 0;
        let framing = Framing {
            send_time: is_on.then_some(time),
            receive_time: (is_on && self.command & DTR != 0).then_some(time),
            data_bits,
            loopback: false,
        };
        let (was_holding, had_received) = (self.line.to_send.is_some(), self.line.has_received);
        self.line.update(framing, now);
        self.interrupt |= was_holding && self.line.to_send.is_none() && self.wants_transmit_interrupt();
        self.interrupt |= !had_received && self.line.has_received && self.command & NO_RECEIVE_INTERRUPT == 0;
    }
}

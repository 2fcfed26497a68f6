//! The 82C711's serial port, a 16450. The cable has CTS, DSR and DCD on.
//!
//! Not modelled: parity, framing and overrun errors, and break.

use serde::{Deserialize, Serialize};

use crate::Time;
use crate::serial_line::{Framing, SerialLine, character_time};

// Interrupt enable.
const ON_RECEIVE: u8 = 1 << 0;
const ON_TRANSMIT: u8 = 1 << 1;
const ON_MODEM: u8 = 1 << 3;
// Interrupt identification.
const NO_INTERRUPT: u8 = 1;
const TRANSMIT_INTERRUPT: u8 = 2;
const RECEIVE_INTERRUPT: u8 = 4;
const MODEM_INTERRUPT: u8 = 0;
// Line control.
const DLAB: u8 = 1 << 7;
// Modem control.
const RTS: u8 = 1 << 1;
const OUT2: u8 = 1 << 3;
const LOOP: u8 = 1 << 4;
// Line status.
const DATA_READY: u8 = 1 << 0;
const HOLDING_EMPTY: u8 = 1 << 5;
const ALL_EMPTY: u8 = 1 << 6;
// Modem status.
const CTS: u8 = 1 << 4;
const DSR: u8 = 1 << 5;
const RI: u8 = 1 << 6;
const DCD: u8 = 1 << 7;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Uart {
    pub line: SerialLine,
    divisor: [u8; 2],
    enabled: u8,
    line_control: u8,
    modem_control: u8,
    modem_changes: u8,
    scratch: u8,
    has_emptied: bool,
}

fn flag(set: bool, bit: u8) -> u8 {
    if set { bit } else { 0 }
}

impl Uart {
    pub fn reset(&mut self) {
        self.line.reset();
        *self = Self { line: std::mem::take(&mut self.line), divisor: self.divisor, ..Self::default() };
    }

    /// As in a PC, OUT2 gates the output.
    pub fn interrupt(&self) -> bool {
        self.identification() != NO_INTERRUPT && self.modem_control & OUT2 != 0
    }

    pub fn receive(&mut self, byte: u8, now: Time) {
        self.line.offer(byte);
        self.advance(now);
    }

    fn identification(&self) -> u8 {
        let causes = [
            (ON_RECEIVE, self.line.has_received, RECEIVE_INTERRUPT),
            (ON_TRANSMIT, self.has_emptied, TRANSMIT_INTERRUPT),
            (ON_MODEM, self.modem_changes != 0, MODEM_INTERRUPT),
        ];
        causes
            .iter()
            .find(|(enable, is_due, _)| *is_due && self.enabled & enable != 0)
            .map_or(NO_INTERRUPT, |cause| cause.2)
    }

    fn modem_inputs(&self) -> u8 {
        if self.modem_control & LOOP == 0 {
            return CTS | DSR | DCD;
        }
        // DTR, RTS, OUT1 and OUT2 come back.
        [DSR, CTS, RI, DCD]
            .iter()
            .enumerate()
            .map(|(bit, input)| flag(self.modem_control & 1 << bit != 0, *input))
            .sum()
    }

    pub fn peek(&self, register: u8) -> u8 {
        match register & 7 {
            index @ (0 | 1) if self.line_control & DLAB != 0 => self.divisor[usize::from(index)],
            0 => self.line.received,
            1 => self.enabled,
            2 => self.identification(),
            3 => self.line_control,
            4 => self.modem_control,
            5 => {
                let is_empty = self.line.to_send.is_none();
                flag(self.line.has_received, DATA_READY)
                    | flag(is_empty, HOLDING_EMPTY)
                    | flag(is_empty && !self.line.is_sending(), ALL_EMPTY)
            }
            6 => self.modem_inputs() | self.modem_changes,
            _ => self.scratch,
        }
    }

    pub fn read(&mut self, register: u8, now: Time) -> u8 {
        let value = self.peek(register);
        match register & 7 {
            0 if self.line_control & DLAB == 0 => self.line.has_received = false,
            2 if value == TRANSMIT_INTERRUPT => self.has_emptied = false,
            6 => self.modem_changes = 0,
            _ => {}
        }
        self.advance(now);
        value
    }

    pub fn write(&mut self, register: u8, value: u8, now: Time) {
        match register & 7 {
            index @ (0 | 1) if self.line_control & DLAB != 0 => self.divisor[usize::from(index)] = value,
            0 => {
                self.line.to_send = Some(value);
                self.has_emptied = false;
            }
            1 => {
                self.has_emptied |= value & !self.enabled & ON_TRANSMIT != 0 && self.line.to_send.is_none();
                self.enabled = value & 15;
            }
            3 => self.line_control = value,
            4 => {
                let before = self.modem_inputs();
                self.modem_control = value & 0x1F;
                // A ring counts only as it ends.
                self.modem_changes |= ((before ^ self.modem_inputs()) & (before | !RI)) >> 4;
            }
            7 => self.scratch = value,
            _ => {}
        }
        self.advance(now);
    }

    pub fn advance(&mut self, now: Time) {
        let data_bits = 5 + (self.line_control & 3);
        let bits = 2 + data_bits + (self.line_control >> 2 & 1) + (self.line_control >> 3 & 1);
        let divisor = u16::from_le_bytes(self.divisor);
        let time = (divisor != 0).then(|| character_time(divisor.into(), bits));
        let framing = Framing {
            send_time: time,
            receive_time: time.filter(|_| self.modem_control & (RTS | LOOP) == RTS),
            data_bits,
            loopback: self.modem_control & LOOP != 0,
        };
        let was_holding = self.line.to_send.is_some();
        self.line.update(framing, now);
        self.has_emptied |= was_holding && self.line.to_send.is_none();
    }
}

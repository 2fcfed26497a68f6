//! The keyboard's microcontroller, which also counts the mouse.
//!
//! Not modelled: the key matrix's ghosting and the self-test's duration.

mod keys;

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

pub use keys::Key;

const HRST: u8 = 0xFF;
const RAK1: u8 = 0xFE;
const RAK2: u8 = 0xFD;
const RQID: u8 = 0x20;
const RQMP: u8 = 0x22;
const BACK: u8 = 0x3F;
/// NACK, SACK, MACK and SMAK: bit 0 enables the keys and bit 1 the mouse.
const ACKNOWLEDGEMENTS: std::ops::RangeInclusive<u8> = 0x30..=0x33;
const RQPD: u8 = 0x40;
const KBID_UK: u8 = 0x81;
const KDDA: u8 = 0xC0;
const KUDA: u8 = 0xD0;
const PDAT: u8 = 0xE0;

/// Changes that the computer has not taken yet; past this many, only the final state of each key is told.
const QUEUE_LIMIT: usize = 256;
/// Movement that the computer has not taken is dropped past this, as if the mouse had been lifted.
const MOVEMENT_LIMIT: i32 = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Awaiting {
    Hrst,
    Rak1,
    Rak2,
    Nothing,
    /// The first byte of a pair has gone; this one follows BACK.
    Back(u8),
    Acknowledgement,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Keyboard {
    awaiting: Awaiting,
    replies: VecDeque<u8>,
    keys_enabled: bool,
    mouse_enabled: bool,
    mouse_requested: bool,
    /// A bit a column, by row: the keys that are down, and those that the computer has been told are.
    held: [u16; 8],
    reported: [u16; 8],
    changes: VecDeque<(Key, bool)>,
    movement: [i32; 2],
    leds: u8,
}

impl Default for Keyboard {
    fn default() -> Self {
        Self {
            awaiting: Awaiting::Hrst,
            replies: VecDeque::from([HRST]),
            keys_enabled: false,
            mouse_enabled: false,
            mouse_requested: false,
            held: [0; 8],
            reported: [0; 8],
            changes: VecDeque::new(),
            movement: [0; 2],
            leds: 0,
        }
    }
}

/// Sets a key's bit, and says whether that changed it.
fn set(matrix: &mut [u16; 8], key: Key, down: bool) -> bool {
    let row = &mut matrix[usize::from(key.0 >> 4) % 8];
    let before = *row;
    *row = *row & !(1 << (key.0 % 16)) | u16::from(down) << (key.0 % 16);
    *row != before
}

impl Keyboard {
    pub fn set_key(&mut self, key: Key, down: bool) {
        if key.0 < 0x80 && set(&mut self.held, key, down) && self.changes.len() < QUEUE_LIMIT {
            self.changes.push_back((key, down));
        }
    }

    pub fn move_mouse(&mut self, dx: i32, dy: i32) {
        for (total, step) in self.movement.iter_mut().zip([dx, dy]) {
            *total = total.saturating_add(step).clamp(-MOVEMENT_LIMIT, MOVEMENT_LIMIT);
        }
    }

    /// Bit 0 is Caps Lock, 1 Num Lock and 2 Scroll Lock.
    pub fn leds(&self) -> u8 {
        self.leds
    }

    /// Whether the computer is listening and has been told everything.
    pub fn is_idle(&self) -> bool {
        self.awaiting == Awaiting::Nothing && self.keys_enabled && self.changes.is_empty() && self.movement == [0; 2]
    }

    /// A byte from the computer.
    pub fn receive(&mut self, byte: u8) {
        let resetting = matches!(self.awaiting, Awaiting::Hrst | Awaiting::Rak1 | Awaiting::Rak2);
        match (byte, self.awaiting) {
            (HRST, _) => {
                *self = Self { held: self.held, awaiting: Awaiting::Rak1, ..Self::default() };
            }
            // The computer may take our own HRST at power-on as the answer to one of its own.
            (RAK1, Awaiting::Hrst | Awaiting::Rak1) => self.reply(RAK1, Awaiting::Rak2),
            (RAK2, Awaiting::Rak2) => self.reply(RAK2, Awaiting::Nothing),
            _ if resetting => {}
            (BACK, Awaiting::Back(second)) => self.reply(second, Awaiting::Acknowledgement),
            (0..=7, _) => self.leds = byte,
            (RQID, _) => self.reply(KBID_UK, self.awaiting),
            (RQMP, _) => self.mouse_requested = true,
            (_, Awaiting::Nothing | Awaiting::Acknowledgement) if ACKNOWLEDGEMENTS.contains(&byte) => {
                self.keys_enabled = byte & 1 != 0;
                self.mouse_enabled = byte & 2 != 0;
                self.awaiting = Awaiting::Nothing;
            }
            _ if byte & 0xF0 == RQPD => self.reply(PDAT | byte & 15, self.awaiting),
            // The wrong acknowledgement is an error, which restarts the protocol.
            (BACK | 0x30..=0x33, Awaiting::Back(_) | Awaiting::Acknowledgement) => self.reply(HRST, Awaiting::Hrst),
            _ => {}
        }
    }

    fn reply(&mut self, byte: u8, awaiting: Awaiting) {
        if self.replies.len() < QUEUE_LIMIT {
            self.replies.push_back(byte);
        }
        self.awaiting = awaiting;
    }

    /// The next byte for the computer, when the line is free.
    pub fn transmit(&mut self) -> Option<u8> {
        if self.replies.is_empty() && self.awaiting == Awaiting::Nothing {
            let [first, second] = self.key_report().or_else(|| self.mouse_report())?;
            self.reply(first, Awaiting::Back(second));
        }
        self.replies.pop_front()
    }

    fn key_report(&mut self) -> Option<[u8; 2]> {
        while self.keys_enabled {
            let (key, down) = self.changes.pop_front().or_else(|| self.unreported())?;
            if set(&mut self.reported, key, down) {
                let code = if down { KDDA } else { KUDA };
                return Some([code | key.0 >> 4, code | key.0 & 15]);
            }
        }
        None
    }

    /// A key held through a reset, or whose change did not fit in the queue.
    fn unreported(&self) -> Option<(Key, bool)> {
        let row = (0..8).find(|&row| self.held[row] != self.reported[row])?;
        let column = (self.held[row] ^ self.reported[row]).trailing_zeros();
        Some((Key((row as u8) << 4 | column as u8), self.held[row] >> column & 1 != 0))
    }

    fn mouse_report(&mut self) -> Option<[u8; 2]> {
        let due = std::mem::take(&mut self.mouse_requested) || self.mouse_enabled && self.movement != [0; 2];
        due.then(|| {
            self.movement.each_mut().map(|total| {
                let step = (*total).clamp(-64, 63);
                *total -= step;
                step as u8 & 0x7F
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exchange(keyboard: &mut Keyboard, byte: u8) -> Option<u8> {
        keyboard.receive(byte);
        keyboard.transmit()
    }

    fn handshake(keyboard: &mut Keyboard) {
        for byte in [HRST, RAK1, RAK2] {
            assert_eq!(exchange(keyboard, byte), Some(byte));
        }
    }

    #[test]
    fn each_byte_of_a_key_waits_for_its_acknowledgement() {
        let mut keyboard = Keyboard::default();
        handshake(&mut keyboard);
        assert_eq!(exchange(&mut keyboard, RQID), Some(0x81));
        keyboard.set_key(Key::A, true);
        keyboard.set_key(Key::A, false);
        assert_eq!(keyboard.transmit(), None, "scanning is off until SACK");
        assert_eq!(exchange(&mut keyboard, 0x31), Some(0xC3));
        assert_eq!(keyboard.transmit(), None);
        assert_eq!(exchange(&mut keyboard, BACK), Some(0xCC));
        assert_eq!(exchange(&mut keyboard, 0x31), Some(0xD3));
        assert_eq!(exchange(&mut keyboard, 0x31), Some(HRST), "BACK was due");
    }

    #[test]
    fn a_key_held_through_reset_is_reported() {
        let mut keyboard = Keyboard::default();
        keyboard.set_key(Key::LEFT_SHIFT, true);
        handshake(&mut keyboard);
        assert_eq!([exchange(&mut keyboard, 0x33), exchange(&mut keyboard, BACK)], [Some(0xC4), Some(0xCC)]);
    }

    #[test]
    fn long_movements_go_in_seven_bit_steps() {
        let mut keyboard = Keyboard::default();
        handshake(&mut keyboard);
        keyboard.move_mouse(100, -3);
        let bytes = [0x32, BACK, 0x32, BACK, 0x32].map(|byte| exchange(&mut keyboard, byte));
        assert_eq!(bytes, [Some(63), Some(0x7D), Some(37), Some(0), None]);
    }
}

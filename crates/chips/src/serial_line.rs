//! What the two serial chips share: a holding register each way, and a cable that takes time over each byte.
//!
//! The far end is always ready, and holds each byte back until the last has been read, so nothing overruns.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::Time;

/// How many bytes may wait at either end of the cable; more are dropped.
const BACKLOG: usize = 1 << 20;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SerialLine {
    pub(crate) to_send: Option<u8>,
    sending: Option<(u8, Time)>,
    /// Output, not state: a snapshot is the same whether or not it has been collected.
    #[serde(skip)]
    sent: Vec<u8>,
    waiting: VecDeque<u8>,
    arrives: Option<Time>,
    pub(crate) received: u8,
    pub(crate) has_received: bool,
}

/// How a chip has set the line up.
#[derive(Clone, Copy)]
pub(crate) struct Framing {
    pub send_time: Option<Time>,
    pub receive_time: Option<Time>,
    pub data_bits: u8,
    pub loopback: bool,
}

impl SerialLine {
    /// A byte from the far end.
    pub(crate) fn offer(&mut self, byte: u8) {
        if self.waiting.len() < BACKLOG {
            self.waiting.push_back(byte);
        }
    }

    /// What has reached the far end since the last call.
    pub fn take_sent(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.sent)
    }

    pub fn next_event(&self) -> Time {
        self.sending.map_or(Time::NEVER, |(_, done)| done).min(self.arrives.unwrap_or(Time::NEVER))
    }

    pub(crate) fn is_sending(&self) -> bool {
        self.sending.is_some()
    }

    /// Empties the chip's registers; what is at the far end stays there.
    pub(crate) fn reset(&mut self) {
        self.to_send = None;
        self.sending = None;
        self.arrives = None;
        self.has_received = false;
    }

    /// Finishes what is due and starts what can start.
    pub(crate) fn update(&mut self, framing: Framing, now: Time) {
        let mask = 0xFF >> (8 - framing.data_bits);
        if let Some((byte, _)) = self.sending.take_if(|(_, done)| *done <= now) {
            if framing.loopback {
                self.received = byte & mask;
                self.has_received = true;
            } else if self.sent.len() < BACKLOG {
                self.sent.push(byte & mask);
            }
        }
        if let (None, Some(time)) = (self.sending, framing.send_time) {
            self.sending = self.to_send.take().map(|byte| (byte, now + time));
        }
        if self.arrives.take_if(|time| *time <= now).is_some()
            && let Some(byte) = self.waiting.pop_front()
        {
            self.received = byte & mask;
            self.has_received = true;
        }
        if self.arrives.is_none() && !self.has_received && !self.waiting.is_empty() {
            self.arrives = framing.receive_time.map(|time| now + time);
        }
    }
}

/// The time of one character, start and stop bits included, from the usual 1.8432 MHz crystal.
pub(crate) fn character_time(divisor: u32, bits: u8) -> Time {
    Time(Time::TICKS_PER_SECOND * u64::from(divisor) * u64::from(bits) / 115_200)
}

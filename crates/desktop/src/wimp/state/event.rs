//! What Wimp_Poll returns, and the queue in which it waits.

pub use crate::numbers::{action, reason};
use serde::{Deserialize, Serialize};

/// The words of a message's header.
pub mod field {
    pub const SENDER: usize = 1;
    pub const MY_REFERENCE: usize = 2;
    pub const YOUR_REFERENCE: usize = 3;
    pub const ACTION: usize = 4;
    pub const BODY: usize = 5;
}

pub const LARGEST_BLOCK: u32 = 256;
pub const MOST_POSTS: usize = 4096;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Event {
    pub reason: u32,
    /// What goes in the task's block.
    pub words: Vec<u32>,
}

impl Event {
    pub fn new(reason: u32, words: &[u32]) -> Self {
        Self { reason, words: words.into() }
    }

    pub fn message(sender: u32, reference: u32, action: u32, body: &[u32]) -> Self {
        let size = 4 * (field::BODY + body.len()) as u32;
        Self { reason: reason::MESSAGE, words: [&[size, sender, reference, 0, action], body].concat() }
    }

    pub fn is_message(&self) -> bool {
        self.reason >= reason::MESSAGE
    }

    pub fn word(&self, index: usize) -> u32 {
        self.words.get(index).copied().unwrap_or(0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Recipient {
    Task(u32),
    Everyone,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Post {
    pub to: Recipient,
    pub event: Event,
    /// The tasks in the slots before this one have been offered it.
    pub next_slot: u32,
    /// It is a key, which waits for a task that has masked it.
    pub waits: bool,
}

impl Post {
    pub fn new(to: Recipient, event: Event) -> Self {
        let waits = event.reason == reason::KEY_PRESSED;
        Self { to, event, next_slot: 0, waits }
    }
}

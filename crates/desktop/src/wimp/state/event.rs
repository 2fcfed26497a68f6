//! What Wimp_Poll returns, and the queue in which it waits.

use serde::{Deserialize, Serialize};

/// Wimp_Poll's reason codes.
pub mod reason {
    pub const NULL: u32 = 0;
    pub const REDRAW_WINDOW: u32 = 1;
    pub const OPEN_WINDOW: u32 = 2;
    pub const CLOSE_WINDOW: u32 = 3;
    pub const POINTER_LEAVING: u32 = 4;
    pub const POINTER_ENTERING: u32 = 5;
    pub const MOUSE_CLICK: u32 = 6;
    pub const DRAG_ENDED: u32 = 7;
    pub const KEY_PRESSED: u32 = 8;
    pub const MENU_SELECTION: u32 = 9;
    pub const SCROLL_REQUEST: u32 = 10;
    pub const LOSE_CARET: u32 = 11;
    pub const GAIN_CARET: u32 = 12;
    pub const POLL_WORD: u32 = 13;
    pub const MESSAGE: u32 = 17;
    pub const RECORDED_MESSAGE: u32 = 18;
    pub const ACKNOWLEDGE: u32 = 19;
}

/// The messages that the Wimp itself sends.
pub mod action {
    pub const QUIT: u32 = 0;
    pub const MENU_WARNING: u32 = 0x400C0;
    pub const MODE_CHANGE: u32 = 0x400C1;
    pub const TASK_INITIALISE: u32 = 0x400C2;
    pub const TASK_CLOSE_DOWN: u32 = 0x400C3;
    pub const SLOT_SIZE: u32 = 0x400C4;
    pub const MENUS_DELETED: u32 = 0x400C9;
    pub const ICONISE: u32 = 0x400CA;
    pub const WINDOW_CLOSED: u32 = 0x400CB;
}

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

//! A child's keyboard: what its parent has sent, and its own settings for Escape and the function keys.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use syracuse_riscos::os_byte::variable;

use super::protocol::KEY_PREFIX;

/// More than this is dropped, unread.
const MOST_WAITING: usize = 1 << 18;

/// The OS_Byte variables from the escape character to the escape status, as a program starts with them.
const USUAL_SETTINGS: [u8; 10] = [27, 1, 0xD0, 0xE0, 0xF0, 1, 0x80, 0x90, 0, 0];

// What a function key's base can mean, other than a number to add.
const IGNORED: u8 = 0;
const EXPANDED: u8 = 1;
const PREFIXED: u8 = 2;
// OS_Byte 4's choices.
const CURSOR_KEYS_EDIT: u8 = 0;
const CURSOR_KEYS_ARE_CODES: u8 = 1;
const CURSOR_KEYS_ARE_FUNCTIONS: u8 = 2;
/// The number of the Copy key, which the four cursor keys follow.
const COPY: u8 = 11;
const CODE_OF_COPY: u8 = 0x87;

#[derive(Clone, Serialize, Deserialize)]
pub struct Keyboard {
    waiting: VecDeque<u8>,
    /// What is left of a function key's string.
    expansion: VecDeque<u8>,
    settings: [u8; 10],
    cursor_keys: u8,
    /// Escape has come, and the program has not been told yet.
    pub has_escape: bool,
}

pub enum Key {
    Character(u8),
    /// One that stands for the variable `Key$` with this number.
    Function(u8),
}

impl Default for Keyboard {
    fn default() -> Self {
        Self {
            waiting: VecDeque::new(),
            expansion: VecDeque::new(),
            settings: USUAL_SETTINGS,
            cursor_keys: CURSOR_KEYS_ARE_FUNCTIONS,
            has_escape: false,
        }
    }
}

impl Keyboard {
    /// The child's own copy of an OS_Byte variable, if it has one. The real ones are the Wimp's.
    pub fn setting(&mut self, number: u8) -> Option<&mut u8> {
        match number {
            variable::CURSOR_KEYS => Some(&mut self.cursor_keys),
            _ => self.settings.get_mut(usize::from(number.checked_sub(variable::ESCAPE_CHARACTER)?)),
        }
    }

    fn value_of(&self, number: u8) -> u8 {
        self.settings[usize::from(number - variable::ESCAPE_CHARACTER)]
    }

    pub fn receive(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            if byte == self.value_of(variable::ESCAPE_CHARACTER) && self.value_of(variable::ESCAPE_STATUS) == 0 {
                self.has_escape = true;
            } else if self.waiting.len() < MOST_WAITING {
                self.waiting.push_back(byte);
            }
        }
    }

    /// Whether a program that waits for a key has anything to wake for.
    pub fn has_news(&self) -> bool {
        let is_half_a_key = self.waiting == [KEY_PREFIX];
        self.has_escape || !self.expansion.is_empty() || !self.waiting.is_empty() && !is_half_a_key
    }

    pub fn expand(&mut self, text: Vec<u8>) {
        self.expansion = text.into();
    }

    pub fn next_key(&mut self) -> Option<Key> {
        if let Some(byte) = self.expansion.pop_front() {
            return Some(Key::Character(byte));
        }
        while self.waiting.front() == Some(&KEY_PREFIX) {
            let code = *self.waiting.get(1)?;
            self.waiting.drain(..2);
            if let Some(key) = self.function_key(code) {
                return Some(key);
            }
        }
        self.waiting.pop_front().map(Key::Character)
    }

    fn function_key(&mut self, code: u8) -> Option<Key> {
        let number = code & 15;
        let is_cursor_key = matches!(code, 0x80..=0xBF) && number >= COPY;
        if code.is_ascii() {
            return Some(Key::Character(code));
        } else if is_cursor_key && self.cursor_keys == CURSOR_KEYS_EDIT {
            return None;
        } else if is_cursor_key && self.cursor_keys == CURSOR_KEYS_ARE_CODES {
            return Some(Key::Character(CODE_OF_COPY + number - COPY));
        }
        // The bases for codes from &C0 come before those for codes from &80.
        match self.value_of(variable::FUNCTION_KEY_BASES + ((code >> 4 & 7) ^ 4)) {
            IGNORED => None,
            EXPANDED => Some(Key::Function(number)),
            PREFIXED => {
                self.expansion.push_back(code);
                Some(Key::Character(KEY_PREFIX))
            }
            base => Some(Key::Character(base.wrapping_add(number))),
        }
    }
}

//! From the keyboard's buffer to characters: Escape, and the function keys.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use syracuse_riscos::os_byte::variable;
use syracuse_riscos::{charset, event, os_byte, swi};

use super::buffers::KEYBOARD;
use super::{buffers, key_handler, keyboard, mouse, wheel};
use crate::layout::ESCAPE_FLAG;
use crate::runtime::handler;
use crate::{Calls, Module, Os, Result, interrupts, registers, text};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Input {
    pub(super) buffers: buffers::Buffers,
    pub(super) keyboard: keyboard::Keyboard,
    pub(super) mouse: mouse::Mouse,
    /// What is left of a function key's string.
    pub(super) expansion: VecDeque<u8>,
    #[serde(default)]
    pub(super) handler: Option<key_handler::Handler>,
    #[serde(default)]
    pub(super) wheel: wheel::Wheel,
}

/// A hook: Copy or a cursor key has been read, while OS_Byte 4 has those edit.
#[derive(Clone, Copy)]
pub enum EditKey {
    Copy,
    Left,
    Right,
    Down,
    Up,
}

impl Module for Input {
    const TITLE: &str = "input";

    fn register(calls: &mut Calls) {
        buffers::register(calls);
        keyboard::register(calls);
        key_handler::register(calls);
        mouse::register(calls);
        calls.swi(swi::OS_ReadEscapeState, |os| os.set_carry(os.escape_pending()));
        calls.os_byte(os_byte::CLEAR_ESCAPE, |os| set_escape(os, false));
        calls.os_byte(os_byte::SET_ESCAPE, |os| set_escape(os, true));
        calls.os_byte(os_byte::INSERT_CHECKING_ESCAPE, insert_from_registers);
        calls.os_byte(os_byte::RESET_FUNCTION_KEYS, |os| {
            (0..16).for_each(|key| text::unset_variable(os, &format!("Key${key}")))
        });
    }

    fn start(os: &mut Os) -> Result {
        keyboard::start(os);
        mouse::start(os);
        Ok(())
    }
}

pub fn set_escape(os: &mut Os, pending: bool) {
    os.set_system_byte(ESCAPE_FLAG, if pending { 0xFF } else { 0 });
    os.wake();
    os.call_handler(handler::ESCAPE, registers(&[]), if pending { 0xFF } else { 0 });
}

fn insert_from_registers(os: &mut Os) {
    let (buffer, byte) = (os.reg(1) & 0xFF, os.reg(2) as u8);
    os.set_carry(!is_escape(os, byte) && Input::of(os).buffers.is_full(buffer));
    insert_checking_escape(os, buffer, byte);
}

/// OS_Byte 181: whether Escape and the function keys' codes are ordinary bytes when they come from the serial port.
pub fn is_serial_input_raw(os: &Os) -> bool {
    const INTERPRETATION: u8 = 181;
    os.byte_variable(INTERPRETATION) != 0
}

pub fn is_escape(os: &Os, byte: u8) -> bool {
    byte == os.byte_variable(variable::ESCAPE_CHARACTER) && os.byte_variable(variable::ESCAPE_STATUS) == 0
}

/// Puts a character in an input buffer unless it is Escape, as OS_Byte 153 does.
pub fn insert_checking_escape(os: &mut Os, buffer: u32, byte: u8) {
    if !is_escape(os, byte) {
        interrupts::event(os, &[event::CHARACTER, buffer, byte.into()]);
        buffers::insert(os, buffer, byte);
    } else if os.byte_variable(variable::BREAK_AND_ESCAPE) & 1 == 0 && !interrupts::event(os, &[event::ESCAPE]) {
        set_escape(os, true);
    }
}

/// The next character of a function key's string, if one is under way.
pub fn next_of_expansion(os: &mut Os) -> Option<u8> {
    Input::of_mut(os).expansion.pop_front()
}

/// Whether the keyboard's buffer, or a function key's string, has anything in it.
pub fn has_keys_waiting(os: &Os) -> bool {
    !Input::of(os).expansion.is_empty() || Input::of(os).buffers.count(KEYBOARD) > 0
}

/// Makes a character the next to be read, before any in the buffer.
pub fn type_ahead(os: &mut Os, character: u8) {
    Input::of_mut(os).expansion.push_front(character);
}

/// Takes a byte from the keyboard's buffer, past RemV.
pub fn next_from_keyboard(os: &mut Os) -> Option<u8> {
    Input::of_mut(os).buffers.remove(KEYBOARD)
}

/// The character that a byte from the keyboard's buffer gives at once, if any. Codes from 128 up are function keys,
/// unless a zero came first.
pub fn character_of(os: &mut Os, byte: u8) -> Option<u8> {
    let key = byte & 15;
    let is_cursor_key = matches!(byte, 0x80..=0xBF) && key >= 11;
    match (byte, os.byte_variable(variable::CURSOR_KEYS)) {
        (0, _) => next_from_keyboard(os),
        (..0x80, _) => Some(byte),
        (_, 0) if is_cursor_key => {
            let keys = [EditKey::Copy, EditKey::Left, EditKey::Right, EditKey::Down, EditKey::Up];
            os.run_hooks(keys[usize::from(key - 11)]).ok();
            None
        }
        (_, 1) if is_cursor_key => Some(0x87 + key - 11),
        _ => match os.byte_variable(variable::FUNCTION_KEY_BASES + ((byte >> 4 & 7) ^ 4)) {
            0 => None,
            1 => {
                let text = text::variable(os, &format!("Key${key}")).unwrap_or_default();
                Input::of_mut(os).expansion = charset::bytes(&text).into();
                None
            }
            2 => {
                Input::of_mut(os).expansion.push_back(byte);
                Some(0)
            }
            base => Some(base.wrapping_add(key)),
        },
    }
}

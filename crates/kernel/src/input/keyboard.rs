//! The keyboard's serial protocol, and keys to characters.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use syracuse_riscos::os_byte::variable;
use syracuse_riscos::{event, os_byte};

use super::buffers::KEYBOARD;
use super::characters::{Input, insert_checking_escape};
use super::{buffers, keymap, mouse};
use crate::interrupts::{Tick, device};
use crate::layout::ioc;
use crate::{Calls, Module, Os, interrupts};

// The protocol, by the technical manual's names.
const HRST: u8 = 0xFF;
const RAK1: u8 = 0xFE;
const RAK2: u8 = 0xFD;
const BACK: u8 = 0x3F;
const SMAK: u8 = 0x33;
const KDDA: u8 = 0xC0;
const KUDA: u8 = 0xD0;

const TRANSMITTER_EMPTY: u32 = syracuse_machine::ioc::irq_b::KART_TX_EMPTY as u32;
/// Centiseconds to wait for an answer before resetting the keyboard again.
const PATIENCE: u8 = 50;

// The bits of OS_Byte 202.
const SCROLL_LOCK_ON: u8 = 1 << 1;
const NUM_LOCK_OFF: u8 = 1 << 2;
const SHIFT_DOWN: u8 = 1 << 3;
const CAPS_LOCK_OFF: u8 = 1 << 4;
const CTRL_DOWN: u8 = 1 << 6;
const SHIFT_ENABLED: u8 = 1 << 7;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Keyboard {
    /// Centiseconds since a reset began, until it is over.
    resetting: Option<u8>,
    outgoing: VecDeque<u8>,
    /// The first byte of a pair.
    first: Option<u8>,
    /// In the order pressed.
    down: Vec<u8>,
    /// The key that will repeat, and the centiseconds until it does.
    repeating: Option<(u8, u8)>,
    /// What has been given on the keypad while Alt has been held.
    code: Option<u8>,
}

pub fn register(calls: &mut Calls) {
    calls.device(device::KEYBOARD_TRANSMIT, transmit);
    calls.device(device::KEYBOARD_RECEIVE, receive);
    calls.hook(|os, _: &Tick| tick(os));
    calls.os_byte(os_byte::UPDATE_KEYBOARD_LIGHTS, update_lights);
    calls.os_byte(os_byte::SCAN_KEYBOARD, scan_from_r1);
    calls.os_byte(os_byte::SCAN_KEYBOARD_FROM_16, |os| os.set_reg(1, scan(os, 16).into()));
}

pub fn start(os: &mut Os) {
    os.machine.bus_read(ioc::KART);
    interrupts::set_device_enabled(os, device::KEYBOARD_RECEIVE, true);
    reset(os);
}

fn reset(os: &mut Os) {
    Input::of_mut(os).keyboard = Keyboard { resetting: Some(0), ..Keyboard::default() };
    send(os, HRST);
}

fn send(os: &mut Os, byte: u8) {
    let outgoing = &mut Input::of_mut(os).keyboard.outgoing;
    if outgoing.len() < 8 {
        outgoing.push_back(byte);
    }
    transmit(os);
}

pub fn transmit(os: &mut Os) {
    if os.machine.bus_read(ioc::IRQ_STATUS_B) & TRANSMITTER_EMPTY != 0
        && let Some(byte) = Input::of_mut(os).keyboard.outgoing.pop_front()
    {
        os.machine.bus_write_byte(ioc::KART, byte);
    }
    interrupts::set_device_enabled(os, device::KEYBOARD_TRANSMIT, !Input::of(os).keyboard.outgoing.is_empty());
}

pub fn receive(os: &mut Os) {
    let byte = os.machine.bus_read(ioc::KART) as u8;
    os.charge(200);
    let keyboard = &mut Input::of_mut(os).keyboard;
    match (byte, keyboard.first.take()) {
        (HRST, _) if keyboard.resetting.is_none() => reset(os),
        (HRST, _) => send(os, RAK1),
        (RAK1, _) => send(os, RAK2),
        (RAK2, _) => {
            keyboard.resetting = None;
            send(os, SMAK);
            update_lights(os);
        }
        // The keyboard's identity, or data that nobody asked for.
        (0x80..KDDA | 0xE0.., _) => {}
        (_, None) => {
            keyboard.first = Some(byte);
            send(os, BACK);
        }
        (..0x80, Some(x @ ..0x80)) => {
            send(os, SMAK);
            mouse::moved(os, (x << 1) as i8 >> 1, (byte << 1) as i8 >> 1);
        }
        (_, Some(row)) if row & 0xF0 == byte & 0xF0 => {
            send(os, SMAK);
            key_changed(os, row << 4 | byte & 15, byte & 0xF0 != KUDA);
        }
        _ => reset(os),
    }
}

/// OS_Byte 118.
pub fn update_lights(os: &mut Os) {
    let status = os.byte_variable(variable::KEYBOARD_STATUS);
    let lit = [status & CAPS_LOCK_OFF == 0, status & NUM_LOCK_OFF == 0, status & SCROLL_LOCK_ON != 0];
    // A command between the two bytes of a pair would be taken for a wrong acknowledgement.
    let keyboard = &Input::of(os).keyboard;
    if keyboard.resetting.is_none() && keyboard.first.is_none() {
        send(os, lit.into_iter().rev().fold(0, |lights, lit| lights << 1 | u8::from(lit)));
    }
}

pub fn is_down(os: &Os, number: u8) -> bool {
    Input::of(os).keyboard.down.iter().any(|&key| keymap::answers_to(key, number))
}

/// The lowest internal key number, from `lowest` up, of a key that is down; else 255.
pub fn scan(os: &Os, lowest: u8) -> u8 {
    (lowest..128).find(|&number| is_down(os, number)).unwrap_or(255)
}

/// With its top bit set, R1 asks about one key.
fn scan_from_r1(os: &mut Os) {
    let answer = match os.reg(1) as u8 {
        key @ 0x80.. if is_down(os, key & 0x7F) => 0xFF,
        0x80.. => 0,
        lowest => scan(os, lowest),
    };
    os.set_reg(1, answer.into());
}

fn key_changed(os: &mut Os, key: u8, down: bool) {
    let keyboard = &mut Input::of_mut(os).keyboard;
    keyboard.down.retain(|&other| other != key);
    keyboard.down.extend(down.then_some(key));
    keyboard.repeating.take_if(|&mut (repeating, _)| repeating == key);
    interrupts::event(os, &[event::KEY, down.into(), key.into(), 1]);
    if key >> 4 == keymap::MOUSE_ROW {
        return mouse::button_changed(os, key & 15, down);
    }

    let mut status = os.byte_variable(variable::KEYBOARD_STATUS) & !(SHIFT_DOWN | CTRL_DOWN);
    for (number, bit) in [(keymap::SHIFT, SHIFT_DOWN), (keymap::CTRL, CTRL_DOWN)] {
        status |= if is_down(os, number) { bit } else { 0 };
    }
    let lock = match key {
        keymap::CAPS_LOCK if down => CAPS_LOCK_OFF,
        keymap::NUM_LOCK if down => NUM_LOCK_OFF,
        keymap::SCROLL_LOCK if down => SCROLL_LOCK_ON,
        _ => 0,
    };
    os.set_byte_variable(variable::KEYBOARD_STATUS, status ^ lock);
    if lock != 0 {
        update_lights(os);
    }
    if take_part_of_code(os, key, down) {
        return;
    }
    if down && key == keymap::BREAK {
        insert_checking_escape(os, KEYBOARD, os.byte_variable(variable::ESCAPE_CHARACTER));
    } else if down && keymap::character(key, false).is_some() {
        Input::of_mut(os).keyboard.repeating =
            (key != keymap::ESCAPE).then(|| (key, os.byte_variable(variable::REPEAT_DELAY)));
        type_key(os, key);
    }
}

/// With Alt held the keypad gives a character's code, which is typed when Alt is let go. Returns whether `key` was a digit.
fn take_part_of_code(os: &mut Os, key: u8, down: bool) -> bool {
    let is_alt_down = is_down(os, keymap::ALT);
    let code = &mut Input::of_mut(os).keyboard.code;
    if let Some(digit) = keymap::keypad_digit(key).filter(|_| down && is_alt_down) {
        *code = Some(code.unwrap_or(0).wrapping_mul(10).wrapping_add(digit));
        return true;
    }
    if let Some(character @ 1..) = code.take_if(|_| !is_alt_down)
        && os.byte_variable(variable::KEYBOARD_DISABLED) == 0
    {
        // Without a zero before it, it would be a function key.
        if character >= 0x80 {
            buffers::insert(os, KEYBOARD, 0);
        }
        insert_checking_escape(os, KEYBOARD, character);
    }
    false
}

fn type_key(os: &mut Os, key: u8) {
    let status = os.byte_variable(variable::KEYBOARD_STATUS);
    let (shift, ctrl) = (status & SHIFT_DOWN != 0, status & CTRL_DOWN != 0);
    let Some(mut character) = keymap::character(key, shift) else { return };
    if os.byte_variable(variable::KEYBOARD_DISABLED) != 0 {
        return;
    }
    if key == keymap::TAB {
        character = os.byte_variable(variable::TAB_CHARACTER);
        character ^= if character >= 0x80 && shift { 0x10 } else { 0 };
    }
    let is_function_key = character >= 0x80 && key != keymap::POUND;
    character = match character {
        _ if is_function_key => character ^ if ctrl { 0x20 } else { 0 },
        b'@'..=b'~' if ctrl => character & 31,
        b'a'..=b'z' if status & CAPS_LOCK_OFF == 0 => character.to_ascii_uppercase(),
        b'A'..=b'Z' if status & (CAPS_LOCK_OFF | SHIFT_ENABLED) == SHIFT_ENABLED => character.to_ascii_lowercase(),
        _ => character,
    };
    if character == 0 || key == keymap::POUND {
        buffers::insert(os, KEYBOARD, 0);
    }
    insert_checking_escape(os, KEYBOARD, character);
}

pub fn tick(os: &mut Os) {
    let rate = os.byte_variable(variable::REPEAT_RATE);
    let keyboard = &mut Input::of_mut(os).keyboard;
    match (&mut keyboard.resetting, &mut keyboard.repeating) {
        (Some(PATIENCE..), _) => reset(os),
        (Some(waited), _) => *waited += 1,
        (_, Some((key, left @ 1))) => {
            let key = *key;
            *left = rate;
            // A key repeats only as fast as it is read.
            if Input::of(os).buffers.count(KEYBOARD) == 0 {
                type_key(os, key);
            }
        }
        (_, Some((_, left @ 2..))) => *left -= 1,
        _ => {}
    }
}

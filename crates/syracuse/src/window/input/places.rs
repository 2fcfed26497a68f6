//! Where the Archimedes's keys are on the host's keyboard.

use syracuse_machine::Key;
use winit::keyboard::KeyCode;

use super::stick;

/// A run of keys whose numbers on the Archimedes go up by one, from the number given.
#[rustfmt::skip]
const POSITIONS: &[(Key, &[KeyCode])] = {
    use KeyCode::*;
    &[
        (Key::ESCAPE, &[Escape, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12, PrintScreen, ScrollLock, Pause]),
        (Key::BACKQUOTE, &[Backquote, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0]),
        (Key::MINUS, &[Minus, Equal, IntlBackslash, Backspace, Insert, Home, PageUp]),
        (Key::NUM_LOCK, &[NumLock, NumpadDivide, NumpadMultiply, NumpadEqual]),
        (Key::TAB, &[Tab, KeyQ, KeyW, KeyE, KeyR, KeyT, KeyY, KeyU, KeyI, KeyO, KeyP, BracketLeft, BracketRight]),
        (Key::BACKSLASH, &[Backslash, Delete, End, PageDown, Numpad7, Numpad8, Numpad9, NumpadSubtract]),
        (Key::LEFT_CTRL, &[ControlLeft, KeyA, KeyS, KeyD, KeyF, KeyG, KeyH, KeyJ, KeyK, KeyL, Semicolon, Quote, Enter]),
        (Key::KEYPAD_4, &[Numpad4, Numpad5, Numpad6, NumpadAdd, ShiftLeft]),
        (Key::Z, &[KeyZ, KeyX, KeyC, KeyV, KeyB, KeyN, KeyM, Comma, Period, Slash, ShiftRight, ArrowUp]),
        (Key::KEYPAD_1, &[Numpad1, Numpad2, Numpad3, CapsLock, AltLeft, Space, AltRight, ControlRight]),
        (Key::LEFT, &[ArrowLeft, ArrowDown, ArrowRight, Numpad0, NumpadDecimal, NumpadEnter]),
        (Key::POUND, &[IntlYen]),
        (Key::MENU, &[ContextMenu]),
    ]
};

/// The keypad that laptops lay over the keys under the right hand.
#[rustfmt::skip]
const LAPTOP_KEYPAD: &[(Key, Key)] = &[
    (Key::DIGIT_7, Key::KEYPAD_7), (Key::DIGIT_8, Key::KEYPAD_8), (Key::DIGIT_9, Key::KEYPAD_9),
    (Key::DIGIT_0, Key::KEYPAD_STAR), (Key::MINUS, Key::KEYPAD_HASH),
    (Key::U, Key::KEYPAD_4), (Key::I, Key::KEYPAD_5), (Key::O, Key::KEYPAD_6), (Key::P, Key::KEYPAD_MINUS),
    (Key::J, Key::KEYPAD_1), (Key::K, Key::KEYPAD_2), (Key::L, Key::KEYPAD_3), (Key::SEMICOLON, Key::KEYPAD_PLUS),
    (Key::M, Key::KEYPAD_0), (Key::PERIOD, Key::KEYPAD_PERIOD), (Key::SLASH, Key::KEYPAD_SLASH),
    (Key::RETURN, Key::KEYPAD_ENTER),
];

const JOYSTICK_KEYS: &[(Key, u8)] = &[
    (Key::UP, stick::UP),
    (Key::DOWN, stick::DOWN),
    (Key::LEFT, stick::LEFT),
    (Key::RIGHT, stick::RIGHT),
    (Key::SPACE, stick::FIRE_1),
];

pub(super) fn by_position(code: KeyCode) -> Option<Key> {
    POSITIONS.iter().find_map(|(first, run)| Some(Key(first.0 + run.iter().position(|&key| key == code)? as u8)))
}

pub(super) fn on_laptop_keypad(key: Key) -> Option<Key> {
    LAPTOP_KEYPAD.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
}

pub(super) fn as_joystick(key: Key) -> Option<u8> {
    JOYSTICK_KEYS.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_but_the_mouse_buttons_has_a_place() {
        let codes = POSITIONS.iter().flat_map(|(_, run)| run.iter());
        let reached: Vec<_> = codes.clone().filter_map(|&code| by_position(code)).collect();
        assert_eq!(Key::all().filter(|key| !reached.contains(key)).collect::<Vec<_>>(), [Key::SELECT, Key::ADJUST]);
        for &code in codes {
            let name = format!("{code:?}");
            if let Some(legend) = name.strip_prefix("Key").or(name.strip_prefix("Digit")) {
                assert_eq!(by_position(code).unwrap().name(), legend);
            }
        }
    }
}

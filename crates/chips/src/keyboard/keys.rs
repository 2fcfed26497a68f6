//! The keys of the UK keyboard, by position.

use serde::{Deserialize, Serialize};

/// A key or mouse button: its row in the top four bits and its column in the bottom four.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key(pub u8);

macro_rules! keys {
    ($($constant:ident $code:literal $name:literal,)*) => {
        impl Key {
            $(pub const $constant: Self = Self($code);)*
        }
        const NAMES: &[(Key, &str)] = &[$((Key::$constant, $name),)*];
    };
}

keys! {
    ESCAPE 0x00 "Escape", F1 0x01 "F1", F2 0x02 "F2", F3 0x03 "F3", F4 0x04 "F4", F5 0x05 "F5", F6 0x06 "F6",
    F7 0x07 "F7", F8 0x08 "F8", F9 0x09 "F9", F10 0x0A "F10", F11 0x0B "F11", F12 0x0C "F12", PRINT 0x0D "Print",
    SCROLL_LOCK 0x0E "ScrollLock", BREAK 0x0F "Break",
    BACKQUOTE 0x10 "Backquote", DIGIT_1 0x11 "1", DIGIT_2 0x12 "2", DIGIT_3 0x13 "3", DIGIT_4 0x14 "4",
    DIGIT_5 0x15 "5", DIGIT_6 0x16 "6", DIGIT_7 0x17 "7", DIGIT_8 0x18 "8", DIGIT_9 0x19 "9", DIGIT_0 0x1A "0",
    MINUS 0x1B "Minus", EQUALS 0x1C "Equals", POUND 0x1D "Pound", BACKSPACE 0x1E "Backspace", INSERT 0x1F "Insert",
    HOME 0x20 "Home", PAGE_UP 0x21 "PageUp", NUM_LOCK 0x22 "NumLock", KEYPAD_SLASH 0x23 "KeypadSlash",
    KEYPAD_STAR 0x24 "KeypadStar", KEYPAD_HASH 0x25 "KeypadHash", TAB 0x26 "Tab", Q 0x27 "Q", W 0x28 "W", E 0x29 "E",
    R 0x2A "R", T 0x2B "T", Y 0x2C "Y", U 0x2D "U", I 0x2E "I", O 0x2F "O",
    P 0x30 "P", LEFT_BRACKET 0x31 "LeftBracket", RIGHT_BRACKET 0x32 "RightBracket", BACKSLASH 0x33 "Backslash",
    DELETE 0x34 "Delete", COPY 0x35 "Copy", PAGE_DOWN 0x36 "PageDown", KEYPAD_7 0x37 "Keypad7",
    KEYPAD_8 0x38 "Keypad8", KEYPAD_9 0x39 "Keypad9", KEYPAD_MINUS 0x3A "KeypadMinus", LEFT_CTRL 0x3B "LeftCtrl",
    A 0x3C "A", S 0x3D "S", D 0x3E "D", F 0x3F "F",
    G 0x40 "G", H 0x41 "H", J 0x42 "J", K 0x43 "K", L 0x44 "L", SEMICOLON 0x45 "Semicolon", QUOTE 0x46 "Quote",
    RETURN 0x47 "Return", KEYPAD_4 0x48 "Keypad4", KEYPAD_5 0x49 "Keypad5", KEYPAD_6 0x4A "Keypad6",
    KEYPAD_PLUS 0x4B "KeypadPlus", LEFT_SHIFT 0x4C "LeftShift", Z 0x4E "Z", X 0x4F "X",
    C 0x50 "C", V 0x51 "V", B 0x52 "B", N 0x53 "N", M 0x54 "M", COMMA 0x55 "Comma", PERIOD 0x56 "Period",
    SLASH 0x57 "Slash", RIGHT_SHIFT 0x58 "RightShift", UP 0x59 "Up", KEYPAD_1 0x5A "Keypad1", KEYPAD_2 0x5B "Keypad2",
    KEYPAD_3 0x5C "Keypad3", CAPS_LOCK 0x5D "CapsLock", LEFT_ALT 0x5E "LeftAlt", SPACE 0x5F "Space",
    RIGHT_ALT 0x60 "RightAlt", RIGHT_CTRL 0x61 "RightCtrl", LEFT 0x62 "Left", DOWN 0x63 "Down", RIGHT 0x64 "Right",
    KEYPAD_0 0x65 "Keypad0", KEYPAD_PERIOD 0x66 "KeypadPeriod", KEYPAD_ENTER 0x67 "KeypadEnter",
    SELECT 0x70 "Select", MENU 0x71 "Menu", ADJUST 0x72 "Adjust",
}

const OTHER_NAMES: &[(Key, &str)] = &[
    (Key::LEFT_SHIFT, "Shift"),
    (Key::LEFT_CTRL, "Ctrl"),
    (Key::LEFT_ALT, "Alt"),
    (Key::RETURN, "Enter"),
    (Key::ESCAPE, "Esc"),
    (Key::COPY, "End"),
];

/// What the keys that are not letters give, without Shift and with it.
#[rustfmt::skip]
const LEGENDS: &[(Key, char, char)] = &[
    (Key::BACKQUOTE, '`', '~'), (Key::DIGIT_1, '1', '!'), (Key::DIGIT_2, '2', '@'), (Key::DIGIT_3, '3', '#'),
    (Key::DIGIT_4, '4', '$'), (Key::DIGIT_5, '5', '%'), (Key::DIGIT_6, '6', '^'), (Key::DIGIT_7, '7', '&'),
    (Key::DIGIT_8, '8', '*'), (Key::DIGIT_9, '9', '('), (Key::DIGIT_0, '0', ')'), (Key::MINUS, '-', '_'),
    (Key::EQUALS, '=', '+'), (Key::POUND, '£', '¤'), (Key::LEFT_BRACKET, '[', '{'), (Key::RIGHT_BRACKET, ']', '}'),
    (Key::BACKSLASH, '\\', '|'), (Key::SEMICOLON, ';', ':'), (Key::QUOTE, '\'', '"'), (Key::COMMA, ',', '<'),
    (Key::PERIOD, '.', '>'), (Key::SLASH, '/', '?'), (Key::SPACE, ' ', ' '), (Key::TAB, '\t', '\t'),
    (Key::RETURN, '\n', '\r'), (Key::ESCAPE, '\x1B', '\x1B'), (Key::BACKSPACE, '\x08', '\x08'),
    (Key::DELETE, '\x7F', '\x7F'),
];

impl Key {
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.iter().map(|(key, _)| *key)
    }

    /// The key with this name, in any letter case, or with this one character on it.
    pub fn named(name: &str) -> Option<Self> {
        let by_name = NAMES.iter().chain(OTHER_NAMES).find(|(_, known)| known.eq_ignore_ascii_case(name));
        by_name.map(|(key, _)| *key).or_else(|| Some(Self::for_char(name.parse().ok()?)?.0))
    }

    pub fn name(self) -> &'static str {
        NAMES.iter().find(|(key, _)| *key == self).map_or("Unknown", |(_, name)| name)
    }

    /// Whether it is a Shift, a Ctrl or an Alt.
    pub fn is_modifier(self) -> bool {
        [Self::LEFT_SHIFT, Self::RIGHT_SHIFT, Self::LEFT_CTRL, Self::RIGHT_CTRL, Self::LEFT_ALT, Self::RIGHT_ALT]
            .contains(&self)
    }

    /// The key that types a character, and whether it needs Shift when Caps Lock is off.
    pub fn for_char(character: char) -> Option<(Self, bool)> {
        if character.is_ascii_alphabetic() {
            let letter = [character.to_ascii_uppercase() as u8];
            let (key, _) = NAMES.iter().find(|(_, name)| name.as_bytes() == letter)?;
            return Some((*key, character.is_ascii_uppercase()));
        }
        let (key, plain, _) = LEGENDS.iter().find(|(_, plain, shifted)| [*plain, *shifted].contains(&character))?;
        Some((*key, character != *plain && character != '\r'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_printable_character_has_its_own_keystroke() {
        let strokes: std::collections::HashSet<_> = (' '..='~').map(|c| Key::for_char(c).unwrap()).collect();
        assert_eq!(strokes.len(), 95);
        assert_eq!(Key::for_char('*'), Some((Key(0x18), true)));
    }

    #[test]
    fn names_lead_back_to_their_keys() {
        assert!(Key::all().all(|key| Key::named(&key.name().to_lowercase()) == Some(key)));
        assert_eq!(Key::named("/"), Some(Key::SLASH));
        assert_eq!(Key::named("F13"), None);
    }
}

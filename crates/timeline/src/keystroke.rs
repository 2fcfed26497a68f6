//! Which keys give a character.

use syracuse_machine::Key;
use syracuse_riscos::charset;

#[rustfmt::skip]
const KEYPAD: [Key; 10] = [
    Key::KEYPAD_0, Key::KEYPAD_1, Key::KEYPAD_2, Key::KEYPAD_3, Key::KEYPAD_4,
    Key::KEYPAD_5, Key::KEYPAD_6, Key::KEYPAD_7, Key::KEYPAD_8, Key::KEYPAD_9,
];

/// How a character is typed on the Archimedes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keystroke {
    Key {
        key: Key,
        shifted: bool,
    },
    /// One that is on no key: its code is given on the keypad, with Alt held.
    Code([Key; 3]),
}

impl Keystroke {
    pub fn of(character: char) -> Option<Self> {
        if let Some((key, shifted)) = Key::for_char(character) {
            return Some(Self::Key { key, shifted });
        }
        let code = usize::from(charset::code_of(character)?);
        Some(Self::Code([code / 100, code / 10 % 10, code % 10].map(|digit| KEYPAD[digit])))
    }

    /// The key to hold, if any, and those to press in turn meanwhile.
    pub(crate) fn keys(&self) -> (Option<Key>, &[Key]) {
        match self {
            Self::Key { key, shifted } => (shifted.then_some(Key::LEFT_SHIFT), std::slice::from_ref(key)),
            Self::Code(digits) => (Some(Key::LEFT_ALT), digits),
        }
    }
}

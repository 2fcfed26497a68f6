//! The host's keys as the Archimedes's: by where they are, or by what they type.

use std::time::{Duration, Instant};

use syracuse_machine::Key;
use syracuse_timeline::Keystroke;
use winit::keyboard::{KeyCode, ModifiersState};

use super::places::{as_joystick, by_position, on_laptop_keypad};

const SHIFTS: [Key; 2] = [Key::LEFT_SHIFT, Key::RIGHT_SHIFT];
const TIME_FOR_A_CODE: Duration = Duration::from_millis(220);

pub struct HostKey {
    pub code: KeyCode,
    /// What is printed on the key.
    pub legend: Option<egui::Key>,
    /// What it types, with the modifiers held. That is empty for an accent that waits for its letter, and `None` for a
    /// key such as Return.
    pub text: Option<String>,
    pub pressed: bool,
    pub repeat: bool,
    pub modifiers: ModifiersState,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Switch {
    Key(Key, bool),
    /// What follows must wait until the guest has seen what came before.
    Pause,
    /// The guest's Caps Lock or Num Lock should be on, or off.
    Lock(Key, bool),
    Joystick(u8, bool),
}

/// How keys are to be taken just now.
#[derive(Clone, Copy, Default)]
pub struct KeyReading {
    pub by_symbol: bool,
    pub as_joystick: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A key, and whether its symbol needs Shift up or down.
    Key(Key, Option<bool>),
    Joystick(u8),
}

/// Remembers what each held key was pressed as, so that it is released as the same whatever has changed meanwhile.
#[derive(Default)]
pub struct KeyMap {
    pub laptop_keypad: bool,
    /// The characters that were pressed and that the Archimedes does not have, until the user has been told.
    pub untypeable: String,
    held: Vec<(KeyCode, Role)>,
    down: Vec<Key>,
    /// The last key went by symbol, so Shift must not change under a key that the guest has yet to see.
    is_typing: bool,
    hosts_caps_lock: bool,
    /// The machine starts with its own on.
    hosts_num_lock_is_off: bool,
    /// When a character was last typed by its code.
    last_code: Option<Instant>,
}

impl KeyMap {
    pub fn press(&mut self, key: &HostKey, reading: KeyReading) -> Vec<Switch> {
        if self.held.iter().any(|held| held.0 == key.code) {
            return Vec::new();
        }
        self.is_typing = reading.by_symbol;
        let mut switches = Vec::from_iter(self.follow_caps_lock(key).or(self.follow_num_lock(key)));
        let placed = by_position(key.code);
        let joystick = placed.and_then(as_joystick).filter(|_| reading.as_joystick);
        let keypad = placed.and_then(on_laptop_keypad).filter(|_| self.laptop_keypad);
        let is_on_keypad = keypad.is_some() || placed.is_some_and(|key| key.name().starts_with("Keypad"));
        // These have done their work on the host, in choosing the symbol.
        let chooses_symbols =
            key.code == KeyCode::AltRight || (cfg!(target_os = "macos") && key.code == KeyCode::AltLeft);
        match (joystick, key.text.as_deref().filter(|text| !is_on_keypad && !is_shortcut(key, text))) {
            (Some(switch), _) => {
                self.held.push((key.code, Role::Joystick(switch)));
                switches.push(Switch::Joystick(switch, true));
            }
            _ if reading.by_symbol && chooses_symbols => {}
            (_, Some(text)) if reading.by_symbol => {
                text.chars().for_each(|character| switches.extend(self.type_character(key.code, character)));
            }
            _ => switches.extend(keypad.or(placed).into_iter().flat_map(|placed| self.hold(key.code, placed, None))),
        }
        switches
    }

    pub fn release(&mut self, code: KeyCode) -> Vec<Switch> {
        match self.held.iter().position(|held| held.0 == code).map(|at| self.held.remove(at).1) {
            Some(Role::Joystick(switch)) => vec![Switch::Joystick(switch, false)],
            _ => self.settle(),
        }
    }

    /// Forgets every key, for when the machine has been told to let go of them all.
    pub fn clear(&mut self) {
        self.held.clear();
        self.down.clear();
    }

    /// macOS never reports Caps Lock, and no system does while another window has the keys. A letter's case tells.
    /// Only a change is passed on, since a program may have set the guest's as it needs it.
    fn follow_caps_lock(&mut self, key: &HostKey) -> Option<Switch> {
        self.hosts_caps_lock ^= key.code == KeyCode::CapsLock;
        let letter = key.text.as_deref()?.chars().next().filter(char::is_ascii_alphabetic)?;
        if !key.modifiers.is_empty() || letter.is_ascii_uppercase() == self.hosts_caps_lock {
            return None;
        }
        self.hosts_caps_lock = letter.is_ascii_uppercase();
        Some(Switch::Lock(Key::CAPS_LOCK, self.hosts_caps_lock))
    }

    /// Likewise, a key of the keypad tells by typing a digit or not. A game has its digits whatever the host's lock says.
    fn follow_num_lock(&mut self, key: &HostKey) -> Option<Switch> {
        self.hosts_num_lock_is_off ^= key.code == KeyCode::NumLock;
        let is_digit_key = by_position(key.code)?.name().strip_prefix("Keypad")?.parse::<u8>().is_ok();
        let is_off = key.text.as_deref().is_none_or(str::is_empty);
        if !is_digit_key || !self.is_typing || !key.modifiers.is_empty() || is_off == self.hosts_num_lock_is_off {
            return None;
        }
        self.hosts_num_lock_is_off = is_off;
        Some(Switch::Lock(Key::NUM_LOCK, !is_off))
    }

    /// The guest repeats a key that is held, but a character that goes by its code has none. So the host's repeats are
    /// passed on, as fast as they can be typed.
    pub fn repeats_now(&self, key: &HostKey) -> bool {
        let character = key.text.as_deref().and_then(|text| text.parse().ok());
        let has_code = matches!(character.and_then(Keystroke::of), Some(Keystroke::Code(_)));
        has_code && self.is_typing && self.last_code.is_some_and(|last| last.elapsed() >= TIME_FOR_A_CODE)
    }

    fn type_character(&mut self, code: KeyCode, character: char) -> Vec<Switch> {
        match Keystroke::of(character) {
            // Shift and Caps Lock give a letter its case on both machines alike.
            Some(Keystroke::Key { key, .. }) if character.is_ascii_alphabetic() => self.hold(code, key, None),
            Some(Keystroke::Key { key, shifted }) => self.hold(code, key, Some(shifted)),
            Some(Keystroke::Code(digits)) => self.type_code(digits),
            None => {
                self.untypeable.push(character);
                Vec::new()
            }
        }
    }

    fn hold(&mut self, code: KeyCode, key: Key, shift: Option<bool>) -> Vec<Switch> {
        // Two of the host's keys may share one of ours, as those for ' and " often do, and one may type two characters.
        let is_in_the_way =
            |&(other, role): &(KeyCode, Role)| other == code || matches!(role, Role::Key(it, _) if it == key);
        let mut switches = Vec::new();
        if self.is_typing && self.held.iter().any(is_in_the_way) {
            self.held.retain(|held| !is_in_the_way(held));
            switches = self.settle();
        }
        self.held.push((code, Role::Key(key, shift)));
        switches.extend(self.settle());
        switches
    }

    /// Nothing else may be down meanwhile. Only the modifiers come back, since any other key would type again.
    fn type_code(&mut self, digits: [Key; 3]) -> Vec<Switch> {
        self.last_code = Some(Instant::now());
        let mut switches = vec![Switch::Pause];
        switches.extend(self.down.drain(..).rev().map(|key| Switch::Key(key, false)));
        switches.push(Switch::Key(Key::LEFT_ALT, true));
        switches.extend(digits.into_iter().flat_map(|digit| [Switch::Key(digit, true), Switch::Key(digit, false)]));
        switches.extend([Switch::Key(Key::LEFT_ALT, false), Switch::Pause]);
        self.held.retain(|held| !matches!(held.1, Role::Key(key, _) if !key.is_modifier()));
        switches.extend(self.settle());
        switches
    }

    /// The changes that bring the machine's keys into line with the host's: releases first, then Shift.
    fn settle(&mut self) -> Vec<Switch> {
        let keys = self.held.iter().filter_map(|held| match held.1 {
            Role::Key(key, shift) => Some((key, shift)),
            Role::Joystick(_) => None,
        });
        let mut wanted: Vec<_> = keys.clone().map(|(key, _)| key).collect();
        match keys.rev().find(|(key, _)| !SHIFTS.contains(key)).and_then(|(_, shift)| shift) {
            Some(false) => wanted.retain(|key| !SHIFTS.contains(key)),
            Some(true) if !wanted.iter().any(|key| SHIFTS.contains(key)) => wanted.insert(0, Key::LEFT_SHIFT),
            Some(true) | None => {}
        }
        let has_shift = |keys: &[Key]| keys.iter().any(|key| SHIFTS.contains(key));
        let is_key_down = self.down.iter().any(|key| !key.is_modifier() && wanted.contains(key));
        let pause =
            (self.is_typing && is_key_down && has_shift(&wanted) != has_shift(&self.down)).then_some(Switch::Pause);
        let released = self.down.iter().rev().filter(|key| !wanted.contains(key)).map(|&key| Switch::Key(key, false));
        let pressed = wanted.iter().filter(|key| !self.down.contains(key)).map(|&key| Switch::Key(key, true));
        let changes = pause.into_iter().chain(released).chain(pressed).collect();
        self.down = wanted;
        changes
    }
}

/// Ctrl with a letter of another alphabet means the Latin letter in its place, as it does on the host.
fn is_shortcut(key: &HostKey, text: &str) -> bool {
    key.modifiers.control_key() && !text.is_ascii()
}

#[cfg(test)]
mod tests {
    use super::*;

    const BY_SYMBOL: KeyReading = KeyReading { by_symbol: true, as_joystick: false };

    fn key(code: KeyCode, text: Option<&str>) -> HostKey {
        let text = text.map(str::to_owned);
        let modifiers = ModifiersState::empty();
        HostKey { code, legend: None, text, pressed: true, repeat: false, modifiers }
    }

    #[test]
    fn a_symbol_gets_the_shift_that_the_archimedes_needs() {
        // A French keyboard's colon needs no Shift.
        let mut map = KeyMap::default();
        let pressed = map.press(&key(KeyCode::Period, Some(":")), BY_SYMBOL);
        assert_eq!(pressed, [Switch::Key(Key::LEFT_SHIFT, true), Switch::Key(Key::SEMICOLON, true)]);
        assert_eq!(
            map.release(KeyCode::Period),
            [Switch::Key(Key::SEMICOLON, false), Switch::Key(Key::LEFT_SHIFT, false)]
        );
    }

    #[test]
    fn a_symbol_loses_the_shift_that_the_host_needed() {
        // A British keyboard's pound sign is Shift and 3.
        let mut map = KeyMap::default();
        map.press(&key(KeyCode::ShiftRight, None), BY_SYMBOL);
        let pressed = map.press(&key(KeyCode::Digit3, Some("£")), BY_SYMBOL);
        assert_eq!(pressed, [Switch::Key(Key::RIGHT_SHIFT, false), Switch::Key(Key::POUND, true)]);
        assert_eq!(map.release(KeyCode::ShiftRight), []);
        assert_eq!(map.release(KeyCode::Digit3), [Switch::Key(Key::POUND, false)]);
    }

    #[test]
    fn a_key_is_released_as_what_it_was_pressed_as() {
        let mut map = KeyMap { laptop_keypad: true, ..KeyMap::default() };
        assert_eq!(
            map.press(&key(KeyCode::KeyJ, Some("j")), KeyReading::default()),
            [Switch::Key(Key::KEYPAD_1, true)]
        );
        map.laptop_keypad = false;
        assert_eq!(map.release(KeyCode::KeyJ), [Switch::Key(Key::KEYPAD_1, false)]);
    }

    #[test]
    fn a_character_that_goes_by_its_code_repeats_as_fast_as_it_can_be_typed() {
        let mut map = KeyMap::default();
        let umlaut = key(KeyCode::Quote, Some("ä"));
        map.press(&umlaut, BY_SYMBOL);
        map.last_code = Some(Instant::now() + Duration::from_secs(600));
        assert!(!map.repeats_now(&umlaut));
        map.last_code = Instant::now().checked_sub(TIME_FOR_A_CODE);
        assert!(map.repeats_now(&umlaut) && !map.repeats_now(&key(KeyCode::KeyX, Some("x"))));
    }

    #[test]
    fn a_num_lock_that_started_the_other_way_is_told_from_the_keypad() {
        let mut map = KeyMap::default();
        map.press(&key(KeyCode::NumLock, None), BY_SYMBOL);
        assert_eq!(map.press(&key(KeyCode::Numpad1, Some("1")), BY_SYMBOL)[0], Switch::Lock(Key::NUM_LOCK, true));
        assert_eq!(map.press(&key(KeyCode::Numpad2, None), KeyReading::default()), [Switch::Key(Key::KEYPAD_2, true)]);
    }

    #[test]
    fn a_caps_lock_that_the_host_does_not_report_is_told_from_the_letters() {
        let mut map = KeyMap::default();
        let mut first_switch = |code, text| {
            let switches = map.press(&key(code, text), BY_SYMBOL);
            map.release(code);
            switches[0]
        };
        assert_eq!(first_switch(KeyCode::KeyA, Some("A")), Switch::Lock(Key::CAPS_LOCK, true));
        assert_eq!(first_switch(KeyCode::KeyA, Some("A")), Switch::Key(Key::A, true));
        assert_eq!(first_switch(KeyCode::KeyA, Some("a")), Switch::Lock(Key::CAPS_LOCK, false));
        // One that it does report is not pressed twice.
        assert_eq!(first_switch(KeyCode::CapsLock, None), Switch::Key(Key::CAPS_LOCK, true));
        assert_eq!(first_switch(KeyCode::KeyA, Some("A")), Switch::Key(Key::A, true));
    }
}

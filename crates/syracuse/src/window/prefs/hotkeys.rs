//! The app's actions, and the chords that call them up.

use std::collections::BTreeMap;
use std::fmt;

use egui::Key;
use winit::keyboard::ModifiersState;

macro_rules! actions {
    ($($action:ident $name:literal $label:literal $key:expr,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Action { $($action),+ }

        impl Action {
            pub const ALL: &[Self] = &[$(Self::$action),+];
            /// The name in the settings file, the label, and the key that goes with the usual modifiers.
            const DETAILS: &[(&str, &str, Option<Key>)] = &[$(($name, $label, $key)),+];
        }
    };
}

actions! {
    Menu "menu" "Go to the menus" Some(Key::A),
    Open "open" "Open…" Some(Key::O),
    Library "library" "Library" Some(Key::G),
    Settings "settings" "Settings…" Some(Key::Comma),
    Quit "quit" "Quit" Some(Key::Q),
    Pause "pause" "Pause" Some(Key::P),
    NextFrame "next-frame" "Advance one frame" Some(Key::N),
    Turbo "turbo" "Turbo" Some(Key::T),
    Rewind "rewind" "Rewind (hold)" Some(Key::R),
    Reset "reset" "Press the reset button" None,
    SaveState "save-state" "Save state" Some(Key::S),
    LoadState "load-state" "Load state" Some(Key::L),
    UndoLoad "undo-load" "Undo a load or a reset" Some(Key::Z),
    NextDisc "next-disc" "Next disc of the set" Some(Key::E),
    Screenshot "screenshot" "Take a screenshot" Some(Key::X),
    Record "record" "Record video" Some(Key::W),
    FullScreen "full-screen" "Full screen" Some(Key::F),
    Mute "mute" "Mute" Some(Key::H),
    Mouse "mouse" "Capture the mouse" Some(Key::M),
    Paste "paste" "Paste as typing" Some(Key::V),
    Break "break" "Press Break" Some(Key::B),
    Copy "copy" "Press Copy" Some(Key::C),
    Keypad "keypad" "Laptop keypad" Some(Key::K),
    Debugger "debugger" "Debugger" Some(Key::D),
}

impl Action {
    pub fn name(self) -> &'static str {
        Self::DETAILS[self as usize].0
    }

    pub fn label(self) -> &'static str {
        Self::DETAILS[self as usize].1
    }

    pub fn plain_label(self) -> &'static str {
        self.label().trim_end_matches('…')
    }

    /// The user's chord, which may be none at all. One that cannot be read leaves the usual one in force.
    pub fn chord(self, bindings: &Bindings) -> Option<Chord> {
        // One that the user has given to another action is theirs, though a later version has a use for it.
        let is_given_away = |usual: &Chord| bindings.values().any(|text| Chord::parse(text) == Some(*usual));
        let usual = Self::DETAILS[self as usize].2.map(Chord::usual).filter(|usual| !is_given_away(usual));
        match bindings.get(self.name()) {
            Some(text) if text.is_empty() => None,
            Some(text) => Chord::parse(text).or(usual),
            None => usual,
        }
    }

    pub fn for_chord(chord: Chord, bindings: &Bindings) -> Option<Self> {
        Self::ALL.iter().copied().find(|action| action.chord(bindings) == Some(chord))
    }

    /// A sentence for each action whose chord another has taken, as can happen in a settings file.
    pub fn clashes(bindings: &Bindings) -> Vec<String> {
        let clash = |&action: &Self| {
            let chord = Chord::parse(bindings.get(action.name())?)?;
            let owner = Self::for_chord(chord, bindings).filter(|&owner| owner != action)?;
            Some(format!("{chord} is taken by “{}”, so “{}” has no hotkey", owner.plain_label(), action.plain_label()))
        };
        Self::ALL.iter().filter_map(clash).collect()
    }

    /// Gives this action a chord, taking it from any other.
    pub fn bind(self, chord: Option<Chord>, bindings: &mut Bindings) {
        if let Some(other) = chord.and_then(|chord| Self::for_chord(chord, bindings)) {
            bindings.insert(other.name().to_owned(), String::new());
        }
        bindings.insert(self.name().to_owned(), chord.map(|chord| chord.to_string()).unwrap_or_default());
    }

    pub fn reset_all(bindings: &mut Bindings) {
        for action in Self::ALL {
            // Written out, because keys that are merely absent would survive in the file.
            if let Some(text) = bindings.get_mut(action.name()) {
                *text = action.chord(&Bindings::new()).map(|chord| chord.to_string()).unwrap_or_default();
            }
        }
    }
}

pub type Bindings = BTreeMap<String, String>;

const MODIFIERS: [(ModifiersState, &str); 4] = [
    (ModifiersState::CONTROL, "Ctrl"),
    (ModifiersState::SUPER, "Cmd"),
    (ModifiersState::ALT, "Alt"),
    (ModifiersState::SHIFT, "Shift"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chord {
    pub modifiers: ModifiersState,
    pub key: Key,
}

impl Chord {
    pub fn usual(key: Key) -> Self {
        let modifiers = match (cfg!(target_os = "macos"), key) {
            // The system keeps Cmd+H for hiding the app.
            (true, Key::H) => ModifiersState::SUPER | ModifiersState::ALT | ModifiersState::SHIFT,
            (true, _) => ModifiersState::SUPER,
            (false, _) => ModifiersState::CONTROL | ModifiersState::SHIFT,
        };
        Self { modifiers, key }
    }

    /// Whether the machine would otherwise get it as typing.
    pub fn is_plain(self) -> bool {
        (self.modifiers - ModifiersState::SHIFT).is_empty()
    }

    fn parse(text: &str) -> Option<Self> {
        let mut parts = text.rsplit('+').map(str::trim);
        let name = parts.next()?;
        let key =
            Key::ALL.iter().copied().find(|key| key.name().eq_ignore_ascii_case(name)).or(Key::from_name(name))?;
        let modifiers = parts.try_fold(ModifiersState::empty(), |held, part| {
            Some(held | MODIFIERS.iter().find(|(_, name)| name.eq_ignore_ascii_case(part))?.0)
        })?;
        Some(Self { modifiers, key })
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (_, name) in MODIFIERS.iter().filter(|(modifier, _)| self.modifiers.contains(*modifier)) {
            write!(formatter, "{name}+")?;
        }
        formatter.write_str(if self.key == Key::Comma { "," } else { self.key.name() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_chord_is_unique_and_reads_back() {
        let none = Bindings::new();
        for &action in Action::ALL {
            if let Some(chord) = action.chord(&none) {
                assert_eq!(Action::for_chord(chord, &none), Some(action));
                assert_eq!(Chord::parse(&chord.to_string()), Some(chord));
            }
        }
    }

    #[test]
    fn rebinding_takes_a_chord_from_its_owner() {
        let mut bindings = Bindings::new();
        let chord = Chord::usual(Key::O);
        Action::Pause.bind(Some(chord), &mut bindings);
        assert_eq!((Action::for_chord(chord, &bindings), Action::Open.chord(&bindings)), (Some(Action::Pause), None));
        Action::reset_all(&mut bindings);
        assert_eq!(Action::for_chord(chord, &bindings), Some(Action::Open));
    }

    #[test]
    fn chords_are_read_as_people_write_them() {
        let chord = Chord { modifiers: ModifiersState::ALT | ModifiersState::SHIFT, key: Key::F4 };
        assert_eq!(Chord::parse("shift + ALT + f4"), Some(chord));
        assert_eq!(Chord::parse("Hyper+X"), None);
    }
}

//! The app's actions, and the chords that call them up.

use std::collections::BTreeMap;
use std::fmt;

use egui::Key;
use syracuse_debug::nearest;
use syracuse_media::text::printable;
use winit::keyboard::ModifiersState;

macro_rules! actions {
    ($($action:ident $name:literal $label:literal $key:expr,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum AppAction { $($action),+ }

        impl AppAction {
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
    Reload "reload" "Reload the program" Some(Key::F5),
    Watch "watch" "Watch for changes" None,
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

impl AppAction {
    fn name(self) -> &'static str {
        Self::DETAILS[self as usize].0
    }

    pub fn label(self) -> &'static str {
        Self::DETAILS[self as usize].1
    }

    pub fn plain_label(self) -> &'static str {
        self.label().trim_end_matches('…')
    }

    fn usual_chord(self) -> Option<Chord> {
        Self::DETAILS[self as usize].2.map(Chord::usual)
    }
}

/// From an action's name to a chord such as `Ctrl+Shift+O`, or to nothing. Actions left out have their usual one.
type Bindings = BTreeMap<String, String>;

/// The chord that each action has.
#[derive(Clone, Debug, PartialEq)]
pub struct Hotkeys {
    bindings: Bindings,
    /// What the bindings come to, in the order of [`AppAction::ALL`].
    chords: Vec<Option<Chord>>,
}

impl Default for Hotkeys {
    fn default() -> Self {
        Self::new(Bindings::new())
    }
}

impl Hotkeys {
    pub(super) fn new(bindings: Bindings) -> Self {
        let chosen: Vec<Chord> =
            AppAction::ALL.iter().filter_map(|action| Chord::parse(bindings.get(action.name())?)).collect();
        let chord_of = |action: &AppAction| {
            // A chord that the user has given to one action is no longer another's usual one.
            let usual = action.usual_chord().filter(|usual| !chosen.contains(usual));
            match bindings.get(action.name()) {
                Some(text) if text.is_empty() => None,
                Some(text) => Chord::parse(text).or(usual),
                None => usual,
            }
        };
        let chords = AppAction::ALL.iter().map(chord_of).collect();
        Self { bindings, chords }
    }

    /// As the settings file has them.
    pub fn bindings(&self) -> &Bindings {
        &self.bindings
    }

    pub fn chord(&self, action: AppAction) -> Option<Chord> {
        self.chords[action as usize]
    }

    /// The action's chord in words, or an empty string.
    pub fn shortcut(&self, action: AppAction) -> String {
        text_of(self.chord(action))
    }

    pub fn action(&self, chord: Chord) -> Option<AppAction> {
        AppAction::ALL.iter().copied().find(|&action| self.chord(action) == Some(chord))
    }

    /// A sentence for each thing that is wrong with the settings file's hotkeys.
    pub fn mistakes(&self) -> Vec<String> {
        let names = || AppAction::ALL.iter().map(|action| action.name());
        let mut mistakes = Vec::new();
        for (name, chord) in &self.bindings {
            if !names().any(|known| known == name) {
                let hint = nearest(name, names()).map_or(String::new(), |meant| format!("; did you mean {meant}?"));
                mistakes.push(format!("settings.toml: hotkeys.{name} is not an action, so it is ignored{hint}"));
            } else if !chord.is_empty() && Chord::parse(chord).is_none() {
                mistakes.push(format!("settings.toml: hotkeys.{name} cannot be {chord:?}; write it like \"Alt+F9\""));
            }
        }
        mistakes.iter().map(|mistake| printable(mistake)).chain(self.clashes()).collect()
    }

    /// The actions whose chords others have taken.
    fn clashes(&self) -> Vec<String> {
        let clash = |&action: &AppAction| {
            let chord = self.chord(action)?;
            let owner = self.action(chord).filter(|&owner| owner != action)?;
            Some(format!("{chord} is taken by “{}”, so “{}” has no hotkey", owner.plain_label(), action.plain_label()))
        };
        AppAction::ALL.iter().filter_map(clash).collect()
    }

    /// Gives an action a chord, taking it from any other.
    pub fn bind(&mut self, action: AppAction, chord: Option<Chord>) {
        let mut bindings = self.bindings.clone();
        if let Some(other) = chord.and_then(|chord| self.action(chord)) {
            bindings.insert(other.name().to_owned(), String::new());
        }
        bindings.insert(action.name().to_owned(), text_of(chord));
        *self = Self::new(bindings);
    }

    /// Gives every action its usual chord.
    pub fn reset(&mut self) {
        let mut bindings = self.bindings.clone();
        for action in AppAction::ALL {
            // Written out, because keys that are merely absent would survive in the file.
            if let Some(text) = bindings.get_mut(action.name()) {
                *text = text_of(action.usual_chord());
            }
        }
        *self = Self::new(bindings);
    }
}

fn text_of(chord: Option<Chord>) -> String {
    chord.map(|chord| chord.to_string()).unwrap_or_default()
}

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
            // And Cmd+F5 for its screen reader.
            (true, Key::F5) => ModifiersState::SUPER | ModifiersState::SHIFT,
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
    fn a_misspelt_action_or_chord_is_reported_and_takes_nothing() {
        let taken = Chord::usual(Key::O).to_string();
        let bindings = [("puase", taken.as_str()), ("mute", "Ctrl+Nope"), ("turbo", "")];
        let hotkeys = Hotkeys::new(bindings.map(|(name, chord)| (name.to_owned(), chord.to_owned())).into());
        let mistakes = hotkeys.mistakes();
        assert_eq!(mistakes.len(), 2, "{mistakes:?}");
        assert!(mistakes[0].contains("hotkeys.mute cannot be") && mistakes[1].ends_with("did you mean pause?"));
        assert_eq!(hotkeys.action(Chord::usual(Key::O)), Some(AppAction::Open));
    }

    #[test]
    fn every_usual_chord_is_unique_and_reads_back() {
        let usual = Hotkeys::default();
        for &action in AppAction::ALL {
            if let Some(chord) = usual.chord(action) {
                assert_eq!(usual.action(chord), Some(action));
                assert_eq!(Chord::parse(&chord.to_string()), Some(chord));
            }
        }
    }

    #[test]
    fn rebinding_takes_a_chord_from_its_owner() {
        let mut hotkeys = Hotkeys::default();
        let chord = Chord::usual(Key::O);
        hotkeys.bind(AppAction::Pause, Some(chord));
        assert_eq!((hotkeys.action(chord), hotkeys.chord(AppAction::Open)), (Some(AppAction::Pause), None));
        hotkeys.reset();
        assert_eq!(hotkeys.action(chord), Some(AppAction::Open));
    }

    #[test]
    fn chords_are_read_as_people_write_them() {
        let chord = Chord { modifiers: ModifiersState::ALT | ModifiersState::SHIFT, key: Key::F4 };
        assert_eq!(Chord::parse("shift + ALT + f4"), Some(chord));
        assert_eq!(Chord::parse("Hyper+X"), None);
    }
}

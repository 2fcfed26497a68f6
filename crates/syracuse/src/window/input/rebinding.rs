//! Giving an action the next chord that is pressed.

use egui::Key;

use crate::window::prefs::hotkeys::{AppAction, Chord, Hotkeys};

/// An action that waits for its new chord.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rebinding {
    pub action: AppAction,
    /// The last chord that was pressed, if it is in use. It has to be pressed twice.
    pub clash: Option<Clash>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clash {
    pub chord: Chord,
    /// `None` if the chord is typing, which belongs to the machine.
    pub owner: Option<AppAction>,
}

/// What a chord does to the action that waits for it.
#[derive(Clone, Copy, PartialEq)]
enum ChordEffect {
    Cancel,
    Unbind,
    Bind,
}

impl Rebinding {
    pub fn of(action: AppAction) -> Self {
        Self { action, clash: None }
    }

    /// Returns the rebinding if it has to go on waiting.
    pub fn press(self, chord: Chord, hotkeys: &mut Hotkeys) -> Option<Self> {
        let effect = match (chord.modifiers.is_empty(), chord.key) {
            (true, Key::Escape) => ChordEffect::Cancel,
            (true, Key::Backspace | Key::Delete) => ChordEffect::Unbind,
            _ => ChordEffect::Bind,
        };
        let owner = hotkeys.action(chord).filter(|&owner| owner != self.action);
        let is_in_use = owner.is_some() || (chord.is_plain() && effect == ChordEffect::Bind);
        let clash = Some(Clash { chord, owner });
        if is_in_use && self.clash != clash {
            return Some(Self { clash, ..self });
        }
        match effect {
            ChordEffect::Cancel => {}
            ChordEffect::Unbind => hotkeys.bind(self.action, None),
            ChordEffect::Bind => hotkeys.bind(self.action, Some(chord)),
        }
        None
    }
}

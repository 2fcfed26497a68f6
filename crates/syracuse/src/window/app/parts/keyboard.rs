//! The host's keyboard: what is held, and whom it is meant for.

use std::time::{Duration, Instant};

use winit::keyboard::KeyCode;

use crate::window::input::keys::{HostKey, KeyMap, Switch};
use crate::window::prefs::hotkeys::Chord;

/// Keys pressed this soon after a dialog has interrupted a game were meant for the game.
const REACTION_TIME: Duration = Duration::from_millis(600);

pub const MODIFIERS: [KeyCode; 8] = {
    use KeyCode::*;
    [ShiftLeft, ShiftRight, ControlLeft, ControlRight, AltLeft, AltRight, SuperLeft, SuperRight]
};

/// The chord that a key completes, which a modifier never does.
pub fn chord_of(key: &HostKey) -> Option<Chord> {
    let legend = key.legend.filter(|_| !MODIFIERS.contains(&key.code))?;
    Some(Chord { modifiers: key.modifiers, key: legend })
}

#[derive(Default)]
pub struct HostKeyboard {
    pub map: KeyMap,
    /// With the debugger open, the picture has been clicked.
    pub on_picture: bool,
    /// When a dialog last came up that the user had not asked for.
    pub interrupted: Option<Instant>,
    /// The key of the rewind hotkey, while it is held.
    pub rewind_key: Option<KeyCode>,
    belonged_to_machine: bool,
}

impl HostKeyboard {
    pub fn release(&mut self, codes: &[KeyCode]) -> Vec<Switch> {
        codes.iter().flat_map(|&code| self.map.release(code)).collect()
    }

    /// Whether a key would answer a dialog, but was more likely meant for the game that the dialog interrupted.
    pub fn is_accidental_answer(&self, key: &HostKey) -> bool {
        let would_answer = matches!(key.code, KeyCode::Space | KeyCode::Enter | KeyCode::NumpadEnter | KeyCode::Escape);
        would_answer && (key.repeat || self.interrupted.is_some_and(|at| at.elapsed() < REACTION_TIME))
    }

    /// Notes whether the machine has the keyboard, and returns whether it has just lost it.
    pub fn note_owner(&mut self, belongs_to_machine: bool) -> bool {
        std::mem::replace(&mut self.belonged_to_machine, belongs_to_machine) && !belongs_to_machine
    }
}

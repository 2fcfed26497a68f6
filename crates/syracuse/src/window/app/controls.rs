//! Who gets each key and click: a hotkey, the app's own controls or the machine.

use std::time::{Duration, Instant};

use egui::{PointerButton, Vec2};
use syracuse_machine::{Input, Key, Time};
use winit::keyboard::{KeyCode, ModifiersState};

use super::App;
use crate::window::emulator::Command;
use crate::window::input::hotkeys::{Action, Chord};
use crate::window::input::keys::{KeyMap, Switch};

/// The machine's counts for one of the host's, at 100% sensitivity. Mice have become much finer since 1987.
const COUNTS_PER_HOST_COUNT: f32 = 0.25;

/// Keys pressed this soon after a dialog has interrupted a game were meant for the game.
const REACTION_TIME: Duration = Duration::from_millis(600);
/// The system looks for Shift or Ctrl well into its start.
const HELD_AFTER_BREAK: Time = Time::from_secs(4);

const MODIFIERS: [KeyCode; 8] = {
    use KeyCode::*;
    [ShiftLeft, ShiftRight, ControlLeft, ControlRight, AltLeft, AltRight, SuperLeft, SuperRight]
};

pub(in crate::window) struct HostKey {
    pub code: KeyCode,
    /// What is printed on the key.
    pub legend: Option<egui::Key>,
    /// What it types, with the modifiers held.
    pub symbol: Option<char>,
    pub pressed: bool,
    pub repeat: bool,
    pub modifiers: ModifiersState,
}

#[derive(Default)]
pub(in crate::window) struct Keyboard {
    pub map: KeyMap,
    /// The action whose new chord is the next one pressed.
    pub rebinding: Option<Action>,
    /// With the debugger open, the picture has been clicked.
    pub on_picture: bool,
    /// When a dialog last came up that the user had not asked for.
    pub interrupted: Option<Instant>,
    rewind_key: Option<KeyCode>,
    was_machines: bool,
}

impl Keyboard {
    pub(super) fn is_rewinding(&self) -> bool {
        self.rewind_key.is_some()
    }
}

#[derive(Default)]
pub(in crate::window) struct Mouse {
    pub captured: bool,
    /// Where the guest's pointer was last sent.
    pub followed_to: Option<egui::Pos2>,
    /// Each button that is down, and what it was pressed as.
    held: Vec<(PointerButton, Key)>,
}

/// Opened on first use, and then kept: on X11, what was copied lasts only as long as its owner.
#[derive(Default)]
pub(in crate::window) struct Clipboard(Option<arboard::Clipboard>);

impl Clipboard {
    fn open(&mut self) -> Option<&mut arboard::Clipboard> {
        if self.0.is_none() {
            self.0 = arboard::Clipboard::new().ok();
        }
        self.0.as_mut()
    }

    pub(in crate::window) fn read(&mut self) -> Option<String> {
        self.open()?.get_text().ok()
    }

    pub(in crate::window) fn write(&mut self, text: &str) {
        let _ = self.open().map(|clipboard| clipboard.set_text(text));
    }
}

impl App {
    /// Whether something of the app's own stands in front of the machine.
    pub(in crate::window) fn is_covered(&self) -> bool {
        !self.dialogs.is_empty()
            || self.file_dialog.is_open()
            || self.views.covers_machine()
            || egui::Popup::is_any_open(&self.ctx)
    }

    pub(in crate::window) fn machine_has_keyboard(&self) -> bool {
        !self.is_covered() && (!self.debugger_is_open() || self.keyboard.on_picture)
    }

    /// Returns whether the key has been used up; if not, it is egui's.
    pub(in crate::window) fn key(&mut self, key: &HostKey) -> bool {
        if !key.pressed {
            self.keyboard.rewind_key.take_if(|code| *code == key.code);
            self.release(&[key.code]);
            return false;
        }
        let is_modifier = MODIFIERS.contains(&key.code);
        let chord = key.legend.filter(|_| !is_modifier).map(|legend| Chord { modifiers: key.modifiers, key: legend });
        if let Some(action) = self.keyboard.rebinding {
            chord.into_iter().filter(|_| !key.repeat).for_each(|chord| self.rebind(action, chord));
            return true;
        }
        if let Some(action) = chord.and_then(|chord| Action::for_chord(chord, &self.prefs.hotkeys))
            // A text field keeps its own Copy and Paste.
            && !(matches!(action, Action::Paste | Action::Copy) && self.ctx.text_edit_focused())
        {
            if !key.repeat || action == Action::NextFrame {
                // The machine has seen the chord's modifiers go down. Other keys may be held through a frame.
                if action == Action::NextFrame {
                    self.release(&MODIFIERS);
                } else {
                    self.release_everything();
                }
                self.keyboard.rewind_key = (action == Action::Rewind).then_some(key.code);
                self.perform(action);
            }
            return true;
        }
        if !self.machine_has_keyboard() {
            let would_answer =
                matches!(key.code, KeyCode::Space | KeyCode::Enter | KeyCode::NumpadEnter | KeyCode::Escape);
            let is_unmeant = key.repeat || self.keyboard.interrupted.is_some_and(|at| at.elapsed() < REACTION_TIME);
            return !self.dialogs.is_empty() && would_answer && is_unmeant;
        }
        // The system's own shortcuts often swallow the release.
        if !key.repeat && !key.modifiers.super_key() {
            self.views.invited &= is_modifier;
            let changes = self.keyboard.map.press(key.code, key.symbol, &self.prefs.input);
            self.send_switches(changes);
        }
        true
    }

    fn rebind(&mut self, action: Action, chord: Chord) {
        match (chord.modifiers.is_empty(), chord.key) {
            (true, egui::Key::Escape) => {}
            (true, egui::Key::Backspace | egui::Key::Delete) => action.bind(None, &mut self.prefs.hotkeys),
            _ => action.bind(Some(chord), &mut self.prefs.hotkeys),
        }
        self.keyboard.rebinding = None;
        self.ctx.request_repaint();
    }

    fn send_switches(&self, switches: Vec<Switch>) {
        switches.into_iter().for_each(|switch| self.emulator.send(Command::Switch(switch)));
    }

    pub(in crate::window) fn tap(&self, key: Key) {
        self.send_switches(vec![Switch::Key(key, true), Switch::Key(key, false)]);
    }

    pub(in crate::window) fn press_break_with(&self, modifier: Key) {
        self.emulator.act(move |session| {
            let now = session.machine().now();
            for (after, key, down) in [
                (Time::ZERO, modifier, true),
                (Time::from_millis(100), Key::BREAK, true),
                (Time::from_millis(200), Key::BREAK, false),
                (HELD_AFTER_BREAK, modifier, false),
            ] {
                session.debugger_mut().schedule(now + after, Input::Key { key, down });
            }
        });
    }

    fn release(&mut self, codes: &[KeyCode]) {
        let changes = codes.iter().flat_map(|&code| self.keyboard.map.release(code)).collect();
        self.send_switches(changes);
    }

    fn release_everything(&mut self) {
        self.keyboard.map.clear();
        self.mouse.held.clear();
        self.emulator.send(Command::ReleaseAll);
    }

    pub(in crate::window) fn set_focused(&mut self, focused: bool) {
        self.display.focused = focused;
        if !focused {
            (self.mouse.captured, self.keyboard.rewind_key) = (false, None);
            self.release_everything();
        }
    }

    /// Lets go of the keys and the mouse when something has come between the user and the machine.
    pub(super) fn settle_controls(&mut self) {
        let is_machines = self.machine_has_keyboard();
        if std::mem::replace(&mut self.keyboard.was_machines, is_machines) && !is_machines {
            self.release_everything();
        }
        self.mouse.captured &= is_machines;
    }

    pub(in crate::window) fn raw_mouse_motion(&self, host_counts: Vec2) {
        if self.mouse.captured {
            let scale = COUNTS_PER_HOST_COUNT * self.prefs.input.sensitivity.min(1000) as f32 / 100.0;
            self.emulator.move_mouse(host_counts * scale);
        }
    }

    pub(in crate::window) fn mouse_button(&mut self, button: PointerButton, pressed: bool, shift: bool) {
        if let Some(at) = self.mouse.held.iter().position(|held| held.0 == button) {
            let (_, key) = self.mouse.held.remove(at);
            self.send_switches(vec![Switch::Key(key, false)]);
        }
        let key = match button {
            _ if !pressed => return,
            PointerButton::Primary => Key::SELECT,
            PointerButton::Middle => Key::MENU,
            PointerButton::Secondary if self.prefs.input.trackpad && !shift => Key::MENU,
            PointerButton::Secondary => Key::ADJUST,
            PointerButton::Extra1 | PointerButton::Extra2 => return,
        };
        if self.prefs.input.trackpad && key == Key::ADJUST {
            // Shift has only chosen the button.
            self.release(&[KeyCode::ShiftLeft, KeyCode::ShiftRight]);
        }
        self.mouse.held.push((button, key));
        self.send_switches(vec![Switch::Key(key, true)]);
    }

    pub(in crate::window) fn machine_holds_a_button(&self) -> bool {
        !self.mouse.held.is_empty()
    }
}

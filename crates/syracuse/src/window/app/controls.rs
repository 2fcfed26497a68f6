//! Who gets each key and click: a hotkey, the app's own controls or the machine.

use std::time::{Duration, Instant};

use egui::{MouseWheelUnit, PointerButton, Vec2};
use syracuse_machine::{Input, Key, Time};
use winit::keyboard::KeyCode;

use super::App;
use crate::window::emulator::Command;
use crate::window::input::keys::{HostKey, KeyMap, Reading, Switch};
use crate::window::input::pointer::Pointer;
use crate::window::prefs::KeyMode;
use crate::window::prefs::hotkeys::{Action, Chord};

/// The machine's counts for one of the host's, at 100% sensitivity. Mice have become much finer since 1987.
const COUNTS_PER_HOST_COUNT: f32 = 0.25;
/// A trackpad's scrolling is measured in points.
const POINTS_PER_NOTCH: f32 = 60.0;

/// Keys pressed this soon after a dialog has interrupted a game were meant for the game.
const REACTION_TIME: Duration = Duration::from_millis(600);
/// The system looks for Shift or Ctrl well into its start.
const HELD_AFTER_BREAK: Time = Time::from_secs(4);

const MODIFIERS: [KeyCode; 8] = {
    use KeyCode::*;
    [ShiftLeft, ShiftRight, ControlLeft, ControlRight, AltLeft, AltRight, SuperLeft, SuperRight]
};

#[derive(Default)]
pub struct Keyboard {
    pub map: KeyMap,
    /// The action whose new chord is the next one pressed.
    pub rebinding: Option<Action>,
    /// The chord that was last pressed for it, and the action that has that already, or else the machine.
    pub taken: Option<(Chord, Option<Action>)>,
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
pub struct Mouse {
    pub captured: bool,
    pub device: Pointer,
    /// Where the guest's pointer was last sent.
    pub followed_to: Option<egui::Pos2>,
    /// Each button that is down, and what it was pressed as.
    held: Vec<(PointerButton, Key)>,
}

/// Opened on first use, and then kept: on X11, what was copied lasts only as long as its owner.
#[derive(Default)]
pub struct Clipboard(Option<arboard::Clipboard>);

impl Clipboard {
    fn open(&mut self) -> Option<&mut arboard::Clipboard> {
        if self.0.is_none() {
            self.0 = arboard::Clipboard::new().ok();
        }
        self.0.as_mut()
    }

    pub fn read(&mut self) -> Option<String> {
        self.open()?.get_text().ok()
    }

    pub fn write(&mut self, text: &str) {
        let _ = self.open().map(|clipboard| clipboard.set_text(text));
    }
}

impl App {
    /// Whether something of the app's own stands in front of the machine.
    pub fn is_covered(&self) -> bool {
        !self.dialogs.is_empty()
            || self.file_dialog.is_open()
            || self.views.covers_machine()
            || egui::Popup::is_any_open(&self.ctx)
    }

    pub fn machine_has_keyboard(&self) -> bool {
        !self.is_covered() && (!self.debugger_is_open() || self.keyboard.on_picture)
    }

    /// Returns whether the key has been used up; if not, it is egui's.
    pub fn key(&mut self, key: &HostKey) -> bool {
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
            // A text field keeps its own Copy, Paste and Undo.
            && !(matches!(action, Action::Paste | Action::Copy | Action::UndoLoad) && self.is_editing_text())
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
        if (!key.repeat || self.keyboard.map.repeats_now(key)) && !key.modifiers.super_key() {
            self.views.invited &= is_modifier;
            let reading = self.key_reading();
            let changes = self.keyboard.map.press(key, reading);
            self.send_switches(changes);
            let untypeable = std::mem::take(&mut self.keyboard.map.untypeable);
            self.report_untypeable(&untypeable);
        }
        true
    }

    fn is_editing_text(&self) -> bool {
        let focused = self.ctx.memory(|memory| memory.focused());
        focused.is_some_and(|id| egui::TextEdit::load_state(&self.ctx, id).is_some())
    }

    fn key_reading(&self) -> Reading {
        let by_symbol = match self.prefs.input.keys {
            KeyMode::Auto => self.emulator.status().gauges.takes_text,
            KeyMode::Position => false,
            KeyMode::Symbol => true,
        };
        Reading { by_symbol, as_joystick: self.prefs.input.keys_as_joystick }
    }

    fn rebind(&mut self, action: Action, chord: Chord) {
        // One that is taken has to be pressed twice.
        let owner = Action::for_chord(chord, &self.prefs.hotkeys).filter(|&owner| owner != action);
        let is_answer = chord.modifiers.is_empty()
            && [egui::Key::Escape, egui::Key::Backspace, egui::Key::Delete].contains(&chord.key);
        let taken = (owner.is_some() || (chord.is_plain() && !is_answer)).then_some((chord, owner));
        self.keyboard.taken = taken.filter(|_| self.keyboard.taken != taken);
        self.ctx.request_repaint();
        if self.keyboard.taken.is_some() {
            return;
        }
        match (chord.modifiers.is_empty(), chord.key) {
            (true, egui::Key::Escape) => {}
            (true, egui::Key::Backspace | egui::Key::Delete) => action.bind(None, &mut self.prefs.hotkeys),
            _ => action.bind(Some(chord), &mut self.prefs.hotkeys),
        }
        self.keyboard.rebinding = None;
    }

    fn send_switches(&self, switches: Vec<Switch>) {
        switches.into_iter().for_each(|switch| self.emulator.send(Command::Switch(switch)));
    }

    pub fn tap(&self, key: Key) {
        self.send_switches(vec![Switch::Key(key, true), Switch::Key(key, false)]);
    }

    pub fn press_break_with(&self, modifier: Key) {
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

    pub fn set_focused(&mut self, focused: bool) {
        self.display.focused = focused;
        if !focused {
            self.mouse.captured = false;
            self.keyboard.rewind_key = None;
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

    pub fn raw_mouse_motion(&mut self, report: Vec2) {
        let host_counts = self.mouse.device.distance(report);
        if self.mouse.captured {
            let scale = COUNTS_PER_HOST_COUNT * self.prefs.input.sensitivity.min(1000) as f32 / 100.0;
            self.emulator.move_mouse(host_counts * scale);
        }
    }

    /// `delta` is the way that a document would move, as winit and egui give it.
    pub fn turn_wheel(&self, unit: MouseWheelUnit, delta: Vec2) {
        let notches = match unit {
            MouseWheelUnit::Point => delta / POINTS_PER_NOTCH,
            MouseWheelUnit::Line | MouseWheelUnit::Page => delta,
        };
        self.emulator.send(Command::Wheel(-notches));
    }

    pub fn mouse_button(&mut self, button: PointerButton, pressed: bool, shift: bool) {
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

    pub fn machine_holds_a_button(&self) -> bool {
        !self.mouse.held.is_empty()
    }
}

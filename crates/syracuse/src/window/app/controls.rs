//! Who gets each key and click: a hotkey, the app's own controls or the machine.

use egui::{MouseWheelUnit, PointerButton, Vec2};
use syracuse_machine::Key;
use winit::keyboard::KeyCode;

use super::App;
use super::parts::keyboard::{self, MODIFIERS};
use super::parts::mouse;
use crate::window::emulator::EmulatorCommand;
use crate::window::input::keys::{HostKey, KeyReading, Switch};
use crate::window::prefs::KeyMode;
use crate::window::prefs::hotkeys::AppAction;

impl App {
    /// Whether a dialog or a view of the app's own stands in front of the machine.
    pub(super) fn is_behind_a_view(&self) -> bool {
        !self.dialogs.is_empty() || self.file_dialog.is_open() || self.views.cover_machine()
    }

    /// The same, or an open menu.
    pub(super) fn is_covered(&self) -> bool {
        self.is_behind_a_view() || egui::Popup::is_any_open(&self.ctx)
    }

    pub(super) fn machine_has_keyboard(&self) -> bool {
        !self.is_covered() && (!self.debugger.is_open || self.keyboard.on_picture)
    }

    /// Returns whether the key has been used up; if not, it is egui's.
    pub fn key(&mut self, key: &HostKey) -> bool {
        if !key.pressed {
            self.keyboard.rewind_key.take_if(|code| *code == key.code);
            self.emulator.switch(self.keyboard.release(&[key.code]));
            return false;
        }
        let chord = keyboard::chord_of(key);
        if let Some(rebinding) = self.views.settings.rebinding {
            if let Some(chord) = chord.filter(|_| !key.repeat) {
                self.views.settings.rebinding = rebinding.press(chord, &mut self.prefs.hotkeys);
                self.ctx.request_repaint();
            }
        } else if let Some(action) = chord.and_then(|chord| self.prefs.hotkeys.action(chord))
            && !self.is_for_text_field(action)
        {
            self.press_hotkey(action, key);
        } else if self.machine_has_keyboard() {
            self.press_machine_key(key);
        } else {
            return !self.dialogs.is_empty() && self.keyboard.is_accidental_answer(key);
        }
        true
    }

    /// A text field keeps its own Copy, Paste and Undo.
    fn is_for_text_field(&self, action: AppAction) -> bool {
        let focused = self.ctx.memory(|memory| memory.focused());
        let is_editing = focused.is_some_and(|id| egui::TextEdit::load_state(&self.ctx, id).is_some());
        is_editing && matches!(action, AppAction::Paste | AppAction::Copy | AppAction::UndoLoad)
    }

    fn press_hotkey(&mut self, action: AppAction, key: &HostKey) {
        if action == AppAction::NextFrame {
            // The machine has seen the chord's modifiers go down. Other keys may be held through a frame.
            self.emulator.switch(self.keyboard.release(&MODIFIERS));
        } else if key.repeat {
            return;
        } else {
            self.release_everything();
        }
        self.keyboard.rewind_key = (action == AppAction::Rewind).then_some(key.code);
        self.perform(action);
    }

    fn press_machine_key(&mut self, key: &HostKey) {
        let is_fresh = !key.repeat || self.keyboard.map.repeats_now(key);
        // The system's own shortcuts often swallow the release, which would leave the key down.
        if !is_fresh || key.modifiers.super_key() {
            return;
        }
        if !MODIFIERS.contains(&key.code) {
            self.views.invited = false;
        }
        let reading = self.key_reading();
        self.emulator.switch(self.keyboard.map.press(key, reading));
        let untypeable = std::mem::take(&mut self.keyboard.map.untypeable);
        self.report_untypeable(&untypeable);
    }

    fn key_reading(&self) -> KeyReading {
        let by_symbol = match self.prefs.input.keys {
            KeyMode::Auto => self.emulator.status().gauges.takes_text,
            KeyMode::Position => false,
            KeyMode::Symbol => true,
        };
        KeyReading { by_symbol, as_joystick: self.prefs.input.keys_as_joystick }
    }

    fn release_everything(&mut self) {
        self.keyboard.map.clear();
        self.mouse.release_all();
        self.emulator.send(EmulatorCommand::ReleaseAll);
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
        let belongs_to_machine = self.machine_has_keyboard();
        if self.keyboard.note_owner(belongs_to_machine) {
            self.release_everything();
        }
        self.mouse.captured &= belongs_to_machine;
    }

    pub fn raw_mouse_motion(&mut self, report: Vec2) {
        if let Some(counts) = self.mouse.counts(report, self.prefs.input.sensitivity) {
            self.emulator.move_mouse(counts);
        }
    }

    pub fn turn_wheel(&self, unit: MouseWheelUnit, delta: Vec2) {
        self.emulator.send(EmulatorCommand::Wheel(mouse::notches(unit, delta)));
    }

    pub fn mouse_button(&mut self, button: PointerButton, pressed: bool, shift: bool) {
        self.emulator.switch(self.mouse.release(button).map(|key| Switch::Key(key, false)));
        let is_trackpad = self.prefs.input.trackpad;
        if pressed && let Some(key) = self.mouse.press(button, is_trackpad, shift) {
            if is_trackpad && key == Key::ADJUST {
                // Shift has only chosen the button.
                self.emulator.switch(self.keyboard.release(&[KeyCode::ShiftLeft, KeyCode::ShiftRight]));
            }
            self.emulator.switch([Switch::Key(key, true)]);
        }
    }
}

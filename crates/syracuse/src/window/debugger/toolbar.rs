//! Running and stepping: the buttons, their keys and their menu items.

use egui::{Button, Key, KeyboardShortcut, Modifiers, Ui};

use super::desk::{Desk, PanelRequest};
use super::widgets::{CHANGED, FAINT, FAULT, mono};

#[derive(Clone, Copy)]
enum ControlAction {
    ContinueOrPause,
    ToggleBreakpoint,
    RunToCursor,
    Command(&'static str),
}

/// Its title, its key, and what it does.
type Control = (&'static str, KeyboardShortcut, ControlAction);

const fn key(modifiers: Modifiers, key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(modifiers, key)
}

const CONTROLS: [Control; 11] = [
    ("Continue", key(Modifiers::NONE, Key::F5), ControlAction::ContinueOrPause),
    ("Step in", key(Modifiers::NONE, Key::F11), ControlAction::Command("step")),
    ("Step over", key(Modifiers::NONE, Key::F10), ControlAction::Command("next")),
    ("Step out", key(Modifiers::SHIFT, Key::F11), ControlAction::Command("finish")),
    ("Step back", key(Modifiers::CTRL, Key::F11), ControlAction::Command("back")),
    ("Reverse", key(Modifiers::CTRL, Key::F5), ControlAction::Command("reverse")),
    ("Source line", key(Modifiers::NONE, Key::F7), ControlAction::Command("step line")),
    ("Raster line", key(Modifiers::SHIFT, Key::F6), ControlAction::Command("step raster")),
    ("Frame", key(Modifiers::NONE, Key::F6), ControlAction::Command("step frame")),
    ("To cursor", key(Modifiers::CTRL, Key::F10), ControlAction::RunToCursor),
    ("Breakpoint", key(Modifiers::NONE, Key::F9), ControlAction::ToggleBreakpoint),
];

fn perform(desk: &mut Desk, action: ControlAction) {
    let cursor = desk.state.cursor.unwrap_or(desk.machine.cpu().pc());
    match action {
        ControlAction::ContinueOrPause if desk.debugger.is_running() => desk.ask(PanelRequest::Pause),
        ControlAction::ContinueOrPause => {
            desk.state.error = None;
            desk.ask(PanelRequest::Resume);
        }
        ControlAction::ToggleBreakpoint => desk.toggle_breakpoint(cursor),
        ControlAction::RunToCursor => desk.command(format!("continue to &{cursor:X}")),
        ControlAction::Command(line) => desk.command(line),
    }
}

fn title(desk: &Desk, (title, _, action): Control) -> &'static str {
    if matches!(action, ControlAction::ContinueOrPause) && desk.debugger.is_running() { "Pause" } else { title }
}

pub(super) fn hotkeys(ui: &Ui, desk: &mut Desk) {
    // A plain key's shortcut also matches it with Shift, so those with modifiers go first.
    let mut controls = CONTROLS;
    controls.sort_by_key(|(_, shortcut, _)| shortcut.modifiers.is_none());
    for (_, shortcut, action) in controls {
        // A held key can repeat more than once in a frame.
        match (ui.input_mut(|input| input.count_and_consume_key(shortcut.modifiers, shortcut.logical_key)), action) {
            (0, _) => {}
            (count @ 2.., ControlAction::Command(line @ ("step" | "back"))) => desk.command(format!("{line} {count}")),
            _ => perform(desk, action),
        }
    }
}

pub(super) fn menu(ui: &mut Ui, desk: &mut Desk) {
    for control @ (_, shortcut, action) in CONTROLS {
        if ui.add(Button::new(title(desk, control)).shortcut_text(ui.ctx().format_shortcut(&shortcut))).clicked() {
            perform(desk, action);
        }
    }
}

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    egui::Frame::NONE.inner_margin(4.0).show(ui, |ui| {
        ui.horizontal(|ui| {
            for control @ (_, shortcut, action) in CONTROLS {
                let button = ui.add(Button::new(title(desk, control)).min_size(egui::vec2(64.0, 0.0)));
                if button.on_hover_text(ui.ctx().format_shortcut(&shortcut)).clicked() {
                    perform(desk, action);
                }
            }
            let machine = desk.machine;
            let status = match &desk.state.error {
                Some(error) => mono(error, FAULT),
                None if desk.debugger.is_running() => mono("Running", FAINT),
                None => {
                    let place = desk.debugger.symbols().place(machine.cpu().pc());
                    mono(format!("{place}, {:.6} s, line {}", machine.now().as_secs_f64(), machine.beam().1), CHANGED)
                }
            };
            ui.add(egui::Label::new(status).truncate());
        });
    });
}

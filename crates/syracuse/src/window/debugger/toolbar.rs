//! Running and stepping: the buttons, their keys and their menu items.

use egui::{Button, Key, KeyboardShortcut, Modifiers, Ui};

use super::desk::{CHANGED, Desk, FAINT, FAULT, mono};

#[derive(Clone, Copy)]
enum Deed {
    ContinueOrPause,
    ToggleBreakpoint,
    RunToCursor,
    Command(&'static str),
}

/// Its title, its key, and what it does.
type Control = (&'static str, KeyboardShortcut, Deed);

const fn key(modifiers: Modifiers, key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(modifiers, key)
}

const CONTROLS: [Control; 11] = [
    ("Continue", key(Modifiers::NONE, Key::F5), Deed::ContinueOrPause),
    ("Step in", key(Modifiers::NONE, Key::F11), Deed::Command("step")),
    ("Step over", key(Modifiers::NONE, Key::F10), Deed::Command("next")),
    ("Step out", key(Modifiers::SHIFT, Key::F11), Deed::Command("finish")),
    ("Step back", key(Modifiers::CTRL, Key::F11), Deed::Command("back")),
    ("Reverse", key(Modifiers::CTRL, Key::F5), Deed::Command("reverse")),
    ("Source line", key(Modifiers::NONE, Key::F7), Deed::Command("step line")),
    ("Raster line", key(Modifiers::SHIFT, Key::F6), Deed::Command("step raster")),
    ("Frame", key(Modifiers::NONE, Key::F6), Deed::Command("step frame")),
    ("To cursor", key(Modifiers::CTRL, Key::F10), Deed::RunToCursor),
    ("Breakpoint", key(Modifiers::NONE, Key::F9), Deed::ToggleBreakpoint),
];

fn perform(desk: &mut Desk, deed: Deed) {
    let cursor = desk.shared.cursor.unwrap_or(desk.timeline.machine().cpu().pc());
    match deed {
        Deed::ContinueOrPause if desk.debugger.is_running() => desk.debugger.pause(),
        Deed::ContinueOrPause => {
            desk.shared.error = None;
            desk.debugger.resume();
        }
        Deed::ToggleBreakpoint => desk.toggle_breakpoint(cursor),
        Deed::RunToCursor => desk.command(format!("continue to &{cursor:X}")),
        Deed::Command(line) => desk.command(line),
    }
}

fn title(desk: &Desk, (title, _, deed): Control) -> &'static str {
    if matches!(deed, Deed::ContinueOrPause) && desk.debugger.is_running() { "Pause" } else { title }
}

pub(super) fn hotkeys(ui: &Ui, desk: &mut Desk) {
    // A plain key's shortcut also matches it with Shift, so those with modifiers go first.
    let mut controls = CONTROLS;
    controls.sort_by_key(|(_, shortcut, _)| shortcut.modifiers.is_none());
    for (_, shortcut, deed) in controls {
        // A held key can repeat more than once in a frame.
        match (ui.input_mut(|input| input.count_and_consume_key(shortcut.modifiers, shortcut.logical_key)), deed) {
            (0, _) => {}
            (count @ 2.., Deed::Command(line @ ("step" | "back"))) => desk.command(format!("{line} {count}")),
            _ => perform(desk, deed),
        }
    }
}

pub(super) fn menu(ui: &mut Ui, desk: &mut Desk) {
    for control @ (_, shortcut, deed) in CONTROLS {
        if ui.add(Button::new(title(desk, control)).shortcut_text(ui.ctx().format_shortcut(&shortcut))).clicked() {
            perform(desk, deed);
        }
    }
}

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    egui::Frame::NONE.inner_margin(4.0).show(ui, |ui| {
        ui.horizontal(|ui| {
            for control @ (_, shortcut, deed) in CONTROLS {
                let button = ui.add(Button::new(title(desk, control)).min_size(egui::vec2(64.0, 0.0)));
                if button.on_hover_text(ui.ctx().format_shortcut(&shortcut)).clicked() {
                    perform(desk, deed);
                }
            }
            let machine = desk.timeline.machine();
            let status = match &desk.shared.error {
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

//! Running and stepping: the buttons, their keys and their menu items.

use egui::{Button, Key, KeyboardShortcut, Modifiers, Ui};

use super::desk::Desk;
use super::state::{Line, PanelRequest};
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

/// The controls that differ when the steps go by lines. One with a key of its own is an addition.
const CONTROLS_BY_LINES: [Control; 4] = [
    ("Step in", key(Modifiers::NONE, Key::F11), ControlAction::Command("step line")),
    ("Step over", key(Modifiers::NONE, Key::F10), ControlAction::Command("next line")),
    ("Step back", key(Modifiers::CTRL, Key::F11), ControlAction::Command("back line")),
    ("Back over", key(Modifiers::SHIFT, Key::F10), ControlAction::Command("back line over")),
];

fn controls(desk: &Desk) -> Vec<Control> {
    let mut controls = CONTROLS.to_vec();
    let mut next_place = 0;
    for control in CONTROLS_BY_LINES.into_iter().filter(|_| desk.state.steps_by_lines) {
        match controls.iter().position(|(_, shortcut, _)| *shortcut == control.1) {
            Some(place) => (controls[place], next_place) = (control, place + 1),
            None => controls.insert(next_place, control),
        }
    }
    controls
}

fn perform(desk: &mut Desk, action: ControlAction) {
    let cursor = desk.state.cursor.unwrap_or(desk.machine.cpu().pc());
    let line = desk.state.cursor_line.as_ref().or(desk.state.line_of_frame().filter(|_| desk.state.cursor.is_none()));
    let line = line.filter(|_| desk.state.steps_by_lines || desk.state.cursor_line.is_some()).cloned();
    match action {
        ControlAction::ContinueOrPause if desk.debugger.is_running() => desk.ask(PanelRequest::Pause),
        ControlAction::ContinueOrPause => {
            desk.state.error = None;
            desk.ask(PanelRequest::Resume);
        }
        ControlAction::ToggleBreakpoint => match line {
            Some(line) => desk.toggle_line_breakpoint(&line),
            None => desk.toggle_breakpoint(cursor),
        },
        ControlAction::RunToCursor => {
            let place = line.map_or_else(|| format!("&{cursor:X}"), |line| desk.spelling_of(&line));
            desk.command(format!("continue to {place}"));
        }
        ControlAction::Command(line) => desk.command(line),
    }
}

fn title(desk: &Desk, (title, _, action): Control) -> &'static str {
    if matches!(action, ControlAction::ContinueOrPause) && desk.debugger.is_running() { "Pause" } else { title }
}

pub(super) fn hotkeys(ui: &Ui, desk: &mut Desk) {
    // A plain key's shortcut also matches it with Shift, so those with modifiers go first.
    let mut controls = controls(desk);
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
    for control @ (_, shortcut, action) in controls(desk) {
        if ui.add(Button::new(title(desk, control)).shortcut_text(ui.ctx().format_shortcut(&shortcut))).clicked() {
            perform(desk, action);
        }
    }
}

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    egui::Frame::NONE.inner_margin(4.0).show(ui, |ui| {
        ui.horizontal(|ui| {
            for control @ (_, shortcut, action) in controls(desk) {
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
                    let in_basic = desk.state.frames.first().filter(|_| desk.state.is_in_basic);
                    let place = in_basic.map_or_else(
                        || desk.debugger.symbols().place(machine.cpu().pc()),
                        |frame| {
                            let line = frame.place.as_ref().map(|place| desk.describe(&Line::of(place)));
                            format!("{} in {}", line.unwrap_or_default(), frame.name)
                        },
                    );
                    mono(format!("{place}, {:.6} s, raster {}", machine.now().as_secs_f64(), machine.beam().1), CHANGED)
                }
            };
            ui.add(egui::Label::new(status).truncate());
        });
    });
}

//! What a gamepad's sticks and buttons do.

use egui::Ui;
use syracuse_machine::Key;

use crate::window::input::gamepad::{BUTTONS, FIRE_BUTTONS};
use crate::window::prefs::{GamepadPrefs, StickUse};
use crate::window::ui::common::widgets::{drop_down, hint, row};
use crate::window::ui::settings::page::SettingsPage;

pub const PAGE: SettingsPage = SettingsPage {
    title: "Gamepads",
    show: |ui, data| {
        show(ui, &mut data.prefs.gamepad, &data.gauges.gamepads, data.has_joystick);
        None
    },
};

pub fn show(ui: &mut Ui, gamepad: &mut GamepadPrefs, connected: &[String], has_joystick: bool) {
    if connected.is_empty() {
        hint(ui, "No gamepad is connected. Plug one in at any time.");
    } else {
        hint(ui, connected.join(", "));
    }
    for (name, explanation, stick) in [
        (
            "Left stick",
            "Automatic is the joystick if the machine has one, and otherwise the mouse.",
            &mut gamepad.left_stick,
        ),
        ("Right stick", "", &mut gamepad.right_stick),
        ("D-pad", "", &mut gamepad.d_pad),
    ] {
        row(ui, name, explanation, |ui| drop_down(ui, name, stick, StickUse::CHOICES));
    }
    let mut keys: Vec<_> = Key::all().map(Key::name).collect();
    keys.sort_by_key(|name| (!["Select", "Menu", "Adjust"].contains(name), name.len() > 1, *name));
    let jobs = ["Nothing"].into_iter().chain(FIRE_BUTTONS).chain(keys);
    let jobs: Vec<_> = jobs.map(|job| (job.to_owned(), job)).collect();
    for &(_, name, usual, with_joystick) in BUTTONS {
        let before = gamepad.buttons.get(name).map_or(if has_joystick { with_joystick } else { usual }, String::as_str);
        let mut job = before.to_owned();
        let label = name[..1].to_uppercase() + &name[1..].replace('-', " ");
        row(ui, &label, "", |ui| drop_down(ui, name, &mut job, &jobs));
        if job != before {
            gamepad.buttons.insert(name.to_owned(), job);
        }
    }
}

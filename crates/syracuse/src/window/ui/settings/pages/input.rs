//! How the host's mouse and keys reach the machine.

use egui::{Slider, Ui};

use crate::window::prefs::{InputPrefs, KeyMode, MouseMode};
use crate::window::ui::common::widgets::{choice, row};
use crate::window::ui::settings::page::SettingsPage;

pub const PAGE: SettingsPage = SettingsPage {
    title: "Mouse and keys",
    show: |ui, data| {
        show(ui, &mut data.prefs.input);
        None
    },
};

pub fn show(ui: &mut Ui, input: &mut InputPrefs) {
    row(ui, "Mouse", "Automatic follows your pointer while the machine shows one, and otherwise captures.", |ui| {
        choice(ui, &mut input.mouse, MouseMode::CHOICES);
    });
    row(ui, "Sensitivity", "For a captured mouse.", |ui| {
        ui.add(Slider::new(&mut input.sensitivity, 10..=400).logarithmic(true).suffix("%"));
    });
    row(ui, "Buttons", "A right or two-finger click is Menu, and with Shift it is Adjust.", |ui| {
        ui.checkbox(&mut input.trackpad, "I have no middle button");
    });
    let explanation =
        "Automatic types what is printed on your keys while the machine takes text, and goes by position in games.";
    row(ui, "Keys", explanation, |ui| {
        choice(ui, &mut input.keys, KeyMode::CHOICES);
    });
    row(ui, "Joystick", "The machine needs a joystick interface: see Folder and ports.", |ui| {
        ui.checkbox(&mut input.keys_as_joystick, "Arrow keys and Space are a joystick");
    });
}

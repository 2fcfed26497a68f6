//! The model, and what is fitted to it.

use egui::Ui;
use syracuse_machine::{JoystickInterface, Model, Monitor, Processor};
use syracuse_session::MachineSettings;

use crate::window::ui::common::widgets::{choice, drop_down, row};
use crate::window::ui::common::words;
use crate::window::ui::settings::page::SettingsPage;

const MONITORS: [(Monitor, &str); 5] = [
    (Monitor::Standard, "Standard (50 Hz, for games)"),
    (Monitor::Multisync, "Multisync (every mode)"),
    (Monitor::Vga, "VGA"),
    (Monitor::HighResMono, "High-resolution mono"),
    (Monitor::Lcd, "The A4's own screen"),
];

pub const PAGE: SettingsPage = SettingsPage {
    title: "Machine",
    show: |ui, data| {
        show(ui, &mut data.draft.machine);
        None
    },
};

pub fn show(ui: &mut Ui, machine: &mut MachineSettings) {
    let before = machine.model.unwrap_or_default();
    let mut model = before;
    let models = Model::ALL.map(|model| (model, format!("{model}: {}", describe(model).0)));
    row(ui, "Model", describe(before).1, |ui| drop_down(ui, "model", &mut model, &models));
    if model != before {
        fit_to_model(machine, model);
    }
    let sizes: Vec<_> = model.ram_sizes().map(|size| (Some(size), words::memory_name(size))).collect();
    let as_sold =
        format!("It was sold with {}. With 4 MB nearly everything runs.", words::memory_name(model.spec().ram_as_sold));
    row(ui, "Memory", &as_sold, |ui| choice(ui, &mut machine.ram, &sizes));
    row(ui, "Monitor", "", |ui| drop_down(ui, "monitor", machine.monitor.get_or_insert_default(), &MONITORS));
    row(ui, "Upgrades", "", |ui| {
        let arm3 =
            egui::Checkbox::new(machine.arm3.get_or_insert_default(), "ARM3 processor, about three times as fast");
        ui.add_enabled(model.spec().processor == Processor::Arm2, arm3);
        ui.checkbox(machine.fpa.get_or_insert_default(), "Floating-point accelerator");
    });
    row(ui, "Processor speed", "Times the real one. Clocks, video and sound keep real time.", |ui| {
        let multiple = egui::Slider::new(machine.turbo_cpu.get_or_insert(1), 1..=256);
        ui.add(multiple.logarithmic(true).suffix("×"));
    });
    row(ui, "Sound", "Without it the sound is brighter and harsher, as after a popular modification.", |ui| {
        ui.checkbox(machine.sound_filter.get_or_insert(true), "The board's output filter");
    });
}

/// A few words for the list, and a line for the one that is chosen.
fn describe(model: Model) -> (&'static str, &'static str) {
    match model {
        Model::A305 => ("the very first", "1987. An 8 MHz ARM2, sold with only half a megabyte."),
        Model::A310 => {
            ("the original Archimedes", "1987. An 8 MHz ARM2: the machine that Lander and Zarch came out on.")
        }
        Model::A440 => ("the first with a hard disc", "1987. An 8 MHz ARM2 with 4 MB and an ST506 hard disc."),
        Model::A440_1 => ("for the office", "1989. An A440 with the faster memory controller."),
        Model::A3000 => (
            "the classic; best for most games",
            "1989. The 8 MHz ARM2 of schools and homes, which most games were made for.",
        ),
        Model::A540 => ("the workstation", "1990. A 26 MHz ARM3 with room for 16 MB. Too fast for some early games."),
        Model::A5000 => {
            ("fast; best for the desktop", "1991. A 25 MHz ARM3, high-density floppies and an IDE hard disc.")
        }
        Model::A4 => ("the laptop", "1992. An A5000 in a portable case, with a grey screen."),
        Model::A3010 => ("for the home, with joysticks", "1992. A 12 MHz ARM250 with two joystick ports."),
        Model::A3020 => ("quicker; best for modern demos", "1992. A 12 MHz ARM250, half as fast again as an A3000."),
        Model::A4000 => ("an A3020 in a desktop case", "1992. A 12 MHz ARM250 with an IDE hard disc."),
    }
}

/// Changes the model, and whatever else would not fit it.
fn fit_to_model(machine: &mut MachineSettings, model: Model) {
    let spec = model.spec();
    machine.model = Some(model);
    machine.ram = machine.ram.map(|ram| ram.clamp(spec.min_ram, spec.max_ram));
    machine.arm3 = machine.arm3.map(|arm3| arm3 && spec.processor == Processor::Arm2);
    machine.monitor = machine.monitor.map(|monitor| if monitor == Monitor::Lcd { Monitor::Standard } else { monitor });
    if matches!(machine.joystick, Some(JoystickInterface::None | JoystickInterface::A3010)) {
        machine.joystick = Some(syracuse_machine::Config::new(model).joystick);
    }
}

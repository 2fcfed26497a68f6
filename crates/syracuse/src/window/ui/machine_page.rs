//! The settings that make up the machine, and so need a restart.

use std::path::{Path, PathBuf};

use egui::Ui;
use syracuse_machine::{JoystickInterface, Model, Monitor, Processor};
use syracuse_session::{MachineSettings, RomChoice, SerialPort};

use super::widgets::{self, choice, drop_down, hint, row};
use crate::window::app::{App, Purpose, TriedMachine};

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

const UNTIL_QUITTING: &str = "Until you quit.";

const MONITORS: [(Monitor, &str); 5] = [
    (Monitor::Standard, "Standard (50 Hz, for games)"),
    (Monitor::Multisync, "Multisync (every mode)"),
    (Monitor::Vga, "VGA"),
    (Monitor::HighResMono, "High-resolution mono"),
    (Monitor::Lcd, "The A4's own screen"),
];

const JOYSTICKS: [(JoystickInterface, &str); 5] = [
    (JoystickInterface::None, "None"),
    (JoystickInterface::A3010, "The A3010's ports"),
    (JoystickInterface::Rtfm, "RTFM"),
    (JoystickInterface::GamesPad, "GamesPad"),
    (JoystickInterface::SerialPort, "The Serial Port"),
];

/// A path with buttons to choose another or none. Returns whether one is to be chosen.
fn path_setting(ui: &mut Ui, path: &mut Option<PathBuf>, choose: &str) -> bool {
    if let Some(path) = path {
        ui.add(egui::Label::new(path.display().to_string()).truncate());
    }
    let buttons = ui.horizontal(|ui| {
        let wants_another = ui.button(choose).clicked();
        path.take_if(|_| ui.button("None").clicked());
        wants_another
    });
    buttons.inner
}

impl App {
    /// The running machine, with every choice filled in.
    pub(super) fn running_machine(&self) -> MachineSettings {
        let config = &self.details.config;
        let mut machine = self.details.options.chosen_machine(&self.details.title);
        machine.turbo_cpu.get_or_insert(1);
        machine.hostfs.take_if(|folder| folder.as_os_str().is_empty());
        machine.model = Some(config.model);
        machine.ram = Some(config.ram);
        machine.monitor = Some(config.monitor);
        machine.arm3 = Some(config.arm3_upgrade);
        machine.fpa = Some(config.fpa);
        machine.joystick = Some(config.joystick);
        machine.sound_filter = Some(config.sound_filter);
        machine.rom = Some(self.details.rom.path.clone().map_or(RomChoice::Builtin, RomChoice::Path));
        machine
    }

    pub(super) fn needs_restart(&self) -> bool {
        let (draft, options) = (&self.views.settings, &self.details.options);
        draft.machine != draft.running
            || (&draft.printer, &draft.serial, draft.read_only, &draft.folders)
                != (&options.printer, &options.serial, options.read_only, &self.details.folders)
    }

    /// Starts the machine just as the same choices would from the command line. What was changed is then remembered.
    pub(super) fn apply_machine(&mut self) {
        let draft = &self.views.settings;
        let (mut wanted, running) = (draft.machine.clone(), &draft.running);
        let title = self.own_title().filter(|_| self.title_only).cloned();
        let mut settings = self.profile.machine(title.as_ref());
        macro_rules! keep_changed {
            ($($field:ident),+) => { $(if wanted.$field != running.$field { settings.$field = wanted.$field.clone(); })+ };
        }
        keep_changed!(model, ram, rom, arm3, fpa, monitor, joystick, turbo_cpu, sound_filter, hostfs);
        // It takes an empty path to overrule a folder in a lower layer.
        if wanted.hostfs.is_none() && running.hostfs.is_some() {
            wanted.hostfs = Some(PathBuf::new());
            settings.hostfs = title.as_ref().map(|_| PathBuf::new());
        }
        let (printer, serial, folders) = (draft.printer.clone(), draft.serial.clone(), draft.folders.clone());
        let read_only = draft.read_only;
        let changed_read_only = (read_only != self.details.options.read_only).then_some(read_only);
        self.tried_machine = Some(TriedMachine { title, settings, read_only: changed_read_only });
        self.restart_with(|options| {
            options.machine = wanted;
            options.read_only = read_only;
            options.printer = printer;
            options.serial = serial;
            options.hostfs = folders;
        });
    }

    pub(super) fn machine_page(&mut self, ui: &mut Ui) {
        let machine = &mut self.views.settings.machine;
        let before = machine.model.unwrap_or_default();
        let mut model = before;
        let models = Model::ALL.map(|model| (model, format!("{model}: {}", describe(model).0)));
        row(ui, "Model", describe(before).1, |ui| drop_down(ui, "model", &mut model, &models));
        if model != before {
            fit_to_model(machine, model);
        }
        let sizes: Vec<_> = model.ram_sizes().map(|size| (Some(size), widgets::memory_name(size))).collect();
        let as_sold = format!(
            "It was sold with {}. With 4 MB nearly everything runs.",
            widgets::memory_name(model.spec().ram_as_sold)
        );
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

    pub(super) fn rom_page(&mut self, ui: &mut Ui) {
        let settings = &mut self.views.settings;
        let mut offer = |ui: &mut Ui, rom: RomChoice, name: &str, explanation: String| {
            let area = ui.scope(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                let is_missing = matches!(&rom, RomChoice::Path(path) if !path.exists());
                ui.add_enabled_ui(!is_missing, |ui| ui.radio_value(&mut settings.machine.rom, Some(rom), name));
                ui.indent(name, |ui| hint(ui, explanation));
            });
            widgets::follow_focus(ui, area.response.rect);
        };
        ui.visuals_mut().indent_has_left_vline = false;
        let builtin = "Plays games and demos that go straight to the hardware. It has no desktop or BASIC.";
        offer(ui, RomChoice::Builtin, "Built-in system", builtin.to_owned());
        let in_use = Some(&self.details.rom).filter(|rom| settings.roms.iter().all(|other| other.path != rom.path));
        for rom in settings.roms.iter().chain(in_use) {
            let Some(path) = &rom.path else { continue };
            let state = if rom.recognised { "Recognised" } else { "Not a version that Syracuse knows" };
            offer(ui, RomChoice::Path(path.clone()), &rom.name, format!("{state}: {}", path.display()));
        }
        if let Some(RomChoice::Path(path)) =
            self.profile.machine(None).rom.filter(|rom| matches!(rom, RomChoice::Path(path) if !path.exists()))
        {
            let name = Path::new(path.file_name().unwrap_or_default()).display().to_string();
            offer(ui, RomChoice::Path(path.clone()), &name, format!("Missing: {} is no longer there.", path.display()));
        }
        ui.add_space(8.0);
        if self.views.settings.roms.is_empty() {
            hint(
                ui,
                "No Acorn ROM is installed. With one you get the desktop, BASIC and all the software that needs them.",
            );
            super::rom_question::link_to_a_free_rom(ui);
        }
        ui.horizontal(|ui| {
            for (label, purpose) in
                [("Install a ROM…", Purpose::InstallRom), ("From a folder of chips…", Purpose::InstallRomFolder)]
            {
                if widgets::button(ui, label).clicked() {
                    self.pick(purpose);
                }
            }
        });
    }

    pub(super) fn ports_page(&mut self, ui: &mut Ui) {
        let settings = &mut self.views.settings;
        let mut wanted = None;
        row(ui, "Shared folder", "The machine sees it as a disc, HostFS, and can reach nothing outside it.", |ui| {
            wanted = path_setting(ui, &mut settings.machine.hostfs, "Choose a folder…").then_some(Purpose::HostFolder);
        });
        row(ui, "More folders", "Until you quit, and again if this machine is resumed.", |ui| {
            settings.folders.retain(|folder| {
                let line = ui.horizontal(|ui| {
                    let is_kept = !ui.button("Remove").clicked();
                    ui.add(egui::Label::new(folder.display().to_string()).truncate());
                    is_kept
                });
                line.inner
            });
            wanted = wanted.or(ui.button("Add a folder…").clicked().then_some(Purpose::AnotherHostFolder));
        });
        row(ui, "Disc images", "", |ui| {
            _ = ui.checkbox(&mut settings.read_only, "Never write to the files that I open")
        });
        row(ui, "Joystick interface", "", |ui| {
            drop_down(ui, "joystick", settings.machine.joystick.get_or_insert_default(), &JOYSTICKS);
        });
        row(ui, "Printer", UNTIL_QUITTING, |ui| {
            wanted = wanted.or(path_setting(ui, &mut settings.printer, "Print to a file…").then_some(Purpose::Printer));
        });
        row(ui, "Serial port", UNTIL_QUITTING, |ui| {
            if let Some(SerialPort::File(path)) = &settings.serial {
                ui.add(egui::Label::new(path.display().to_string()).truncate());
            }
            ui.horizontal(|ui| {
                let ports = [(None, "Nothing"), (Some(SerialPort::Terminal), "A pseudo-terminal")];
                for (port, label) in ports.into_iter().take(if cfg!(unix) { 2 } else { 1 }) {
                    if ui.add(egui::Button::new(label).selected(settings.serial == port)).clicked() {
                        settings.serial = port;
                    }
                }
                let to_file =
                    egui::Button::new("A file…").selected(matches!(settings.serial, Some(SerialPort::File(_))));
                wanted = wanted.or(ui.add(to_file).clicked().then_some(Purpose::Serial));
            });
        });
        if let Some(purpose) = wanted {
            self.pick(purpose);
        }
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

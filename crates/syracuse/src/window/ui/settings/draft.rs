//! The settings that make up the machine, and so need a restart.

use std::path::PathBuf;

use syracuse_session::{MachineSettings, RomChoice, SerialPort};

use crate::window::emulator::Details;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MachineDraft {
    pub machine: MachineSettings,
    pub folders: Vec<PathBuf>,
    pub printer: Option<PathBuf>,
    pub serial: Option<SerialPort>,
    pub read_only: bool,
}

impl MachineDraft {
    /// The running machine, with every choice filled in.
    pub fn of(details: &Details) -> Self {
        let Details { config, options, .. } = details;
        let chosen = options.chosen_machine(&details.title);
        let machine = MachineSettings {
            model: Some(config.model),
            ram: Some(config.ram),
            rom: Some(details.rom.path.clone().map_or(RomChoice::Builtin, RomChoice::Path)),
            arm3: Some(config.arm3_upgrade),
            fpa: Some(config.fpa),
            monitor: Some(config.monitor),
            joystick: Some(config.joystick),
            turbo_cpu: chosen.turbo_cpu.or(Some(1)),
            sound_filter: Some(config.sound_filter),
            hostfs: chosen.hostfs.filter(|folder| !folder.as_os_str().is_empty()),
        };
        Self {
            machine,
            folders: details.folders.clone(),
            printer: options.printer.clone(),
            serial: options.serial.clone(),
            read_only: options.read_only,
        }
    }

    pub fn add_folder(&mut self, folder: PathBuf) {
        if !self.folders.contains(&folder) {
            self.folders.push(folder);
        }
    }

    /// Copies into `settings` those choices of machine that differ from `before`.
    pub fn copy_changes(&self, before: &Self, settings: &mut MachineSettings) {
        macro_rules! copy_changed {
            ($($field:ident),+) => { $(
                if self.machine.$field != before.machine.$field {
                    settings.$field = self.machine.$field.clone();
                }
            )+ };
        }
        copy_changed!(model, ram, rom, arm3, fpa, monitor, joystick, turbo_cpu, sound_filter, hostfs);
    }
}

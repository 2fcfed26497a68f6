//! The settings window's state, with the choices that wait for a restart.

use std::path::PathBuf;

use syracuse_session::{MachineSettings, Profile, RomChoice, RomInfo, Title};

use super::next_machine::TriedMachine;
use crate::window::emulator::Details;
use crate::window::input::rebinding::Rebinding;
use crate::window::ui::settings::{MachineDraft, SettingsPage, pages};

pub struct SettingsState {
    pub is_open: bool,
    pub page: SettingsPage,
    pub draft: MachineDraft,
    pub rebinding: Option<Rebinding>,
    pub installed_roms: Vec<RomInfo>,
    /// The ROM that the settings file names, if it is no longer there.
    pub missing_rom: Option<PathBuf>,
    /// The draft as it was before any change.
    running: MachineDraft,
}

impl Default for SettingsState {
    fn default() -> Self {
        Self {
            is_open: false,
            page: pages::ALL[0],
            draft: MachineDraft::default(),
            rebinding: None,
            installed_roms: Vec::new(),
            missing_rom: None,
            running: MachineDraft::default(),
        }
    }
}

impl SettingsState {
    pub fn open(&mut self, page: SettingsPage, details: &Details, profile: &Profile) {
        let running = MachineDraft::of(details);
        let missing_rom = match profile.machine(None).rom {
            Some(RomChoice::Path(path)) => Some(path).filter(|path| !path.exists()),
            Some(RomChoice::Builtin) | None => None,
        };
        let installed_roms = profile.roms();
        *self =
            Self { is_open: true, page, draft: running.clone(), rebinding: None, installed_roms, missing_rom, running };
    }

    pub fn close(&mut self) {
        self.is_open = false;
        self.rebinding = None;
    }

    pub fn needs_restart(&self) -> bool {
        self.draft != self.running
    }

    /// The machine to start.
    pub fn wanted_machine(&self) -> MachineSettings {
        let mut machine = self.draft.machine.clone();
        if self.unshares_folder() {
            machine.hostfs = Some(overruling_path());
        }
        machine
    }

    /// What to keep once it has started: the changes alone, for `title` or else for all titles.
    pub fn choices_to_keep(&self, title: Option<&Title>, profile: &Profile) -> TriedMachine {
        let mut settings = profile.machine(title);
        self.draft.copy_changes(&self.running, &mut settings);
        if self.unshares_folder() && title.is_some() {
            settings.hostfs = Some(overruling_path());
        }
        let read_only = Some(self.draft.read_only).filter(|&read_only| read_only != self.running.read_only);
        TriedMachine { title: title.cloned(), settings, read_only }
    }

    fn unshares_folder(&self) -> bool {
        self.draft.machine.hostfs.is_none() && self.running.machine.hostfs.is_some()
    }
}

/// No path would leave the folder of a lower layer of settings in force, so "no folder" is written as an empty one.
fn overruling_path() -> PathBuf {
    PathBuf::new()
}

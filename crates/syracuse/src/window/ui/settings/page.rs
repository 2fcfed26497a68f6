//! What a page of the settings is, what it can be given, and what it can ask for.

use std::path::Path;

use egui::Ui;
use syracuse_session::RomInfo;

use super::draft::MachineDraft;
use crate::window::emulator::Gauges;
use crate::window::input::rebinding::Rebinding;
use crate::window::prefs::Prefs;
use crate::window::ui::common::purpose::FilePurpose;

#[derive(Clone, Copy, Debug)]
pub struct SettingsPage {
    pub title: &'static str,
    pub show: fn(&mut Ui, &mut PageData<'_>) -> Option<SettingsRequest>,
}

impl PartialEq for SettingsPage {
    fn eq(&self, other: &Self) -> bool {
        self.title == other.title
    }
}

/// All that the pages show between them. Each picks out its own part.
pub struct PageData<'a> {
    pub prefs: &'a mut Prefs,
    pub draft: &'a mut MachineDraft,
    pub rebinding: &'a mut Option<Rebinding>,
    pub gauges: &'a Gauges,
    pub installed_roms: &'a [RomInfo],
    pub rom_in_use: &'a RomInfo,
    /// The ROM that the settings file names, if it is no longer there.
    pub missing_rom: Option<&'a Path>,
    pub settings_folder: &'a Path,
    pub has_gpu: bool,
    pub has_joystick: bool,
    /// By the preferences, or by the command line.
    pub is_cpu_unlimited: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SettingsRequest {
    Pick(FilePurpose),
    SetUnlimitedCpu(bool),
    /// Give the open title settings of its own, or take them away.
    SetTitleOnly(bool),
    /// Restart the machine as the draft has it.
    Apply,
    Close,
}

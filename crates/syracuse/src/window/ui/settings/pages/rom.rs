//! Which system the machine runs.

use std::path::Path;

use egui::Ui;
use syracuse_session::{RomChoice, RomInfo};

use crate::window::ui::common::purpose::FilePurpose;
use crate::window::ui::common::widgets::{self, hint};
use crate::window::ui::settings::page::{SettingsPage, SettingsRequest};

pub const PAGE: SettingsPage = SettingsPage {
    title: "ROM",
    show: |ui, data| show(ui, &mut data.draft.machine.rom, data.installed_roms, data.rom_in_use, data.missing_rom),
};

pub fn show(
    ui: &mut Ui,
    chosen: &mut Option<RomChoice>,
    installed: &[RomInfo],
    in_use: &RomInfo,
    missing: Option<&Path>,
) -> Option<SettingsRequest> {
    ui.visuals_mut().indent_has_left_vline = false;
    let builtin = "Runs games, demos, BASIC and desktop applications, and starts at once.";
    offer(ui, chosen, RomChoice::Builtin, "Built-in system", builtin);
    let uninstalled = Some(in_use).filter(|rom| installed.iter().all(|other| other.path != rom.path));
    for rom in installed.iter().chain(uninstalled) {
        let Some(path) = &rom.path else { continue };
        let state = if rom.recognised { "Recognised" } else { "Not a version that Syracuse knows" };
        offer(ui, chosen, RomChoice::Path(path.clone()), &rom.name, &format!("{state}: {}", path.display()));
    }
    if let Some(path) = missing {
        let name = path.file_name().unwrap_or_default().display().to_string();
        let explanation = format!("Missing: {} is no longer there.", path.display());
        offer(ui, chosen, RomChoice::Path(path.to_owned()), &name, &explanation);
    }
    ui.add_space(8.0);
    if installed.is_empty() {
        hint(ui, "No Acorn ROM is installed. With one you get RISC OS itself, with Edit, Draw and Paint.");
        widgets::link_to_a_free_rom(ui);
    }
    let mut request = None;
    ui.horizontal(|ui| {
        if widgets::button(ui, "Install a ROM…").clicked() {
            request = Some(SettingsRequest::Pick(FilePurpose::InstallRom));
        }
        if widgets::button(ui, "From a folder of chips…").clicked() {
            request = Some(SettingsRequest::Pick(FilePurpose::InstallRomFolder));
        }
    });
    request
}

fn offer(ui: &mut Ui, chosen: &mut Option<RomChoice>, rom: RomChoice, name: &str, explanation: &str) {
    let area = ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let is_missing = matches!(&rom, RomChoice::Path(path) if !path.exists());
        ui.add_enabled_ui(!is_missing, |ui| ui.radio_value(chosen, Some(rom), name));
        ui.indent(name, |ui| hint(ui, explanation));
    });
    widgets::follow_focus(ui, area.response.rect);
}

//! Speed, and when the app pauses and resumes.

use std::path::Path;

use egui::Ui;

use crate::window::prefs::{AppPrefs, SpeedPrefs};
use crate::window::ui::common::widgets::row;
use crate::window::ui::settings::page::{SettingsPage, SettingsRequest};

pub const PAGE: SettingsPage = SettingsPage {
    title: "General",
    show: |ui, data| show(ui, &mut data.prefs.app, &mut data.prefs.speed, data.is_cpu_unlimited, data.settings_folder),
};

pub fn show(
    ui: &mut Ui,
    app: &mut AppPrefs,
    speed: &mut SpeedPrefs,
    mut is_cpu_unlimited: bool,
    settings_folder: &Path,
) -> Option<SettingsRequest> {
    let mut request = None;
    row(ui, "Loading", "The machine races while it starts or reads a disc, unless it is making a sound.", |ui| {
        ui.checkbox(&mut speed.fast_loading, "Fast-forward disc loading");
    });
    row(ui, "Processor", "As fast as this computer allows, while clocks, video and sound keep real time.", |ui| {
        if ui.checkbox(&mut is_cpu_unlimited, "Unlimited processor speed").changed() {
            request = Some(SettingsRequest::SetUnlimitedCpu(is_cpu_unlimited));
        }
    });
    row(ui, "At the start", "", |ui| {
        ui.checkbox(&mut app.resume_on_start, "Resume where I left off");
    });
    row(ui, "Pause", "", |ui| {
        ui.checkbox(&mut app.pause_when_minimised, "While minimised");
        ui.checkbox(&mut app.pause_in_background, "While another window is in front");
    });
    row(ui, "Settings folder", "", |ui| {
        ui.add(egui::Label::new(settings_folder.display().to_string()).selectable(true).wrap());
    });
    request
}

//! The volume, and the sound device.

use egui::{Slider, Ui};

use crate::window::emulator::Gauges;
use crate::window::prefs::SoundPrefs;
use crate::window::ui::common::widgets::row;
use crate::window::ui::settings::page::SettingsPage;

pub const PAGE: SettingsPage = SettingsPage {
    title: "Sound",
    show: |ui, data| {
        show(ui, &mut data.prefs.sound, data.gauges);
        None
    },
};

pub fn show(ui: &mut Ui, sound: &mut SoundPrefs, gauges: &Gauges) {
    row(ui, "Volume", "", |ui| {
        ui.add(Slider::new(&mut sound.volume, 0..=100).suffix("%"));
        ui.checkbox(&mut sound.mute, "Mute");
    });
    row(ui, "Floppy drive", "The motor and the head, synthesised.", |ui| {
        ui.checkbox(&mut sound.drive_noise, "Drive noise");
    });
    let state = match gauges.sound_latency {
        _ if gauges.no_sound => "No sound device was found. Connect one, and it will be picked up.".to_owned(),
        Some(latency) => format!(
            "Raise it if sound crackles. The whole delay is now {} ms, and there have been {} gaps.",
            latency.as_millis(),
            gauges.underruns
        ),
        None => "Raise it if sound crackles.".to_owned(),
    };
    row(ui, "Buffer", &state, |ui| {
        ui.add(Slider::new(&mut sound.buffer_ms, 5..=200).suffix(" ms"));
    });
}

//! The strip under the picture: drives, the machine, its speed and the mouse.

use egui::{Align, Color32, Layout, RichText, Sense, Ui, vec2};

use super::{theme, widgets};
use crate::window::app::App;
use crate::window::emulator::Motion;

fn text(ui: &mut Ui, text: impl Into<String>, colour: Color32) -> egui::Response {
    ui.add(egui::Label::new(RichText::new(text).size(12.5).color(colour)).truncate())
}

/// Keeps the end of a long name, where a disc's number is.
fn shortened(name: &str) -> String {
    const HEAD: usize = 10;
    const TAIL: usize = 17;
    let letters: Vec<char> = name.chars().collect();
    match letters.len().checked_sub(TAIL).filter(|&cut| cut > HEAD + 1) {
        Some(cut) => letters[..HEAD].iter().chain(&['…']).chain(&letters[cut..]).collect(),
        None => name.to_owned(),
    }
}

fn light(ui: &mut Ui, is_lit: bool, colour: Color32, label: String) {
    let (rect, _) = ui.allocate_exact_size(vec2(14.0, 6.0), Sense::hover());
    ui.painter().rect_filled(rect, 2.0, if is_lit { colour } else { theme::CONTROL });
    ui.add_space(-8.0);
    text(ui, label, theme::MUTED);
}

impl App {
    pub(super) fn status_bar(&self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 14.0;
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            self.speed_and_state(ui);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                self.drives(ui);
                let (config, rom) = (&self.details.config, &self.details.rom.name);
                text(ui, format!("{} · {} · {rom}", config.model, widgets::memory_name(config.ram)), theme::MUTED);
            });
        });
    }

    fn drives(&self, ui: &mut Ui) {
        let gauges = &self.status.gauges;
        for (drive, &is_lit) in (0..).zip(&gauges.floppy_lights) {
            let disc = self.details.discs.iter().find(|disc| disc.drive == Some(drive));
            if drive == 0 || disc.is_some() {
                let name = shortened(disc.map_or("empty", |disc| &disc.name));
                light(ui, is_lit, theme::AMBER, format!("{drive}: {name}"));
            }
        }
        if self.details.config.hard_discs.iter().any(Option::is_some) {
            light(ui, gauges.hard_disc_light, theme::ACCENT, "Hard disc".to_owned());
        }
    }

    /// From the right.
    fn speed_and_state(&self, ui: &mut Ui) {
        let gauges = &self.status.gauges;
        let speed = gauges.speed.map_or(String::new(), |(speed, _)| format!(" {speed:.0}×"));
        let (state, colour) = match (gauges.motion, gauges.speed) {
            (Motion::Paused, _) => ("Paused".to_owned(), theme::AMBER),
            (Motion::Rewinding, _) => ("Rewinding".to_owned(), theme::ACCENT),
            (Motion::Loading, _) => (format!("Loading{speed}"), theme::ACCENT),
            (Motion::Turbo, _) => (format!("Turbo{speed}"), theme::ACCENT),
            (Motion::RealTime, None) => ("Running".to_owned(), theme::MUTED),
            (Motion::RealTime, Some((speed, frames))) => (
                format!("{:.0}% · {frames:.0} fps", speed * 100.0),
                if speed < 0.95 { theme::AMBER } else { theme::MUTED },
            ),
        };
        ui.allocate_ui_with_layout(vec2(84.0, ui.available_height()), Layout::right_to_left(Align::Center), |ui| {
            ui.set_min_width(84.0);
            text(ui, state, colour);
        });
        if self.mouse.captured {
            text(ui, self.how_to_free_the_mouse(), theme::ACCENT);
        } else {
            text(
                ui,
                if self.pointer_follows() { "Mouse follows yours" } else { "Click to capture the mouse" },
                theme::MUTED,
            );
        }
        let cpu = format!("CPU {}×", gauges.cpu_multiple);
        for (is_so, word, colour) in [
            (gauges.cpu_multiple > 1, cpu.as_str(), theme::ACCENT),
            (gauges.no_sound, "No sound device", theme::AMBER),
            (self.prefs.sound.mute, "Muted", theme::AMBER),
            (self.keyboard.map.laptop_keypad, "Keypad", theme::ACCENT),
            (!gauges.gamepads.is_empty(), "🎮", theme::MUTED),
            (gauges.pasting, "Typing: Escape stops it", theme::ACCENT),
            (gauges.replaying, "▶ Replaying", theme::ACCENT),
            (gauges.recording_input, "⏺ Input", theme::RED),
            (gauges.filming, "⏺ Video", theme::RED),
        ] {
            if is_so {
                text(ui, word, colour);
            }
        }
    }
}

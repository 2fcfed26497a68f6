//! The strip under the picture: drives, the machine, its speed and the mouse.

use egui::{Align, Color32, Layout, RichText, Sense, Ui, vec2};
use syracuse_machine::Config;
use syracuse_session::Disc;

use super::common::{theme, words};
use super::screen::MouseState;
use crate::window::emulator::{Gauges, Motion};
use crate::window::prefs::hotkeys::Hotkeys;

/// A machine that runs at less than this share of its real speed is marked as slow.
const SLOW: f32 = 0.95;
const SPEED_WIDTH: f32 = 84.0;

pub struct StatusBar<'a> {
    pub gauges: &'a Gauges,
    pub config: &'a Config,
    pub rom_name: &'a str,
    pub discs: &'a [Disc],
    pub hotkeys: &'a Hotkeys,
    pub mouse: MouseState,
    pub is_muted: bool,
    pub has_laptop_keypad: bool,
}

impl StatusBar<'_> {
    pub fn show(&self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 14.0;
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            self.speed(ui);
            self.mouse(ui);
            self.flags(ui);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                self.drives(ui);
                let memory = words::memory_name(self.config.ram);
                text(ui, format!("{} · {memory} · {}", self.config.model, self.rom_name), theme::MUTED);
            });
        });
    }

    fn drives(&self, ui: &mut Ui) {
        let gauges = self.gauges;
        for (drive, &is_lit) in (0..).zip(&gauges.floppy_lights) {
            let disc = self.discs.iter().find(|disc| disc.drive == Some(drive));
            if drive == 0 || disc.is_some() {
                let name = shortened(disc.map_or("empty", |disc| &disc.name));
                light(ui, is_lit, theme::AMBER, format!("{drive}: {name}"));
            }
        }
        if self.config.hard_discs.iter().any(Option::is_some) {
            light(ui, gauges.hard_disc_light, theme::ACCENT, "Hard disc".to_owned());
        }
    }

    fn speed(&self, ui: &mut Ui) {
        let gauges = self.gauges;
        let speed = gauges.speed.map_or(String::new(), |(speed, _)| format!(" {speed:.0}×"));
        let (state, colour) = match (gauges.motion, gauges.speed) {
            (Motion::Paused, _) => ("Paused".to_owned(), theme::AMBER),
            (Motion::Rewinding, _) => ("Rewinding".to_owned(), theme::ACCENT),
            (Motion::Loading, _) => (format!("Loading{speed}"), theme::ACCENT),
            (Motion::Turbo, _) => (format!("Turbo{speed}"), theme::ACCENT),
            (Motion::RealTime, None) => ("Running".to_owned(), theme::MUTED),
            (Motion::RealTime, Some((speed, frames))) => (
                format!("{:.0}% · {frames:.0} fps", speed * 100.0),
                if speed < SLOW { theme::AMBER } else { theme::MUTED },
            ),
        };
        ui.allocate_ui_with_layout(
            vec2(SPEED_WIDTH, ui.available_height()),
            Layout::right_to_left(Align::Center),
            |ui| {
                ui.set_min_width(SPEED_WIDTH);
                text(ui, state, colour);
            },
        );
    }

    fn mouse(&self, ui: &mut Ui) {
        match self.mouse {
            MouseState::Captured => text(ui, words::how_to_free_the_mouse(self.hotkeys), theme::ACCENT),
            MouseState::Following => text(ui, "Mouse follows yours", theme::MUTED),
            MouseState::Free => text(ui, "Click to capture the mouse", theme::MUTED),
        };
    }

    /// A word for each thing that is out of the ordinary.
    fn flags(&self, ui: &mut Ui) {
        let gauges = self.gauges;
        let cpu = format!("CPU {}×", gauges.cpu_multiple);
        for (is_so, word, colour) in [
            (gauges.cpu_multiple > 1, cpu.as_str(), theme::ACCENT),
            (gauges.no_sound, "No sound device", theme::AMBER),
            (self.is_muted, "Muted", theme::AMBER),
            (self.has_laptop_keypad, "Keypad", theme::ACCENT),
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

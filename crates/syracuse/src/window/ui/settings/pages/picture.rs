//! How the picture is drawn.

use egui::Ui;

use crate::window::prefs::{Backend, Filter, PicturePrefs, Scaling};
use crate::window::ui::common::widgets::{choice, row};
use crate::window::ui::settings::page::SettingsPage;

pub const PAGE: SettingsPage = SettingsPage {
    title: "Picture",
    show: |ui, data| {
        show(ui, &mut data.prefs.picture, data.has_gpu);
        None
    },
};

pub fn show(ui: &mut Ui, picture: &mut PicturePrefs, has_gpu: bool) {
    let explanation = "Sharp keeps every pixel crisp at any size. CRT adds scan lines, a grille and a curve.";
    row(ui, "Look", explanation, |ui| {
        choice(ui, &mut picture.filter, Filter::CHOICES);
    });
    row(ui, "Size", "Only Stretch changes the picture's shape.", |ui| {
        choice(ui, &mut picture.scaling, Scaling::CHOICES)
    });
    row(ui, "Border", "Some demos draw in it.", |ui| {
        ui.checkbox(&mut picture.border, "Show the border");
    });
    let explanation = "Blends where two frames share one refresh, so that 50 Hz does not judder at 60 or 144.";
    row(ui, "Motion", explanation, |ui| {
        ui.checkbox(&mut picture.even_motion, "Even motion");
    });
    let in_use = if has_gpu {
        "The graphics card is in use."
    } else {
        "The processor is in use, so CRT is only scan lines, and motion is not evened."
    };
    row(ui, "Drawn by", in_use, |ui| choice(ui, &mut picture.renderer, Backend::CHOICES));
}

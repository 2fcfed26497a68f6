//! The dialogs that tell of something that has gone wrong.

use egui::{Label, RichText, Ui};

use super::answer::{DialogAnswer, buttons, ok_button};
use crate::window::ui::common::words::sentence;
use crate::window::ui::common::{theme, widgets};

pub fn messages(ui: &mut Ui, texts: &[String]) -> Option<DialogAnswer> {
    for text in texts {
        ui.add(Label::new(sentence(text)).selectable(true));
    }
    ok_button(ui)
}

pub fn crash(ui: &mut Ui, report: &str) -> Option<DialogAnswer> {
    egui::Frame::new().fill(theme::PAGE).corner_radius(6).inner_margin(10).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.add(Label::new(RichText::new(report).monospace()).selectable(true));
    });
    let answers = [
        ("Start it again", DialogAnswer::Restart),
        ("Open the debugger", DialogAnswer::EnterDebugger),
        ("Carry on", DialogAnswer::CarryOn),
    ];
    buttons(ui, answers)
}

pub fn unsaved(ui: &mut Ui, cause: &str) -> Option<DialogAnswer> {
    ui.label(sentence(cause));
    widgets::hint(ui, "Nothing is lost while Syracuse stays open, and it keeps trying.");
    buttons(ui, [("Save them elsewhere…", DialogAnswer::RescueChanges), ("Later", DialogAnswer::Dismiss)])
}

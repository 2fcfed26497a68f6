//! The dialogs about a ROM.

use std::path::Path;

use egui::Ui;
use syracuse_session::RomInfo;

use super::answer::{DialogAnswer, RomQuestion, buttons};
use crate::window::ui::common::words::sentence;
use crate::window::ui::common::{theme, widgets};

const WHERE_ROMS_COME_FROM: &str = "Acorn's RISC OS cannot be shipped with Syracuse. If you have a ROM image (one \
    file, a zip or a set of chips), choose it here. RISC OS 3.1 is the one to have.";

pub fn heading(question: &RomQuestion) -> &'static str {
    match question {
        RomQuestion { problem: Some(_), .. } => "That file would not do as a ROM",
        RomQuestion { wanted_by: Some(_), .. } => "This program needs Acorn's RISC OS",
        RomQuestion { wanted_by: None, .. } => "RISC OS needs an Acorn ROM",
    }
}

pub fn ask(ui: &mut Ui, question: &RomQuestion, installed: &[RomInfo]) -> Option<DialogAnswer> {
    if let Some(problem) = &question.problem {
        ui.colored_label(theme::AMBER, sentence(problem));
    }
    if let Some(lack) = &question.wanted_by {
        ui.label(sentence(lack));
    }
    let has_stopped = question.wanted_by.is_some();
    let not_now = ("Not now", if has_stopped { DialogAnswer::CarryOn } else { DialogAnswer::Dismiss });
    if let Some(RomInfo { name, path: Some(path), .. }) = installed.last().filter(|_| has_stopped) {
        return buttons(ui, [(&format!("Run it on {name}"), DialogAnswer::RestartOnRom(path.clone())), not_now]);
    }
    widgets::hint(ui, WHERE_ROMS_COME_FROM);
    widgets::link_to_a_free_rom(ui);
    let choose = if question.problem.is_some() { "Choose another…" } else { "Choose a ROM…" };
    buttons(ui, [(choose, DialogAnswer::ChooseRom(question.clone())), not_now])
}

pub fn doubt(ui: &mut Ui, doubt: &str, path: &Path, question: &RomQuestion) -> Option<DialogAnswer> {
    ui.label(sentence(doubt));
    let ask_again = DialogAnswer::AskForRom(RomQuestion { problem: Some(doubt.to_owned()), ..question.clone() });
    buttons(
        ui,
        [("Cancel", ask_again), ("Install it anyway", DialogAnswer::InstallRom(path.to_owned(), question.clone()))],
    )
}

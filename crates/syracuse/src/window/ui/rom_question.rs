//! The dialog that asks for a ROM.

use egui::Ui;
use syracuse_session::{RomChoice, RomInfo, Session};

use super::dialogs::{answers, sentence};
use super::theme;
use super::widgets::hint;
use crate::window::app::{App, Purpose};

const WHERE_ROMS_COME_FROM: &str = "Acorn's RISC OS cannot be shipped with Syracuse. If you have a ROM image (one \
    file, a zip or a set of chips), choose it here. RISC OS 3.1 is the one to have.";
const ARCLIBRE_RELEASES: &str = "https://github.com/acorn-playground/arclibre/releases";

#[derive(Clone, Debug, Default)]
pub struct RomQuestion {
    /// What the built-in system lacks, if a program has stopped for want of it.
    pub wanted_by: Option<String>,
    /// Why the last file would not do.
    pub problem: Option<String>,
}

impl RomQuestion {
    pub(super) fn heading(&self) -> &'static str {
        match self {
            Self { problem: Some(_), .. } => "That file would not do as a ROM",
            Self { wanted_by: Some(_), .. } => "This program needs Acorn's RISC OS",
            Self { wanted_by: None, .. } => "The desktop needs an Acorn ROM",
        }
    }
}

pub(super) fn link_to_a_free_rom(ui: &mut Ui) {
    ui.hyperlink_to("Get ArcLibre, a free ROM that stands in for RISC OS 3.1", ARCLIBRE_RELEASES);
}

impl App {
    /// Returns whether the question has been answered.
    pub(super) fn rom_question(&mut self, ui: &mut Ui, question: &RomQuestion, installed: &[RomInfo]) -> bool {
        if let Some(problem) = &question.problem {
            ui.colored_label(theme::AMBER, sentence(problem));
        }
        if let Some(lack) = &question.wanted_by {
            ui.label(sentence(lack));
        }
        let newest = installed.last().filter(|_| question.wanted_by.is_some());
        let newest = newest.and_then(|rom| Some((format!("Run it on {}", rom.name), rom.path.clone()?)));
        if newest.is_none() {
            hint(ui, WHERE_ROMS_COME_FROM);
            link_to_a_free_rom(ui);
        }
        let choose = if question.problem.is_some() { "Choose another…" } else { "Choose a ROM…" };
        let answer = answers(ui, &[newest.as_ref().map_or(choose, |rom| &rom.0), "Not now"]);
        match (answer, newest) {
            (Some(0), Some((_, path))) => {
                self.restart_with(|options| options.machine.rom = Some(RomChoice::Path(path)))
            }
            (Some(0), None) => {
                self.views.rom_question = Some(question.clone());
                self.pick(Purpose::InstallRom);
            }
            (Some(_), _) if question.wanted_by.is_some() => self.emulator.act(Session::carry_on),
            _ => {}
        }
        answer.is_some()
    }
}

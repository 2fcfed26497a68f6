//! Asking for a ROM, and installing it.

use std::path::{Path, PathBuf};

use syracuse_media::text::printable;
use syracuse_session::{FileKind, RomChoice};

use super::App;
use crate::window::ui::dialogs::{Dialog, RomQuestion};

fn is_acorn_rom(file: &Path) -> bool {
    matches!(syracuse_session::identify(file), Ok(FileKind::Rom))
}

impl App {
    pub(super) fn ask_for_rom(&mut self, question: RomQuestion) {
        self.ask(Dialog::Rom { question, installed: self.profile.roms() });
    }

    /// Asks first about a file that has only the size of a ROM, since it would be used for everything from now on.
    pub(super) fn install_chosen_rom(&mut self, path: PathBuf) {
        let question = self.next_machine.rom_question.take().unwrap_or_default();
        if is_acorn_rom(&path) || !path.metadata().is_ok_and(|file| file.is_file() && file.len().is_power_of_two()) {
            return self.install_rom(&path, question);
        }
        let doubt = printable(&format!("{} does not look like one of Acorn's ROMs", path.display()));
        self.ask(Dialog::DoubtfulRom { doubt, path, question });
    }

    /// Whether a file that is dropped or opened is meant as a ROM: it is one, or one is asked for and it is nothing else.
    pub(super) fn is_meant_as_rom(&self, path: &Path) -> bool {
        let is_asked_for = matches!(self.dialogs.front(), Some(Dialog::Rom { .. }));
        syracuse_session::identify(path).map_or(is_asked_for, |kind| kind == FileKind::Rom)
    }

    /// A ROM that is dropped or opened answers the dialog that asks for one, if that is showing.
    pub(super) fn install_opened_rom(&mut self, path: &Path) {
        if let Some(Dialog::Rom { question, .. }) = self.dialogs.pop_front_if(|it| matches!(it, Dialog::Rom { .. })) {
            self.next_machine.rom_question = Some(question);
        }
        self.install_chosen_rom(path.to_owned());
    }

    pub(super) fn install_rom(&mut self, path: &Path, question: RomQuestion) {
        let rom = match self.profile.install_rom(path) {
            Ok(rom) => rom,
            Err(error) => return self.ask_for_rom(RomQuestion { problem: Some(error.to_string()), ..question }),
        };
        self.note(format!("{} is installed, and is now the usual ROM", rom.name));
        self.next_machine.typed_machine.rom = None;
        // A program that stopped for want of the ROM gets it. Otherwise, the desktop shows what it brings.
        if question.wanted_by.is_some() {
            self.restart_with(|options| options.machine.rom = rom.path.map(RomChoice::Path));
        } else {
            self.open(self.fresh_options(Vec::new()));
        }
    }
}

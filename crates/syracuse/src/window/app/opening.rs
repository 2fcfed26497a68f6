//! Opening files and restarting the machine, and the questions that come of it.

use std::path::{Path, PathBuf};

use syracuse_media::text::printable;
use syracuse_session::{Error, FileKind, MachineSettings, Options, RomChoice, Start, Title};

use super::App;
use crate::window::emulator::Command;
use crate::window::ui::Dialog;

/// Choices from the settings window, which are kept only once the machine has started with them.
pub(in crate::window) struct TriedMachine {
    /// Whose settings they are, if not everyone's.
    pub title: Option<Title>,
    pub settings: MachineSettings,
    pub read_only: Option<bool>,
}

impl App {
    /// Options for something new: the ports and folders stay as they are, and the machine is the title's own.
    pub(in crate::window) fn fresh_options(&self, files: Vec<PathBuf>) -> Options {
        let mut options = self.details.options.clone();
        (options.files, options.machine, options.start) = (files, self.typed_machine.clone(), Start::Auto);
        (options.password, options.resume, options.keep_resume) = (None, false, true);
        options.profile = Some(self.profile.clone());
        options.read_only |= self.prefs.app.read_only;
        options
    }

    pub(in crate::window) fn open(&mut self, options: Options) {
        self.emulator.send(Command::Open(Box::new(options)));
    }

    /// Opens what was chosen or dropped. A ROM is installed instead.
    pub(in crate::window) fn open_files(&mut self, mut files: Vec<PathBuf>) {
        files.sort();
        match files.as_slice() {
            [file] if is_acorn_rom(file) => self.install_rom(file),
            _ => self.open(self.fresh_options(files)),
        }
    }

    /// Switches the machine off and on, with a change.
    pub(in crate::window) fn restart_with(&mut self, change: impl FnOnce(&mut Options)) {
        let mut options = self.details.options.clone();
        (options.resume, options.profile) = (false, Some(self.profile.clone()));
        change(&mut options);
        self.open(options);
    }

    /// Any file of a ROM's size would do as one, and would then be used for everything.
    pub(super) fn install_chosen_rom(&mut self, path: PathBuf) {
        if is_acorn_rom(&path) || !path.metadata().is_ok_and(|file| file.is_file() && file.len().is_power_of_two()) {
            return self.install_rom(&path);
        }
        self.ask(Dialog::Doubt {
            text: printable(&format!("{} does not look like one of Acorn's ROMs", path.display())),
            answer: "Install it anyway",
            go_ahead: Box::new(move |app| app.install_rom(&path)),
        });
    }

    fn install_rom(&mut self, path: &Path) {
        match self.profile.install_rom(path) {
            Ok(rom) => {
                self.note(format!("{} is installed, and is now the usual ROM", rom.name));
                self.typed_machine.rom = None;
                let rom = rom.path.map(RomChoice::Path);
                // A program that stopped for want of the ROM gets it. Otherwise, the desktop shows what it brings.
                if std::mem::take(&mut self.views.title_wants_rom) {
                    self.restart_with(|options| options.machine.rom = rom);
                } else {
                    self.open(self.fresh_options(Vec::new()));
                }
            }
            Err(error) => self.fail(error.to_string()),
        }
    }

    pub(super) fn opened(&mut self) {
        self.turbo = false;
        self.views.machine_opened();
        let Some(tried) = self.tried_machine.take() else { return };
        self.typed_machine = MachineSettings::default();
        self.prefs.app.read_only = tried.read_only.unwrap_or(self.prefs.app.read_only);
        if let Err(error) = self.profile.set_machine(tried.title.as_ref(), &tried.settings) {
            self.warn(format!("These choices hold only until you quit: {error}"));
        }
    }

    pub(in crate::window) fn not_opened(&mut self, options: Options, error: Error) {
        let mut options = Box::new(options);
        self.tried_machine = None;
        match error {
            Error::Choose { programs, .. } => self.ask(Dialog::choose(options, programs, &self.ctx)),
            Error::Password { wrong, .. } => self.ask(Dialog::Password { options, wrong, text: String::new() }),
            Error::CannotStart { file, problem, .. } => {
                options.start = Start::Nothing;
                self.ask(Dialog::Doubt {
                    text: printable(&format!("{}: {problem}", file.display())),
                    answer: "Open it anyway",
                    go_ahead: Box::new(move |app| app.open((*options).clone())),
                });
            }
            error => self.fail(error.to_string()),
        }
    }
}

fn is_acorn_rom(file: &Path) -> bool {
    matches!(syracuse_session::identify(file), Ok(FileKind::Rom))
}

//! Opening files and restarting the machine, and the questions that come of it.

use std::path::PathBuf;

use syracuse_media::text::printable;
use syracuse_session::{Error, MachineSettings, Options, Start, Title};

use super::App;
use crate::window::emulator::Command;
use crate::window::ui::Dialog;

/// Choices from the settings window, which are kept only once the machine has started with them.
pub struct TriedMachine {
    /// Whose settings they are, if not everyone's.
    pub title: Option<Title>,
    pub settings: MachineSettings,
    pub read_only: Option<bool>,
}

impl App {
    /// Options for something new: the ports and folders stay as they are, and the machine is the title's own.
    pub fn fresh_options(&self, files: Vec<PathBuf>) -> Options {
        let mut options = self.details.options.clone();
        options.files = files;
        options.machine = self.typed_machine.clone();
        options.start = Start::Auto;
        options.password = None;
        options.resume = false;
        options.keep_resume = true;
        options.bare_title = None;
        options.profile = Some(self.profile.clone());
        options.read_only |= self.prefs.app.read_only;
        options
    }

    pub fn open(&mut self, options: Options) {
        self.emulator.send(Command::Open(Box::new(options)));
    }

    /// Opens what was chosen or dropped. A ROM is installed instead.
    pub fn open_files(&mut self, mut files: Vec<PathBuf>) {
        files.sort();
        match files.as_slice() {
            [file] if self.is_meant_as_rom(file) => self.install_opened_rom(file),
            _ => self.open(self.fresh_options(files)),
        }
    }

    /// Switches the machine off and on, with a change.
    pub fn restart_with(&mut self, change: impl FnOnce(&mut Options)) {
        let mut options = self.details.options.clone();
        options.resume = false;
        options.bare_title = None;
        options.profile = Some(self.profile.clone());
        options.hostfs.clone_from(&self.details.folders);
        change(&mut options);
        self.open(options);
    }

    /// Carries on with a title from the recent list, on the machine that it was left on.
    pub fn resume(&mut self, title: &Title) {
        let mut options = self.fresh_options(Vec::new());
        options.resume_title(title);
        options.machine = MachineSettings::default();
        self.open(options);
    }

    pub(super) fn opened(&mut self) {
        self.turbo = false;
        self.views.machine_opened();
        self.dialogs.retain(|dialog| !dialog.is_about_the_machine());
        if let Some(program) = self.tried_program.take()
            && let Err(error) = self.profile.set_chosen_program(&self.details.title, &program)
        {
            self.warn(format!("The choice of program is not kept: {error}"));
        }
        let Some(tried) = self.tried_machine.take() else { return };
        self.typed_machine = MachineSettings::default();
        self.prefs.app.read_only = tried.read_only.unwrap_or(self.prefs.app.read_only);
        if let Err(error) = self.profile.set_machine(tried.title.as_ref(), &tried.settings) {
            self.warn(format!("These choices hold only until you quit: {error}"));
        }
    }

    pub fn not_opened(&mut self, options: Options, error: Error) {
        let mut options = Box::new(options);
        self.tried_machine = None;
        self.tried_program = None;
        match error {
            Error::Choose { programs, .. } => self.ask(Dialog::choose(options, programs, &self.ctx)),
            Error::Password { wrong, .. } => self.ask(Dialog::Password { options, wrong, text: String::new() }),
            Error::CannotStart { file, problem, .. } => {
                options.start = Start::Nothing;
                self.ask(Dialog::Doubt {
                    text: printable(&format!("{}: {problem}", file.display())),
                    answer: "Open it anyway",
                    go_ahead: Box::new(move |app| app.open((*options).clone())),
                    cancel: Box::new(|_| {}),
                });
            }
            Error::File { file, .. } if options.resume && !file.exists() => {
                let remedy = "Open it from its new place: the machine that you left will be in the States menu";
                self.fail(
                    "The title's file has gone",
                    printable(&format!("{} is not there. {remedy}", file.display())),
                );
            }
            error => self.fail(&what_failed(&options, &self.details.options), error.to_string()),
        }
    }
}

/// The heading for a failure to open something.
fn what_failed(options: &Options, running: &Options) -> String {
    match options.files.iter().find(|file| !running.files.contains(file)).and_then(|file| file.file_name()) {
        Some(name) => printable(&format!("{} could not be opened", name.display())),
        None => "The machine could not be started".to_owned(),
    }
}

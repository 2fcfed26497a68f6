//! Opening files and restarting the machine, and the questions that come of it.

use std::path::PathBuf;

use syracuse_media::text::printable;
use syracuse_session::{Error, FileKind, MachineSettings, Options, RomChoice, Start, Title, holds_a_program, identify};

use super::App;
use crate::window::emulator::EmulatorCommand;
use crate::window::ui::dialogs::{Dialog, PasswordPrompt, ProgramChoice, RomQuestion};

impl App {
    pub(super) fn fresh_options(&self, files: Vec<PathBuf>) -> Options {
        self.next_machine.fresh_options(files, &self.details.options, &self.profile, &self.prefs.app)
    }

    pub(super) fn open(&mut self, options: Options) {
        self.emulator.send(EmulatorCommand::Open(Box::new(options)));
    }

    /// Opens what was chosen or dropped. A ROM is installed instead.
    pub(super) fn open_files(&mut self, mut files: Vec<PathBuf>) {
        files.sort();
        match files.as_slice() {
            [file] if self.is_meant_as_rom(file) => self.install_opened_rom(file),
            _ => self.open(self.fresh_options(files)),
        }
    }

    /// Switches the machine off and on, with a change.
    pub(super) fn restart_with(&mut self, change: impl FnOnce(&mut Options)) {
        let mut options = self.details.options.clone();
        options.resume = false;
        options.bare_title = None;
        options.profile = Some(self.profile.clone());
        options.hostfs.clone_from(&self.details.folders);
        change(&mut options);
        self.open(options);
    }

    /// Carries on with a title from the recent list, on the machine that it was left on.
    pub(super) fn resume(&mut self, title: &Title) {
        let mut options = self.fresh_options(Vec::new());
        options.resume_title(title);
        options.machine = MachineSettings::default();
        self.open(options);
    }

    pub(super) fn restart_without_file(&mut self, index: usize) {
        self.restart_with(|options| {
            options.files.remove(index);
            // The program to start was named within the first file.
            if index == 0 {
                options.start = Start::Auto;
            }
        });
    }

    /// Starts the machine just as the settings window's choices would from the command line.
    pub(super) fn restart_with_draft(&mut self) {
        let settings = &self.views.settings;
        let title = self.details.own_title().filter(|_| self.prefs_store.title_only);
        self.next_machine.tried_machine = Some(settings.choices_to_keep(title, &self.profile));
        let machine = settings.wanted_machine();
        let draft = settings.draft.clone();
        self.restart_with(|options| {
            options.machine = machine;
            options.read_only = draft.read_only;
            options.printer = draft.printer;
            options.serial = draft.serial;
            options.hostfs = draft.folders;
        });
    }

    pub(super) fn start_desktop(&mut self) {
        let usual = self.profile.machine(None).rom.filter(|rom| *rom != RomChoice::Builtin);
        let in_use = self.details.rom.path.clone().map(RomChoice::Path);
        let installed = || self.profile.roms().into_iter().find_map(|rom| rom.path).map(RomChoice::Path);
        let Some(rom) = usual.or(in_use).or_else(installed) else { return self.ask_for_rom(RomQuestion::default()) };
        let mut options = self.fresh_options(Vec::new());
        options.machine.rom = Some(rom);
        self.open(options);
    }

    pub(super) fn start_builtin(&mut self, start: Start) {
        let mut options = self.fresh_options(Vec::new());
        options.start = start;
        options.machine.rom = Some(RomChoice::Builtin);
        self.open(options);
    }

    pub(super) fn take_dropped(&mut self, mut files: Vec<PathBuf>) {
        if self.would_insert(&files) {
            files.sort();
            self.emulator.insert_dropped(files);
        } else {
            self.open_files(files);
        }
    }

    pub(super) fn is_playing_a_title(&self) -> bool {
        self.details.own_title().is_some() && !self.status.gauges.has_halted && !self.views.library.is_open
    }

    /// Dropped floppies go into the drive when a title is running, since it may have asked for them. So do those with no
    /// program when the desktop is, since there may be work to save on them.
    fn would_insert(&self, files: &[PathBuf]) -> bool {
        let has_desktop = self.details.has_acorn_rom() || self.details.options.start == Start::Desktop;
        let is_desktop = self.details.own_title().is_none() && has_desktop && !self.views.library.is_open;
        (self.is_playing_a_title() || (is_desktop && !files.iter().any(|file| holds_a_program(file))))
            && files.iter().all(|file| matches!(identify(file), Ok(FileKind::Floppy)))
    }

    pub(super) fn opened(&mut self) {
        self.pace.turbo = false;
        self.views.make_way();
        self.dialogs.retain(|dialog| !dialog.is_about_the_machine());
        for warning in self.next_machine.keep_choices(&self.details.title, &self.profile, &mut self.prefs.app) {
            self.warn(warning);
        }
    }

    pub fn not_opened(&mut self, options: Options, error: Error) {
        let mut options = Box::new(options);
        self.next_machine.drop_choices();
        match error {
            Error::Choose { programs, .. } => {
                self.ask(Dialog::Choose(ProgramChoice::new(options, programs, &self.ctx)))
            }
            Error::Password { wrong, .. } => self.ask(Dialog::Password(PasswordPrompt::new(options, wrong))),
            Error::CannotStart { file, problem, .. } => {
                options.start = Start::Nothing;
                self.ask(Dialog::DoubtfulFile { doubt: printable(&format!("{}: {problem}", file.display())), options });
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

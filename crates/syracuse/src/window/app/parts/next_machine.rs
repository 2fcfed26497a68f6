//! The options for the next machine, and the choices that are kept only once it has started.

use std::path::PathBuf;

use syracuse_session::{MachineSettings, Options, Profile, Start, Title};

use crate::window::prefs::AppPrefs;
use crate::window::ui::dialogs::RomQuestion;

/// Choices from the settings window.
pub struct TriedMachine {
    /// Whose settings they are, if not everyone's.
    pub title: Option<Title>,
    pub settings: MachineSettings,
    pub read_only: Option<bool>,
}

#[derive(Default)]
pub struct NextMachine {
    /// The command line's choice of machine, which holds until one is made in the window.
    pub typed_machine: MachineSettings,
    pub tried_machine: Option<TriedMachine>,
    /// The program that has been chosen from a list.
    pub tried_program: Option<String>,
    /// What led to the file dialog for a ROM, to be asked again unless that brings one.
    pub rom_question: Option<RomQuestion>,
}

impl NextMachine {
    /// Options for something new: the ports and folders stay as they are, and the machine is the title's own.
    pub fn fresh_options(
        &self,
        files: Vec<PathBuf>,
        running: &Options,
        profile: &Profile,
        prefs: &AppPrefs,
    ) -> Options {
        Options {
            files,
            machine: self.typed_machine.clone(),
            start: Start::Auto,
            password: None,
            resume: false,
            keep_resume: true,
            bare_title: None,
            profile: Some(profile.clone()),
            read_only: running.read_only || prefs.read_only,
            ..running.clone()
        }
    }

    /// Keeps the choices with which `title` has started. Returns a warning for each that could not be written.
    pub fn keep_choices(&mut self, title: &Title, profile: &Profile, prefs: &mut AppPrefs) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Some(program) = self.tried_program.take()
            && let Err(error) = profile.set_chosen_program(title, &program)
        {
            warnings.push(format!("The choice of program is not kept: {error}"));
        }
        if let Some(tried) = self.tried_machine.take() {
            self.typed_machine = MachineSettings::default();
            prefs.read_only = tried.read_only.unwrap_or(prefs.read_only);
            if let Err(error) = profile.set_machine(tried.title.as_ref(), &tried.settings) {
                warnings.push(format!("These choices hold only until you quit: {error}"));
            }
        }
        warnings
    }

    pub fn drop_choices(&mut self) {
        self.tried_machine = None;
        self.tried_program = None;
    }
}

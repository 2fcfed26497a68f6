//! What to open, and on which machine.

use std::path::PathBuf;

use syracuse_machine::Engine;

use super::machine::MachineSettings;
use super::profile::{Profile, Title};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// With none, the built-in system runs the bundled demo and an Acorn ROM goes to its desktop.
    pub files: Vec<PathBuf>,
    /// Takes precedence over the title's settings, which take precedence over the global ones.
    pub machine: MachineSettings,
    /// Host folders to show as RISC OS discs.
    pub hostfs: Vec<PathBuf>,
    pub start: Start,
    /// Given to the started program, after any in [`Start::Program`].
    pub arguments: Vec<String>,
    /// None of `files` is ever written.
    pub read_only: bool,
    /// For a garbled archive.
    pub password: Option<String>,
    /// What the started program prints is kept for [`Session::take_program_output`](crate::Session::take_program_output).
    pub hears_output: bool,
    /// The started program runs as a command of the host does: see `--console`.
    pub console: bool,
    /// The machine starts again when one of `files`, or its symbols, changes on the host.
    pub watch: bool,
    pub engine: Option<Engine>,
    /// A file to which the printer port's bytes are added.
    pub printer: Option<PathBuf>,
    pub serial: Option<SerialPort>,
    /// With none the run is repeatable: a fixed time of day, default CMOS and no settings.
    pub profile: Option<Profile>,
    /// What the machine's clock starts at, in seconds since 1970, in place of the host's time or the fixed one.
    pub time_of_day: Option<i64>,
    /// Where a run with no profile keeps writes to archives and other files that cannot be written back.
    pub overlays: Option<PathBuf>,
    /// Carry on from where the title was last closed, if that was kept, with the files that were then open.
    pub resume: bool,
    /// The machine with no file of its own, such as the desktop, that is to be resumed.
    pub bare_title: Option<Title>,
    /// On closing, keep a state to carry on from; and on loading one, keep the way back.
    pub keep_resume: bool,
}

impl Options {
    /// Asks for a title from the recent list, as it was left.
    pub fn resume_title(&mut self, title: &Title) {
        self.files = title.path.iter().cloned().collect();
        self.bare_title = title.path.is_none().then(|| title.clone());
        self.resume = true;
    }

    /// The machine that these options and the settings ask for. A save state may bring another.
    pub fn chosen_machine(&self, title: &Title) -> MachineSettings {
        let remembered = self.profile.as_ref().map(|profile| {
            let own = title.path.as_ref().map(|_| profile.machine(Some(title)));
            own.unwrap_or_default().over(profile.machine(None))
        });
        self.machine.clone().over(remembered.unwrap_or_default())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Start {
    /// `!Boot`, the one application or the one program; or with a profile, the one that was last chosen.
    #[default]
    Auto,
    /// A RISC OS path inside one of the files or host folders, with any arguments.
    Program(String),
    /// Starts nothing, and offers the user every program that there is.
    Ask,
    /// The bundled demo, whatever the ROM.
    Demo,
    /// The desktop, with the first disc's window open, and no program.
    Desktop,
    Nothing,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SerialPort {
    /// What the guest sends is added to this file.
    File(PathBuf),
    /// A pseudo-terminal, whose name is given in a message.
    Terminal,
}

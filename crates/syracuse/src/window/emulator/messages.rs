//! What the window sends to the emulation thread, and what it is sent back.

use std::path::PathBuf;

use syracuse_machine::{Config, Engine};
use syracuse_session::{Disc, Error, Message, Options, RomInfo, Script, Session, Slot, Title};

use crate::window::input::gamepad::PadEvent;
use crate::window::input::keys::Switch;
use crate::window::prefs::{GamepadPrefs, SoundPrefs, SpeedPrefs};
use crate::window::remark::Remark;

pub const NOT_SAVED: &str = "The state could not be saved";

/// What work on the emulation thread comes to: perhaps a word for the user.
pub type JobResult = Result<Option<Remark>, Error>;
pub type SessionJob = Box<dyn FnOnce(&mut Session) -> JobResult + Send>;

pub enum EmulatorCommand {
    Open(Box<Options>),
    /// With what to call its failure.
    Job(&'static str, SessionJob),
    SaveSlot(u8),
    /// A block of commands from the debugger's console.
    RunScript(Script),
    /// Gives up the rest of that block.
    StopScript,
    Controls(Controls),
    Switch(Switch),
    /// Lets go of every key, button and joystick switch.
    ReleaseAll,
    /// The frame pixel that the guest's pointer should follow to.
    Follow(Option<egui::Pos2>),
    /// Notches of the wheel, right and down positive.
    Wheel(egui::Vec2),
    Pad(usize, PadEvent),
    StartMovie {
        folder: PathBuf,
        border: bool,
    },
    StopMovie,
    /// The session has been used from outside, or the mouse has moved.
    Wake,
    Quit,
}

/// How the window wants the machine run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Controls {
    pub sound: SoundPrefs,
    pub speed: SpeedPrefs,
    pub gamepad: GamepadPrefs,
    pub turbo: bool,
    pub rewinding: bool,
    /// Stopped for the window's own reasons, apart from the user's pause.
    pub suspended: bool,
    /// The window is out of sight or behind another, and the user wants that to stop the machine.
    pub unwatched: bool,
    /// The settings or a dialog have the keyboard. Only a script goes on meanwhile.
    pub covered: bool,
}

pub enum EmulatorReport {
    /// Something that menus show may have changed.
    Details(Box<Details>),
    Opened,
    /// A new build has taken the place of the old, in the same session.
    Reloaded,
    NotOpened(Box<Options>, Error),
    Message(Message),
    Remark(Remark),
    /// What failed, and why.
    Failed(&'static str, String),
    /// Lines for the debugger's console.
    Output(Vec<String>),
    /// A breakpoint has stopped the machine.
    Hit,
    /// A signal or a script asks the app to end, with this exit status.
    Quit(u8),
}

/// What the menus and the settings show of the session.
pub struct Details {
    pub options: Options,
    pub title: Title,
    /// A resumed machine may have more than its options name.
    pub folders: Vec<PathBuf>,
    pub rom: RomInfo,
    pub config: Config,
    pub discs: Vec<Disc>,
    pub slots: Vec<Slot>,
    pub engine: Engine,
    pub serves_gdb: bool,
    pub serves_editor: bool,
    pub can_undo_load: bool,
}

impl Details {
    pub fn of(session: &Session) -> Self {
        Self {
            options: session.options().clone(),
            title: session.title().clone(),
            folders: session.folders().to_vec(),
            rom: session.rom().clone(),
            config: session.machine().config().clone(),
            discs: session.discs(),
            slots: session.slots(),
            engine: session.machine().engine(),
            serves_gdb: session.gdb_status().is_some(),
            serves_editor: session.editor_status().is_some(),
            can_undo_load: session.can_undo_load(),
        }
    }

    /// The open title, unless it is only the demo or the bare machine.
    pub fn own_title(&self) -> Option<&Title> {
        self.title.path.is_some().then_some(&self.title)
    }

    pub fn has_acorn_rom(&self) -> bool {
        self.rom.path.is_some()
    }
}

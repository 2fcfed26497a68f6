//! A running machine tied to host files: opening them, starting the program in them, and never losing a write.
//!
//! A [`Session`] owns the debugger, which owns the machine, and is the host that the machine's files come from.
//! The window and the headless run both drive nothing else.

mod advice;
mod archive;
mod autostart;
mod backlog;
mod clock;
mod cmos;
mod disc_set;
mod discs_in_state;
mod earlier;
mod error;
mod files;
mod floppies;
mod folder;
mod hard_disc;
mod host;
mod identify;
mod keyboard_use;
mod launch;
mod media;
mod opened;
mod options;
mod overlay;
mod ports;
mod power_on;
mod profile;
mod resume;
mod rom;
mod saved_changes;
mod script;
mod sectors;
mod session;
mod signals;
mod states;
mod store;
mod survey;

pub use autostart::Program;
pub use disc_set::{DiscSet, holds_a_program};
pub use error::{Error, without_terminal_hints};
pub use files::{UserFiles, Writer};
pub use floppies::Disc;
pub use folder::{HostFolder, Unshown};
pub use identify::{FileKind, identify};
pub use media::create_disc;
pub use options::{MachineSettings, Options, RomChoice, SerialPort, Start};
pub use profile::{Profile, Recent, Title};
pub use rom::RomInfo;
pub use saved_changes::{OwnFile, SavedChanges};
pub use script::{Script, ScriptError, ScriptLine, ScriptStep};
pub use session::{Flow, Message, Session};
pub use signals::{catch_signals, obey_signal, quit_requested};
pub use states::Slot;

/// An icon or a thumbnail, with square pixels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

//! A running machine tied to host files: opening them, starting the program in them, and never losing a write.
//!
//! A [`Session`] owns a timeline, which owns the machine, and a debugger, which borrows that. It is the host that the
//! machine's files come from. The window and the headless run both drive nothing else.
//!
//! Each of these uses only those before it: `report`, `store`, `settings`, `discs`, `states`, `identify`, `output`,
//! `open`, `rebuild`, `session`, `script`.

mod discs;
mod identify;
mod open;
mod output;
mod rebuild;
mod report;
mod script;
mod session;
mod settings;
mod signals;
mod states;
mod store;

pub use discs::{Disc, HostFolder, OwnFile, SavedChanges, Unshown, create_disc};
pub use identify::{DiscSet, FileKind, holds_a_program, identify};
pub use output::{UserFiles, Writer};
pub use report::{Error, Message, Picture, Program, without_terminal_hints};
pub use script::{Script, ScriptError, ScriptLine, ScriptStep};
pub use session::{Flow, Session};
pub use settings::{MachineSettings, Options, Profile, Recent, RomChoice, RomInfo, SerialPort, Start, Title};
pub use signals::{catch_signals, obey_signal, quit_requested};
pub use states::Slot;
pub use store::Replacement;

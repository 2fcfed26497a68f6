//! The machine's discs, each tied to the host file or folder that keeps it. `docs/saving.md` gives the rules.

mod archive;
mod attached;
mod blank;
mod floppies;
mod folder;
mod hard_disc;
mod host;
mod mark;
pub(crate) mod overlay;
mod saved_changes;
mod scrap;
mod write_back;

pub(crate) use attached::Discs;
pub use blank::create_disc;
pub use floppies::Disc;
pub(crate) use floppies::{DRIVES, FloppyImage};
pub use folder::{HostFolder, Unshown};
pub(crate) use hard_disc::{HardDisc, Moment, can_drive, interface_of};
pub(crate) use host::{HostFiles, Mounted, VolumeKind};
pub(crate) use mark::Mark;
pub use saved_changes::{OwnFile, SavedChanges};
pub(crate) use scrap::{SCRAP, ScrapDisc};
pub(crate) use write_back::Guest;

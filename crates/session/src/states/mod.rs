//! Save states on the host: their files and slots, and the ROM and discs that each one needs.

mod discs_in_state;
mod file;
mod labels;
mod load;
mod slots;

pub(crate) use file::read_state;
pub(crate) use labels::{find_archives, find_rom, has_current_discs, labels, names_medium, rebuilt_since};
pub(crate) use load::Load;
pub use slots::Slot;
pub(crate) use slots::{BRIEF, keep_among, keep_unresumed, list_slots};

//! Host files, whatever they hold: written so that a kill at any moment leaves the old contents or the new.

mod files;
pub(crate) mod frame;
mod hash;
mod identity;
mod lock;
mod locked_file;
mod paths;
mod replacement;

pub(crate) use files::{create_unused, keep_aside, read_limited, write_atomically, write_with_folder};
pub(crate) use hash::{hash_of_file, sha256, sha256_of};
pub(crate) use identity::{FileId, Stamp};
pub(crate) use lock::{Lock, lock_until_closed};
pub(crate) use locked_file::{LockedFile, Unwritable, follow_move, held_to_read, is_at};
pub(crate) use paths::{folder_of, full, leaf, text_of};
pub use replacement::Replacement;

//! FileSwitch: the filing calls and commands, over whichever filing systems the modules provide.

mod boot;
mod bulk;
mod calls;
mod catalogue;
mod commands;
mod control;
mod names;
mod object;
mod stream;

pub use self::boot::{configure, configured_boot};
pub use self::calls::{FileSwitch, default_drive, find, find_exactly, free_space, set_default_drive};
pub use self::calls::{is_system_name, save_typed};
pub use self::control::select;
pub use self::control::set_directory;
pub use self::names::disc::VolumeResult;
pub use self::names::errors::not_found;
pub use self::names::path::{Found, read_name};
use self::names::state::Names;
pub use self::names::system::{Drives, FilingSystem, SystemId};
pub use self::object::read;
use self::stream::Streams;
pub use self::stream::{Access, close, get_byte, open, put_byte, seek_to_end};
use crate::Registry;

pub(crate) fn add_to(registry: Registry) -> Registry {
    registry.with_unlisted::<Names>().with_unlisted::<Streams>().with_unlisted::<FileSwitch>()
}

//! FileSwitch: the filing calls and commands, over whichever filing systems the modules provide.

mod boot;
mod calls;
mod commands;
mod control;
mod directories;
pub mod guest;
mod missing_disc;
mod names;
mod objects;
mod systems;

pub use self::boot::configured_boot;
pub use self::calls::{FileSwitch, find, find_exactly, save_typed, serve_swi};
pub use self::commands::pass_to_claimants;
pub use self::directories::{
    default_drive, disc_named, disc_of_path, dismount, dismount_drive, select, set_default_drive, set_directory,
};
pub use self::missing_disc::DiscBox;
pub use self::names::disc::{Disc, VolumeResult};
pub use self::names::errors::{carried, not_found};
pub use self::names::path::read_name;
pub use self::names::place::Found;
use self::names::state::Names;
pub use self::names::state::implied_system;
pub use self::names::system::{DiscCall, Drives, FilingSystem, SystemId};
pub use self::objects::catalogue::{parse_type, type_name};
use self::objects::handles::Streams;
pub use self::objects::object::read;
pub use self::objects::opening::{Access, open};
pub use self::objects::stream_calls::{close, get_byte, put_byte, seek_to_end};
pub use self::systems::{command_modules, forget_system, name_disc, split_system_name, with_temporary_system};
use crate::Registry;

pub(crate) fn add_to(registry: Registry) -> Registry {
    let registry = registry.with_unlisted::<guest::Attempts>().with_unlisted::<guest::Added>();
    registry.with_unlisted::<Names>().with_unlisted::<Streams>().with_unlisted::<FileSwitch>()
}

//! The kernel as a whole: its list of parts, the ways in from the ROM, and its saved state.

mod buffer_bytes;
mod bytes;
mod dispatch;
mod firmware;
mod information;
mod ports;
mod saving;
mod swi_names;

use self::dispatch::Utility;
pub use self::dispatch::offer_unknown;
pub use self::firmware::{Design, System};
pub use self::swi_names::swi_name;
use crate::cli::Cli;
use crate::console::{Console, Started};
use crate::input::Input;
use crate::interrupts::{Clocks, Interrupts, Later, Vectors};
use crate::memory::Memory;
use crate::modules::ModuleList;
use crate::program::{Environment, Loader};
use crate::sound::{SoundChannels, SoundDma, SoundScheduler};
use crate::{Registry, files, text, vdu};

/// The kernel's own parts, to which a system adds its modules.
///
/// They start in this order, which a recording relies on, since starting takes time. Their commands are tried in it too.
pub fn registry() -> Registry {
    let registry = Registry::default()
        .with_unlisted::<Memory>()
        .with_unlisted::<Environment>()
        .with_unlisted::<ports::Serial>()
        .with_unlisted::<Utility>()
        .with_unlisted::<Vectors>()
        .with_unlisted::<Interrupts>()
        .with_unlisted::<Later>()
        .with_unlisted::<Clocks>()
        .with_unlisted::<Input>()
        .with_unlisted::<Console>()
        .with_unlisted::<Started>();
    let registry = files::add_to(registry).with_unlisted::<Cli>();
    let registry = text::add_to(registry)
        .with_unlisted::<ModuleList>()
        .with_unlisted::<Loader>()
        .with_unlisted::<SoundScheduler>()
        .with_unlisted::<SoundChannels>()
        .with_unlisted::<SoundDma>();
    vdu::add_to(registry).with::<Utility>()
}

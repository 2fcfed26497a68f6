//! The Filer and the tasks round it.
//!
//! `browser` is the Filer itself, and `directory` one of its windows. `action` does a long job in a task of its own,
//! `discs` has the icons on the icon bar, and `free` shows a disc's space. They talk by the messages in `protocol`, so a
//! program can stand in for any of them. `inbox` is what the Filer's commands and UpCalls leave for it.

mod action;
mod browser;
mod commands;
mod directory;
mod discs;
mod files;
mod free;
mod inbox;
mod protocol;

pub use self::action::{FilerAction, FilerSwis};
pub use self::commands::Filer;
pub use self::discs::DiscFiler;
pub use self::free::Free;
pub use self::inbox::Inbox;

//! The user's preferences: the window's sections of the settings file.

pub mod hotkeys;
mod sections;
mod store;

pub use self::sections::*;
pub use self::store::PrefsStore;

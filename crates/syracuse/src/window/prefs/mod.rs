//! The user's preferences: the window's sections of the settings file.

pub mod hotkeys;
mod sections;

pub use self::sections::*;

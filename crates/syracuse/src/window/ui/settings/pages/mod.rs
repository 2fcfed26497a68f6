//! The pages of the settings, a file each.

pub mod gamepads;
pub mod general;
pub mod hotkeys;
pub mod input;
pub mod machine;
pub mod picture;
pub mod ports;
pub mod rom;
pub mod sound;

use super::page::SettingsPage;

/// In the order in which they are listed.
pub const ALL: &[SettingsPage] = &[
    machine::PAGE,
    rom::PAGE,
    ports::PAGE,
    picture::PAGE,
    sound::PAGE,
    input::PAGE,
    gamepads::PAGE,
    hotkeys::PAGE,
    general::PAGE,
];

//! The font manager's SWIs and commands, but for those that take strings of text.

pub mod catalogue;
pub mod colours;
pub mod commands;
pub mod fields;
pub mod handles;
pub mod listing;
pub mod menus;
pub mod metrics;
pub mod settings;
pub mod vdu_codes;

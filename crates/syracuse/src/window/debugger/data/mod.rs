//! The panels that show memory and the chips.

pub mod chips;
pub mod memory;
pub mod picture;
pub mod search;
pub mod tables;

//! What the first release saved, brought up to date.

pub mod directory;
pub mod state;

//! The statements that talk to the system.

pub mod files;
pub mod graphics;
pub mod input;
pub mod mouse;
pub mod print;
pub mod sound;
pub mod system;

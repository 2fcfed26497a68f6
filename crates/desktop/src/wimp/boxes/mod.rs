//! What the Wimp puts over the desktop while everything else waits: error boxes and the command window.

pub mod command_window;
pub mod disc_box;
pub mod error_box;
mod error_look;
mod frame;
pub mod keyboard;
pub mod mode;
pub mod prompt;

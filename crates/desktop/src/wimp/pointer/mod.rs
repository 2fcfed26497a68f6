//! The mouse: what it is over, its clicks and its drags.

mod buttons;
pub mod drags;
mod tools;
pub mod watch;
mod wheel;
mod window_drags;

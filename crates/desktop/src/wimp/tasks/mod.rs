//! Tasks: how they start and end, how they take turns, and the messages between them.

pub mod desktop;
pub mod information;
pub mod life;
pub mod messages;
mod newcomer;
pub mod polling;
pub mod slots;
pub mod starting;
pub mod watchdog;

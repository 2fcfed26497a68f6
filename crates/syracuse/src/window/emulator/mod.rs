//! The emulation thread, as the rest of the window sees it.
//!
//! The session sits in a mutex that the thread holds for one slice of half a frame at a time. The window normally
//! keeps away from it: it sends [`Command`]s, reads a [`Status`] and is sent [`Report`]s. Only the debugger's panels
//! borrow the session itself.

mod handle;
mod jobs;
mod messages;
pub mod pacing;
mod shared;
mod status;
mod worker;

pub use self::handle::{Devices, Emulator};
pub use self::messages::{Controls, Details, EmulatorCommand, EmulatorReport};
pub use self::status::{Gauges, Motion, Status};

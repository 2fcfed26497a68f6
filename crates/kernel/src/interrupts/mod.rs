//! Calls that a program has asked for: software vectors and events, device interrupts, and the clocks that they drive.

mod clocks;
mod devices;
mod later;
mod leftovers;
mod vectors;

pub(crate) use self::clocks::Clocks;
pub use self::clocks::{set_time_of_day, time_of_day};
pub use self::devices::{Interrupts, Tick, Vsync, device};
pub(crate) use self::devices::{IsSerialPortOpen, set_device_enabled};
pub use self::later::Later;
pub use self::later::RunCallbacks;
pub(crate) use self::leftovers::forget_routines;
pub(crate) use self::vectors::{Vectors, call_vector_with_flags};
pub use self::vectors::{call_vector, claims, event, try_vector, vector_is_claimed};

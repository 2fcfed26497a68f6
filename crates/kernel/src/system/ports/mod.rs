//! The serial port and the printer. Neither is touched until a program asks for it.

mod chips;
mod printer;
mod serial;

pub use self::serial::{Serial, buffer_used, packed_rates};

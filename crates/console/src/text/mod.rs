//! Between the host's text and RISC OS's streams.

mod input;
mod output;

pub use self::input::InputEncoder;
pub use self::output::OutputDecoder;

//! The character streams: in from the keyboard or a file, and out to the screen or a file. The started
//! program's may lead to the host as well.

mod line;
mod output;
mod reading;
mod standard_input;
pub(crate) mod started;

pub use self::output::{CharacterWritten, wrap};
pub(crate) use self::output::{
    Console, close_stream, end_redirection, redirect_input, redirect_output, swap_redirection,
};
pub use self::standard_input::expect_stream_key;
pub(crate) use self::started::{Started, hear_call};

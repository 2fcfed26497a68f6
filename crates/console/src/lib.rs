//! A started program as a command of the host: its output, its input and its end.
//!
//! The built-in system and the HostFS card each keep a [`Program`] in the machine's state, and tell it what they see.
//! It decides what the machine's owner is told, so that both systems behave alike. The owner turns the output into text
//! with an [`OutputDecoder`], and text into input with an [`InputEncoder`].

mod program;
mod text;

pub use self::program::{FAILED, Failure, Program, Reading, ReturnCode, Wishes, describe_abort};
pub use self::text::{InputEncoder, OutputDecoder};

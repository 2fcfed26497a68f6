//! What the program tells whoever started it.

use std::io::{self, Write};

/// The exit status for bad arguments, a bad command or a file that cannot be used.
pub(crate) const UNUSABLE: u8 = 2;

/// Writes a line to standard error, which unlike `eprintln!` cannot panic.
pub(crate) fn say(text: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "syracuse: {text}");
}

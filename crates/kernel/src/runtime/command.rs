//! The description of a built-in `*` command.

use super::os::Os;
use crate::Result;

pub struct Command {
    pub name: &'static str,
    /// The parameters, as shown after `Syntax: *Name `.
    pub syntax: &'static str,
    /// One sentence for `*Help`.
    pub help: &'static str,
    /// The fewest and the most parameters; the command line interpreter checks them.
    pub parameters: (u8, u8),
    /// Given the rest of the line, without leading spaces.
    pub run: fn(&mut Os, &str) -> Result,
}

impl Command {
    /// As the most parameters, for a command that takes any number.
    pub const ANY: u8 = 255;
}

type Run = fn(&mut Os, &str) -> Result;

/// A table row that fits on a line or two.
pub const fn command(
    name: &'static str,
    syntax: &'static str,
    parameters: (u8, u8),
    help: &'static str,
    run: Run,
) -> Command {
    Command { name, syntax, help, parameters, run }
}

/// Splits a command tail at spaces, keeping quoted parameters whole and dropping their quotes.
pub fn words(tail: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = tail.trim_start_matches(' ');
    while !rest.is_empty() {
        let (word, after) = first_word(rest);
        words.push(word);
        rest = after;
    }
    words
}

/// The first parameter, and what follows it without leading spaces.
pub fn first_word(tail: &str) -> (&str, &str) {
    let tail = tail.trim_start_matches(' ');
    let (word, rest) = match tail.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
        None => tail.split_once(' ').unwrap_or((tail, "")),
    };
    (word, rest.trim_start_matches(' '))
}

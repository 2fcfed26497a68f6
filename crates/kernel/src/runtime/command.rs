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

/// What follows the command or keyword `name`, if the line starts with it, in full or cut short by a full stop.
pub fn after_keyword<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let same = line.chars().zip(name.chars()).take_while(|(a, b)| a.eq_ignore_ascii_case(b));
    let length: usize = same.map(|(c, _)| c.len_utf8()).sum();
    let rest = &line[length..];
    let takes_digits = ["FX", "Key", "Opt", "TV"].contains(&name);
    let ends_name = |c: char| " \"#$%&:<>\\^|,".contains(c) || takes_digits && c.is_ascii_digit();
    let rest = match rest.strip_prefix('.') {
        _ if length == name.len() && rest.chars().next().is_none_or(ends_name) => rest,
        Some(rest) if (1..name.len()).contains(&length) => rest,
        _ => return None,
    };
    Some(rest.trim_start_matches(' '))
}

/// Has a listing printed in paged mode.
pub fn paged(os: &mut Os, list: impl FnOnce(&mut Os) -> Result) -> Result {
    const PAGING_ON: u8 = 14;
    const PAGING_OFF: u8 = 15;
    os.print_bytes(vec![PAGING_ON]);
    list(os)?;
    os.print_bytes(vec![PAGING_OFF]);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::after_keyword;

    #[test]
    fn commands_match_in_full_or_abbreviated() {
        assert_eq!(after_keyword("rmload  a b", "RMLoad"), Some("a b"));
        assert_eq!(after_keyword("RML.a", "RMLoad"), Some("a"));
        assert_eq!(after_keyword("fx200,1", "FX"), Some("200,1"));
        assert_eq!(after_keyword("Runner", "Run"), None);
        assert_eq!(after_keyword("Run.Part2", "Run"), None);
    }
}

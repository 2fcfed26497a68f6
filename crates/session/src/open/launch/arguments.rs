//! The started program's arguments, as the rest of a `*` command.

use syracuse_riscos::charset;

use super::Launch;
use crate::report::{Error, Result};

/// RISC OS's 255 characters, less room for the command itself and for the path of a copy on the Scrap disc.
const LONGEST_PATH_AND_ARGUMENTS: usize = 215;

/// The launch's own arguments, which are as the user wrote them, and then each of `words`.
pub(in crate::open) fn command_tail(launch: &Launch, words: &[String]) -> Result<String> {
    // Among the launch's own, a tab only parts two arguments.
    let mut tail = launch.arguments.replace('\t', " ");
    tail.extend(words.iter().map(|word| format!(" {}", quoted(word))));
    let codes = tail.trim_start().chars().map(code_of).collect::<Result<Vec<u8>>>()?;
    let room = LONGEST_PATH_AND_ARGUMENTS.saturating_sub(launch.path.chars().count());
    if codes.len() > room {
        return Err(Error::Other(format!(
            "the program's arguments take {} characters, and RISC OS's command line has room for {room}; give them in a \
             file",
            codes.len()
        )));
    }
    Ok(charset::text(&codes))
}

fn code_of(character: char) -> Result<u8> {
    let lacking =
        || Error::Other(format!("RISC OS's command line cannot hold {character:?}; leave it out of the arguments"));
    charset::code_of(character).ok_or_else(lacking)
}

/// As the C library takes a command line apart, so that it is one argument and not a redirection.
fn quoted(word: &str) -> String {
    if word.is_empty() || word.contains([' ', '"', '\'', '<', '>', '{']) {
        format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\""))
    } else {
        word.to_owned()
    }
}

//! `*BlankTime`. The time is kept, for programs that read or restore it, but the host is left to blank its own screen.

use serde::{Deserialize, Serialize};
use syracuse_riscos::error;

use crate::{Calls, Command, Error, Module, Os, Result, command, text, words};

const SYNTAX: &str = "[W|O] [Time]";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Blanker {
    seconds: u32,
}

impl Module for Blanker {
    const TITLE: &str = "screen blanker";

    fn register(calls: &mut Calls) {
        calls.commands(COMMANDS);
    }
}

const COMMANDS: &[Command] = &[command("BlankTime", SYNTAX, (0, 2), "Sets or shows a time that has no effect.", set)];

fn set(os: &mut Os, tail: &str) -> Result {
    match Blanker::of(os).seconds {
        0 if tail.is_empty() => os.print("BlankingTime : Off\n"),
        seconds if tail.is_empty() => os.print(&format!("BlankingTime : {seconds} seconds\n")),
        _ => {}
    }
    let is_option = |word: &&str| matches!(word.trim_start_matches('-'), "W" | "w" | "O" | "o");
    for word in words(tail).into_iter().skip_while(is_option) {
        let bad_syntax = |_| Error::new(error::SYNTAX, format!("Syntax: *BlankTime {SYNTAX}"));
        Blanker::of_mut(os).seconds = text::parse_number(word, 10).map_err(bad_syntax)?;
    }
    Ok(())
}

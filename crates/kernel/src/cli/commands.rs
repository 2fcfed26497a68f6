//! The kernel's own `*` commands.

use syracuse_riscos::os_byte::variable;
use syracuse_riscos::{charset, error, swi};

use super::interpreter::open_stream;
use super::{help, run, script};
use crate::layout::APPLICATION;
use crate::text::Value;
use crate::{Command, Error, Os, Result, console, files, first_word, interrupts, program, text};

pub const COMMANDS: &[Command] = &[
    Command {
        name: "Configure",
        syntax: "[<keyword> [<value>]]",
        help: "Sets FileSystem, Boot or NoBoot. The rest are ignored: memory is given out as programs ask for it.",
        parameters: (0, Command::ANY),
        run: files::configure,
    },
    Command {
        name: "Echo",
        syntax: "<string>",
        help: "Prints a string, after GSTrans.",
        parameters: (0, Command::ANY),
        run: |os, tail| {
            os.print_bytes(charset::bytes(&(text::gs_trans(os, tail)? + "\n\r")));
            Ok(())
        },
    },
    Command {
        name: "Error",
        syntax: "[<number>] <text>",
        help: "Gives an error.",
        parameters: (1, Command::ANY),
        run: error,
    },
    Command {
        name: "Eval",
        syntax: "<expression>",
        help: "Prints the value of an expression.",
        parameters: (1, Command::ANY),
        run: |os, tail| {
            os.print(&match text::evaluate(os, tail)? {
                Value::Number(number) => format!("Result is an integer, value : {number}\n"),
                Value::Text(text) => format!("Result is a string, value : {text}\n"),
            });
            Ok(())
        },
    },
    Command {
        name: "Exec",
        syntax: "[<filename>]",
        help: "Takes input from a file in place of the keyboard.",
        parameters: (0, 1),
        run: |os, tail| switch_stream(os, tail, "<", variable::EXEC_HANDLE),
    },
    Command { name: "FX", syntax: "<r0> [[,] <r1> [[,] <r2>]]", help: "Calls OS_Byte.", parameters: (1, 5), run: fx },
    Command {
        name: "Go",
        syntax: "[<hex address>] [; <parameters>]",
        help: "Starts the code at an address, by default &8000, as an application.",
        parameters: (0, Command::ANY),
        run: go,
    },
    Command {
        name: "Help",
        syntax: "[<keywords>]",
        help: "Describes commands.",
        parameters: (0, Command::ANY),
        run: help::help,
    },
    Command {
        name: "If",
        syntax: "<expression> Then <command> [Else <command>]",
        help: "Runs one command or the other.",
        parameters: (2, Command::ANY),
        run: if_then_else,
    },
    Command {
        name: "Key",
        syntax: "<key number> [<value>]",
        help: "Gives a function key a string.",
        parameters: (1, Command::ANY),
        run: |os, tail| {
            let (key, value) = tail.split_at(tail.find(|c: char| !c.is_ascii_digit()).unwrap_or(tail.len()));
            text::set_variable(
                os,
                &format!("Key${}", text::parse_number(key, 10)?),
                &text::gs_trans_with(os, value, 0)?,
            );
            Ok(())
        },
    },
    Command {
        name: "Obey",
        syntax: "[[-v] [-c] <filename> [<parameters>]]",
        help: "Runs a file of commands; with no file, ends those in progress.",
        parameters: (0, Command::ANY),
        run: script::obey,
    },
    Command {
        name: "Quit",
        syntax: "",
        help: "Leaves the application.",
        parameters: (0, 0),
        run: |os, _| {
            os.call_swi(swi::OS_Exit, &[]);
            Ok(())
        },
    },
    Command {
        name: "Run",
        syntax: "<filename> [<parameters>]",
        help: "Runs a file or an application.",
        parameters: (1, Command::ANY),
        run: run::run,
    },
    Command {
        name: "Spool",
        syntax: "[<filename>]",
        help: "Copies all output to a new file; with no file, stops.",
        parameters: (0, 1),
        run: |os, tail| switch_stream(os, tail, ">", variable::SPOOL_HANDLE),
    },
    Command {
        name: "SpoolOn",
        syntax: "[<filename>]",
        help: "Copies all output to the end of a file; with no file, stops.",
        parameters: (0, 1),
        run: |os, tail| switch_stream(os, tail, ">>", variable::SPOOL_HANDLE),
    },
    Command {
        name: "Time",
        syntax: "",
        help: "Prints the date and time.",
        parameters: (0, 0),
        run: |os, _| {
            os.print(&(text::format_time(interrupts::time_of_day(os), text::CLOCK_FORMAT)? + "\n"));
            Ok(())
        },
    },
];

fn error(os: &mut Os, tail: &str) -> Result {
    let (first, rest) = first_word(tail);
    let (number, text) = text::parse_number(first, 10).map_or((0, tail), |number| (number, rest));
    Err(Error::new(number, text::gs_trans(os, text)?))
}

fn fx(os: &mut Os, tail: &str) -> Result {
    let numbers = tail.split([' ', ',']).filter(|number| !number.is_empty());
    let r = numbers.take(3).map(|number| text::parse_number(number, 10)).collect::<Result<Vec<_>>>()?;
    os.call_swi(swi::OS_Byte, &r);
    Ok(())
}

fn go(os: &mut Os, tail: &str) -> Result {
    let address = tail.split([' ', ';']).next().filter(|address| !address.is_empty());
    let address = address.map_or(Ok(APPLICATION), |address| text::parse_number(address, 16))?;
    program::announce_application(os, &format!("Go {tail}"), address)?;
    program::enter_application(os, address, 0, 0);
    Ok(())
}

/// Splits at the first place outside quotes where `keyword` stands between spaces.
fn split_at_keyword<'a>(text: &'a str, keyword: &str) -> Option<(&'a str, &'a str)> {
    let padded = format!(" {} ", text.to_ascii_lowercase());
    let mut places = padded.match_indices(keyword).map(|(at, _)| at);
    let at = places.find(|&at| padded[..at].matches('"').count().is_multiple_of(2))?;
    Some((&text[..at], text.get(at + keyword.len() - 1..).unwrap_or("")))
}

fn if_then_else(os: &mut Os, tail: &str) -> Result {
    let (condition, rest) =
        split_at_keyword(tail, " then ").ok_or_else(|| Error::new(error::SYNTAX, "There is no THEN"))?;
    let (if_true, if_false) = split_at_keyword(rest, " else ").unwrap_or((rest, ""));
    match text::evaluate(os, condition)? {
        Value::Number(0) => os.command(if_false),
        Value::Number(_) => os.command(if_true.trim_end()),
        Value::Text(_) => return Err(Error::new(error::SYNTAX, "Expression is a string")),
    }
    Ok(())
}

/// Closes the *Exec or *Spool file, whose handle is in `variable`, and opens any that is named.
fn switch_stream(os: &mut Os, tail: &str, arrow: &str, variable: u8) -> Result {
    console::close_stream(os, variable)?;
    if !tail.is_empty() {
        let handle = open_stream(os, first_word(tail).0, arrow)?;
        os.set_byte_variable(variable, handle);
    }
    Ok(())
}

//! The filing `*` commands.

mod claimed;
mod show;
mod typing;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use syracuse_machine::FileUse;
use syracuse_riscos::{charset, error, wording};

pub use self::claimed::{Called, pass_to_claimants};
pub use self::typing::Typing;
use crate::files::directories::{self, directories};
use crate::files::names::errors::not_found;
use crate::files::names::place::Location;
use crate::files::names::state::implied_system;
use crate::files::names::{path, wildcard};
use crate::files::objects::bulk::{self, Operation};
use crate::files::objects::handles;
use crate::files::objects::opening::Access;
use crate::files::objects::{access, catalogue, object};
use crate::files::{guest, systems};
use crate::{Command, Continuation, Error, Os, Result, command, first_word, text, words};

/// The first parameter, or nothing.
fn one(tail: &str) -> &str {
    first_word(tail).0
}

fn two(tail: &str) -> (&str, &str) {
    let (first, rest) = first_word(tail);
    (first, one(rest))
}

/// One of these commands, which may have to wait for guest code.
#[derive(Clone, Serialize, Deserialize)]
pub struct Line {
    name: String,
    tail: String,
    /// The filing system that was implied when it was given.
    system: String,
}

impl Continuation for Line {
    const NAME: &str = "filing command";

    fn resume(self, os: &mut Os) -> Result {
        let action = ACTIONS.iter().find(|action| action.name == self.name).ok_or_else(Error::bad_parameters)?;
        let run = |os: &mut Os, line: &mut Self| {
            guest::put_upcalls_first(os);
            systems::with_temporary_system(os, &line.system, |os| (action.run)(os, &line.tail))
        };
        let command = format!("{} {}", self.name, self.tail);
        guest::attempt(os, self, run).map(drop).inspect_err(|error| {
            os.machine.note_file_use(|| FileUse::Failed { command, error: error.message.clone() });
        })
    }
}

/// Makes two tables of one: what each command does, and the commands, each of which does that as a [`Line`].
macro_rules! commands {
    ($(command($name:literal, $syntax:literal, $parameters:expr, $help:literal, $run:expr),)*) => {
        const ACTIONS: &[Command] = &[$(command($name, $syntax, $parameters, $help, $run)),*];
        pub const COMMANDS: &[Command] = &[$(command($name, $syntax, $parameters, $help, |os, tail| {
            Line { name: $name.into(), tail: tail.into(), system: implied_system(os).name().into() }.resume(os)
        })),*];
    };
}

// The first release's abbreviations depend on this order.
commands! {
    command("Cat", "[<directory>]", (0, 1), "Lists a directory.", |os, tail| catalogue::cat(os, one(tail))),
    command("Access", "<object> [<attributes>]", (1, 2), "Sets attributes: L, W and R, then / and the public W and R.",
        |os, tail| access::set(os, two(tail).0, two(tail).1)),
    command("Append", "<file>", (1, 1), "Adds lines from the keyboard to a file, until Escape is pressed.",
        |os, tail| typing::start(os, one(tail), Access::Update)),
    command("Back", "", (0, 0), "Swaps the current and previous directories.", back),
    command("Build", "<file>", (1, 1), "Makes a file of lines from the keyboard, until Escape is pressed.",
        |os, tail| typing::start(os, one(tail), Access::Create)),
    command("Bye", "", (0, 0), "Closes the filing system's files and forgets its directories.",
        |os, _| directories::dismount(os, &implied_system(os), "")),
    command("CDir", "<directory> [<size>]", (1, 2), "Creates a directory.",
        |os, tail| object::create_directory(os, one(tail))),
    command("Close", "", (0, 0), "Closes all files.", |os, _| handles::close(os, 0)),
    command("Copy", "<source> <destination> [<options>]", (2, Command::ANY),
        "Copies objects. Options: Confirm, Delete source, Force, Newer, Recurse, Stamp, Verbose; ~ turns one off.",
        |os, tail| many(os, Operation::Copy, tail)),
    command("Count", "<objects> [<options>]", (1, Command::ANY), "Adds up the sizes of files.",
        |os, tail| many(os, Operation::Count, tail)),
    command("Create", "<file> [<length> [<exec> [<load>]]]", (1, 4), "Creates a file of zeros.", create),
    command("Delete", "<object>", (1, 1), "Deletes a file or an empty directory.",
        |os, tail| object::delete(os, one(tail))?.map(drop).ok_or_else(|| not_found(one(tail)))),
    command("Dir", "[<directory>]", (0, 1), "Sets the current directory.",
        |os, tail| directories::set_directory(os, one(tail))),
    command("Dismount", "[<disc>]", (0, 1), "Closes a disc's files and forgets its directories.",
        |os, tail| directories::dismount(os, &implied_system(os), one(tail))),
    command("Dump", "<file> [<offset> [<address>]]", (1, 3), "Shows a file in hexadecimal.", show::dump),
    command("EnumDir", "<directory> <file> [<pattern>]", (2, 3), "Writes a directory's names to a file.", enumerate),
    command("Ex", "[<directory>]", (0, 1), "Lists a directory in full.", |os, tail| catalogue::examine(os, one(tail))),
    command("FileInfo", "<objects>", (1, 1), "Describes objects exactly.",
        |os, tail| catalogue::info(os, one(tail), true)),
    command("Free", "[<disc>]", (0, 1), "Shows a disc's free space.", free),
    command("Info", "<objects>", (1, 1), "Describes objects.", |os, tail| catalogue::info(os, one(tail), false)),
    command("Load", "<file> [<address>]", (1, 2), "Loads a file into memory.", load),
    command("LCat", "[<directory>]", (0, 1), "Lists the library.",
        |os, tail| catalogue::cat(os, &catalogue::in_library(one(tail)))),
    command("LEx", "[<directory>]", (0, 1), "Lists the library in full.",
        |os, tail| catalogue::examine(os, &catalogue::in_library(one(tail)))),
    command("Lib", "[<directory>]", (0, 1), "Sets the library.", |os, tail| directories::set_library(os, one(tail))),
    command("List", "[-File] <file> [-TabExpand]", (1, 3), "Shows a text file with line numbers.",
        |os, tail| show::text(os, tail, true)),
    command("Mount", "[<disc>]", (0, 1), "Makes a disc's root the current directory.",
        |os, tail| directories::mount(os, one(tail))),
    command("NoDir", "", (0, 0), "Unsets the current directory.", |os, _| unset(&mut directories(os).current)),
    command("NoLib", "", (0, 0), "Unsets the library.", |os, _| unset(&mut directories(os).library)),
    command("NoURD", "", (0, 0), "Unsets the user root.", |os, _| unset(&mut directories(os).user_root)),
    command("Opt", "[<x> [[,] <y>]]", (0, 3), "Sets an option; 4 is what Shift-Break does with the disc.", opt),
    command("Print", "<file>", (1, 1), "Sends a file to the VDU as it is.", show::print),
    command("Remove", "<object>", (1, 1), "Deletes an object if it exists.",
        |os, tail| object::delete(os, one(tail)).map(drop)),
    command("Rename", "<object> <new name>", (2, 2), "Renames or moves an object on one disc.",
        |os, tail| object::rename(os, two(tail).0, two(tail).1)),
    command("Save", "<file> <start> <end>|+<length> [<exec> [<load>]]", (2, 6), "Saves memory to a file.", save),
    command("SetType", "<file> <type>", (2, 2), "Sets a file's type, by name or number.", set_type),
    command("Shut", "", (0, 0), "Closes all files.", |os, _| handles::close(os, 0)),
    command("ShutDown", "", (0, 0), "Closes all files and forgets the directories.", |os, _| systems::shut_down(os)),
    command("Stamp", "<file>", (1, 1), "Sets a file's date to now.",
        |os, tail| object::existing_object(os, one(tail)).and_then(|found| object::restamp(os, &found))),
    command("Type", "[-File] <file> [-TabExpand]", (1, 3), "Shows a text file.",
        |os, tail| show::text(os, tail, false)),
    command("Up", "[<levels>]", (0, 1), "Moves the current directory towards the root.",
        |os, tail| directories::set_directory(os, &steps_up(tail)?)),
    command("URD", "[<directory>]", (0, 1), "Sets the user root.", |os, tail| directories::set_user_root(os, one(tail))),
    command("Wipe", "<objects> [<options>]", (1, Command::ANY),
        "Deletes objects. Options: Confirm, Force, Recurse, Verbose; ~ turns one off.",
        |os, tail| many(os, Operation::Wipe, tail)),
}

fn back(os: &mut Os, _tail: &str) -> Result {
    directories::go_back(os);
    Ok(())
}

fn unset(directory: &mut Option<Location>) -> Result {
    *directory = None;
    Ok(())
}

/// The source, the destination and the options.
fn bulk_parameters<'a>(os: &Os, operation: Operation, tail: &'a str) -> Result<(&'a str, &'a str, u32)> {
    let (source, rest) = first_word(tail);
    let (destination, letters) = if operation == Operation::Copy { first_word(rest) } else { ("", rest) };
    Ok((source, destination, operation.options(os, letters)?))
}

fn many(os: &mut Os, operation: Operation, tail: &str) -> Result {
    let (source, destination, options) = bulk_parameters(os, operation, tail)?;
    bulk::start(os, operation, source, destination, options, [0; 2])
}

/// The hexadecimal numbers among a command's parameters.
fn numbers(tail: &str) -> Result<Vec<u32>> {
    words(tail).into_iter().map(|word| text::parse_number(word, 16)).collect()
}

fn create(os: &mut Os, tail: &str) -> Result {
    let (name, rest) = first_word(tail);
    let (length, addresses) = match numbers(rest)?[..] {
        [] => (0, object::stamp(os, object::DATA)),
        [length] => (length, object::stamp(os, object::DATA)),
        [length, exec] => (length, (0, exec)),
        [length, exec, load, ..] => (length, (load, exec)),
    };
    object::create(os, name, addresses, 0, length)
}

/// The memory that `*Save` is given, and the load and execution addresses.
fn range_and_addresses(parameters: &str) -> Result<(Range<u32>, (u32, u32))> {
    let [start, end, ref addresses @ ..] = numbers(&parameters.replacen('+', " ", 1))?[..] else {
        return Err(Error::new(error::BAD_NUMBER, "Bad number"));
    };
    let end = if parameters.contains('+') { start.wrapping_add(end) } else { end };
    let address = |index: usize| addresses.get(index).copied().unwrap_or(start);
    Ok((start..end, (address(1), address(0))))
}

fn save(os: &mut Os, tail: &str) -> Result {
    let (name, rest) = first_word(tail);
    let (Range { start, end }, addresses) = range_and_addresses(rest)?;
    let data = os.read_bytes(start, end.wrapping_sub(start))?;
    object::save(os, name, addresses, start, &data)
}

fn load(os: &mut Os, tail: &str) -> Result {
    let (name, rest) = first_word(tail);
    let address = numbers(rest)?.first().copied();
    let found = object::on_file_path(os, name)?;
    object::load(os, &found, address)
}

fn set_type(os: &mut Os, tail: &str) -> Result {
    let (name, file_type) = two(tail);
    let file_type = catalogue::parse_type(os, file_type)?;
    let found = object::existing_object(os, name)?;
    object::set_type(os, &found, file_type)
}

fn option_and_value(tail: &str) -> Result<[u32; 2]> {
    let words = tail.split([' ', ',']).filter(|word| !word.is_empty());
    let numbers: Vec<u32> = words.map(|word| text::parse_number(word, 10)).collect::<Result<_>>()?;
    Ok([0, 1].map(|index| numbers.get(index).copied().unwrap_or(0)))
}

fn opt(os: &mut Os, tail: &str) -> Result {
    let [option, value] = option_and_value(tail)?;
    systems::set_option(os, option, value)
}

/// The directory that `*Up` leads to.
fn steps_up(tail: &str) -> Result<String> {
    let levels = if tail.is_empty() { 1 } else { text::parse_number(one(tail), 10)? };
    Ok(format!("@{}", ".^".repeat(levels.min(255) as usize)))
}

fn free(os: &mut Os, tail: &str) -> Result {
    let disc = directories::disc_of_path(os, &implied_system(os), one(tail))?;
    let (free, total) = disc.with(os, |volume| volume.space())?;
    // FileCore ends its lines the other way round.
    os.print_bytes(charset::bytes(&wording::free_space(free, total).replace('\n', "\r\n")));
    Ok(())
}

fn enumerate(os: &mut Os, tail: &str) -> Result {
    let (directory, rest) = first_word(tail);
    let (output, pattern) = two(rest);
    let mut text = String::new();
    for entry in path::directory(os, directory)?.list(os)? {
        if pattern.is_empty() || wildcard::matches(pattern, &entry.name) {
            text += &(entry.name + "\n");
        }
    }
    let addresses = object::stamp(os, syracuse_media::file_type::TEXT.into());
    object::save(os, output, addresses, 0, &charset::bytes(&text))
}

//! The filing `*` commands.

use std::fmt::Write;

use syracuse_riscos::{charset, error, wording};

use super::bulk::Operation;
use super::names::errors::not_found;
use super::names::{path, wildcard};
use super::{bulk, catalogue, control, object, stream};
use crate::runtime::TextWidth;
use crate::{Command, Error, Os, Result, command, first_word, text, words};

/// The first parameter, or nothing.
fn one(tail: &str) -> &str {
    first_word(tail).0
}

fn two(tail: &str) -> (&str, &str) {
    let (first, rest) = first_word(tail);
    (first, one(rest))
}

/// `*Cat` comes first, so that `*.` is short for it.
#[rustfmt::skip]
pub const COMMANDS: &[Command] = &[
    command("Cat", "[<directory>]", (0, 1), "Lists a directory.", |os, tail| catalogue::cat(os, one(tail))),
    command("Access", "<object> [<attributes>]", (1, 2), "Sets attributes: L, W and R, then / and the public W and R.",
        |os, tail| catalogue::set_access(os, two(tail).0, two(tail).1)),
    command("Back", "", (0, 0), "Swaps the current and previous directories.", back),
    command("Bye", "", (0, 0), "Closes all files and forgets the directories.", |os, _| control::shut_down(os)),
    command("CDir", "<directory> [<size>]", (1, 2), "Creates a directory.",
        |os, tail| object::create_directory(os, one(tail))),
    command("Close", "", (0, 0), "Closes all files.", |os, _| stream::close(os, 0)),
    command("Copy", "<source> <destination> [<options>]", (2, Command::ANY),
        "Copies objects. Options: Confirm, Delete source, Force, Newer, Recurse, Stamp, Verbose; ~ turns one off.",
        |os, tail| many(os, Operation::Copy, tail)),
    command("Count", "<objects> [<options>]", (1, Command::ANY), "Adds up the sizes of files.",
        |os, tail| many(os, Operation::Count, tail)),
    command("Create", "<file> [<length> [<exec> [<load>]]]", (1, 4), "Creates a file of zeros.", create),
    command("Delete", "<object>", (1, 1), "Deletes a file or an empty directory.",
        |os, tail| object::delete(os, one(tail))?.map(drop).ok_or_else(|| not_found(one(tail)))),
    command("Dir", "[<directory>]", (0, 1), "Sets the current directory.",
        |os, tail| control::set_directory(os, one(tail))),
    command("Dismount", "[<disc>]", (0, 1), "Closes all files and forgets the directories.",
        |os, _| control::shut_down(os)),
    command("Dump", "<file> [<offset> [<address>]]", (1, 3), "Shows a file in hexadecimal.", dump),
    command("EnumDir", "<directory> <file> [<pattern>]", (2, 3), "Writes a directory's names to a file.", enumerate),
    command("Ex", "[<directory>]", (0, 1), "Lists a directory in full.", |os, tail| catalogue::examine(os, one(tail))),
    command("FileInfo", "<objects>", (1, 1), "Describes objects exactly.",
        |os, tail| catalogue::info(os, one(tail), true)),
    command("Free", "[<disc>]", (0, 1), "Shows a disc's free space.", free),
    command("Info", "<objects>", (1, 1), "Describes objects.", |os, tail| catalogue::info(os, one(tail), false)),
    command("Load", "<file> [<address>]", (1, 2), "Loads a file into memory.", load),
    command("LCat", "", (0, 0), "Lists the library.", |os, _| catalogue::cat(os, "%")),
    command("LEx", "", (0, 0), "Lists the library in full.", |os, _| catalogue::examine(os, "%")),
    command("Lib", "[<directory>]", (0, 1), "Sets the library.", |os, tail| control::set_library(os, one(tail))),
    command("List", "<file>", (1, 1), "Shows a text file with line numbers.", |os, tail| show_text(os, tail, true)),
    command("Mount", "[<disc>]", (0, 1), "Makes a disc's root the current directory.",
        |os, tail| control::mount(os, one(tail))),
    command("NoDir", "", (0, 0), "Unsets the current directory.", |os, _| unset(&mut control::directories(os).current)),
    command("NoLib", "", (0, 0), "Unsets the library.", |os, _| unset(&mut control::directories(os).library)),
    command("NoURD", "", (0, 0), "Unsets the user root.", |os, _| unset(&mut control::directories(os).user_root)),
    command("Opt", "[<x> [<y>]]", (0, 2), "Is accepted for old programs, and does nothing.", |_, _| Ok(())),
    command("Print", "<file>", (1, 1), "Sends a file to the VDU as it is.", print),
    command("Remove", "<object>", (1, 1), "Deletes an object if it exists.",
        |os, tail| object::delete(os, one(tail)).map(drop)),
    command("Rename", "<object> <new name>", (2, 2), "Renames or moves an object on one disc.",
        |os, tail| object::rename(os, two(tail).0, two(tail).1)),
    command("Save", "<file> <start> <end>|+<length> [<exec> [<load>]]", (2, 6), "Saves memory to a file.", save),
    command("SetType", "<file> <type>", (2, 2), "Sets a file's type, by name or number.", set_type),
    command("Shut", "", (0, 0), "Closes all files.", |os, _| stream::close(os, 0)),
    command("ShutDown", "", (0, 0), "Closes all files and forgets the directories.", |os, _| control::shut_down(os)),
    command("Stamp", "<file>", (1, 1), "Sets a file's date to now.",
        |os, tail| object::existing_object(os, one(tail)).and_then(|found| object::restamp(os, &found))),
    command("Type", "<file>", (1, 1), "Shows a text file.", |os, tail| show_text(os, tail, false)),
    command("Up", "[<levels>]", (0, 1), "Moves the current directory towards the root.", up),
    command("URD", "[<directory>]", (0, 1), "Sets the user root.", |os, tail| control::set_user_root(os, one(tail))),
    command("Wipe", "<objects> [<options>]", (1, Command::ANY),
        "Deletes objects. Options: Confirm, Force, Recurse, Verbose; ~ turns one off.",
        |os, tail| many(os, Operation::Wipe, tail)),
];

fn back(os: &mut Os, _tail: &str) -> Result {
    control::go_back(os);
    Ok(())
}

fn unset(directory: &mut Option<path::Location>) -> Result {
    *directory = None;
    Ok(())
}

fn many(os: &mut Os, operation: Operation, tail: &str) -> Result {
    let (source, rest) = first_word(tail);
    let (destination, letters) = if operation == Operation::Copy { first_word(rest) } else { ("", rest) };
    let options = operation.options(os, letters)?;
    bulk::start(os, operation, source, destination, options, [0; 2])
}

/// The hexadecimal numbers among a command's parameters.
fn numbers(tail: &str) -> Result<Vec<u32>> {
    words(tail).into_iter().map(|word| text::parse_number(word, 16)).collect()
}

fn bad_address() -> Error {
    Error::new(error::BAD_ADDRESS, "Bad address")
}

fn create(os: &mut Os, tail: &str) -> Result {
    let (name, rest) = first_word(tail);
    let (length, addresses) = match numbers(rest)?[..] {
        [] => (0, object::stamp(os, object::DATA)),
        [length] => (length, object::stamp(os, object::DATA)),
        [length, exec] => (length, (0, exec)),
        [length, exec, load, ..] => (length, (load, exec)),
    };
    object::create(os, name, addresses, length)
}

fn save(os: &mut Os, tail: &str) -> Result {
    let (name, rest) = first_word(tail);
    let [start, end, ref addresses @ ..] = numbers(&rest.replacen('+', " ", 1))?[..] else {
        return Err(bad_address());
    };
    let data = os.read_bytes(start, if rest.contains('+') { end } else { end.wrapping_sub(start) })?;
    let address = |index: usize| addresses.get(index).copied().unwrap_or(start);
    object::save(os, name, (address(1), address(0)), &data)
}

fn file(os: &mut Os, name: &str) -> Result<path::Found> {
    let prefixes = path::prefixes(os, "File$Path")?;
    object::existing_file(os, name, &prefixes)
}

fn load(os: &mut Os, tail: &str) -> Result {
    let (name, rest) = first_word(tail);
    let address = numbers(rest)?.first().copied();
    let found = file(os, name)?;
    object::load(os, &found, address)
}

fn set_type(os: &mut Os, tail: &str) -> Result {
    let (name, file_type) = two(tail);
    let file_type = catalogue::parse_type(os, file_type)?;
    let found = object::existing_object(os, name)?;
    object::set_type(os, &found, file_type)
}

fn up(os: &mut Os, tail: &str) -> Result {
    let levels = if tail.is_empty() { 1 } else { text::parse_number(one(tail), 10)? };
    control::set_directory(os, &format!("@{}", ".^".repeat(levels.min(255) as usize)))
}

fn free(os: &mut Os, tail: &str) -> Result {
    let disc = if tail.is_empty() { path::pattern(os, "@")?.disc } else { control::disc_named(os, one(tail))? };
    let (free, total) = disc.with(os, |volume| volume.space())?;
    os.print(&wording::free_space(free, total));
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
    object::save(os, output, object::stamp(os, syracuse_media::file_type::TEXT.into()), &charset::bytes(&text))
}

fn print(os: &mut Os, tail: &str) -> Result {
    let data = file(os, one(tail)).and_then(|found| object::read(os, &found))?;
    os.print_bytes(data);
    Ok(())
}

/// Control characters appear as GSTrans would take them, so that no file can upset the screen.
fn show_text(os: &mut Os, tail: &str, has_numbers: bool) -> Result {
    let data = file(os, one(tail)).and_then(|found| object::read(os, &found))?;
    let contents = charset::text(&data).replace("\r\n", "\n").replace("\n\r", "\n").replace('\r', "\n");
    let mut text = String::new();
    for (index, line) in contents.lines().enumerate() {
        if has_numbers {
            let _ = write!(text, "{:4} ", index + 1);
        }
        for c in line.chars() {
            match c {
                '\0'..' ' | '\x7F' => text.extend(['|', char::from(c as u8 ^ 0x40)]),
                _ => text.push(c),
            }
        }
        text.push('\n');
    }
    os.print(&text);
    Ok(())
}

fn dump(os: &mut Os, tail: &str) -> Result {
    let (name, rest) = first_word(tail);
    let numbers = numbers(rest)?;
    let found = file(os, name)?;
    let own_address = if object::file_type(&found.entry).is_some() { 0 } else { found.entry.load };
    let offset = numbers.first().copied().unwrap_or(0);
    let mut address = numbers.get(1).copied().unwrap_or(own_address).wrapping_add(offset);
    let data = object::read(os, &found)?;
    let width = if os.ask::<TextWidth>().0 >= 78 { 16 } else { 4 };
    let mut text = String::new();
    for row in data.get(offset as usize..).ok_or_else(|| Error::new(error::OUTSIDE_FILE, "Outside file"))?.chunks(width)
    {
        let hex = row.iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(" ");
        let shown: String = row.iter().map(|&byte| if byte < 32 || byte == 127 { '.' } else { byte.into() }).collect();
        let _ = writeln!(text, "{address:08X} : {hex:0$} : {shown}", width * 3 - 1);
        address = address.wrapping_add(width as u32);
    }
    os.print(&text);
    Ok(())
}

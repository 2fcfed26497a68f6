//! `*DOSMap`, with which applications register their extensions as they start.
//!
//! The list is only kept and shown: the files on a DOS disc take their types from the host's own table.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Command, Error, Module, Os, Result, command, files, first_word};
use syracuse_riscos::charset;

const LONGEST_EXTENSION: usize = 3;
const EXTENSION_TOO_LONG: u32 = 0x1_2B0E;
const MOST_MAPPINGS: usize = 1024;
const RULE: &str = "---------------------------";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct DosMap {
    /// Each extension and its file type, the newest first.
    mappings: Vec<(String, u32)>,
}

impl Module for DosMap {
    const TITLE: &str = "DOSFS";
    const VERSION: Option<&str> = Some("0.43");

    fn register(calls: &mut Calls) {
        calls.commands(COMMANDS);
    }
}

const COMMANDS: &[Command] = &[command(
    "DOSMap",
    "[<MSDOS extension> [<RISC OS filetype>]]",
    (0, 2),
    "Adds an extension to a list, removes one, or shows them all.",
    |os, tail| if tail.is_empty() { list(os) } else { change(os, tail) },
)];

fn change(os: &mut Os, tail: &str) -> Result {
    let (extension, file_type) = first_word(tail);
    if extension.chars().count() > LONGEST_EXTENSION {
        return Err(Error::new(EXTENSION_TOO_LONG, "DOS extension given longer than 3 characters"));
    }
    let file_type = Some(file_type.trim()).filter(|name| !name.is_empty());
    let file_type = file_type.map(|name| files::parse_type(os, name)).transpose()?;
    let (mappings, extension) = (&mut DosMap::of_mut(os).mappings, extension.to_ascii_uppercase());
    mappings.retain(|(other, _)| *other != extension);
    if let Some(file_type) = file_type {
        mappings.insert(0, (extension, file_type));
        mappings.truncate(MOST_MAPPINGS);
    }
    Ok(())
}

fn list(os: &mut Os) -> Result {
    let line = |(extension, file_type): &(String, u32)| {
        format!("     {extension:10}{:9}{file_type:03X}\n", files::type_name(os, *file_type))
    };
    let lines: String = DosMap::of(os).mappings.iter().map(line).collect();
    let listing = match lines.is_empty() {
        true => "No mappings defined\n".into(),
        false => format!("DOS extension  RISC OS type\n{RULE}\n{lines}{RULE}\n"),
    };
    os.print_bytes(charset::bytes(&listing.replace('\n', "\r\n")));
    Ok(())
}

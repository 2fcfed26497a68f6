//! The `*` commands for the screen, the pointer and the system sprite area.

use syracuse_riscos::error;
use syracuse_riscos::reason::sprite_op;

use super::canvas::state::Vdu;
use super::control::pointer;
use super::control::printer::{self, parse_byte};
use super::sprite::{edit, operations};
use crate::{Command, Error, Module, Os, Result, command, registers, text, words};

#[rustfmt::skip]
pub const COMMANDS: &[Command] = &[
    command("Ignore", "[<number>]", (0, 1), "Sets the character that is never printed, or none.", printer::ignore),
    command("Pointer", "[0|1]", (0, 1), "Turns the pointer off or on.", pointer::command),
    command("SChoose", "<name>", (1, 1), "Selects a system sprite for PLOT.",
        |os, tail| on_system_area(os, sprite_op::SELECT, tail)),
    command("SCopy", "<sprite> <name>", (2, 2), "Copies a system sprite.",
        |os, tail| on_system_area(os, sprite_op::COPY, tail)),
    command("ScreenLoad", "<file>", (1, 1), "Shows a saved screen.",
        |os, tail| on_system_area(os, sprite_op::LOAD_SCREEN, tail)),
    command("ScreenSave", "<file>", (1, 1), "Saves the graphics window as a sprite file.",
        |os, tail| edit::save_screen(os, words(tail).first().unwrap_or(&""), true)),
    command("SDelete", "<sprite>...", (1, Command::ANY), "Deletes system sprites.",
        |os, tail| words(tail).into_iter().try_for_each(|name| on_system_area(os, sprite_op::DELETE, name))),
    command("SFlipX", "<sprite>", (1, 1), "Turns a system sprite upside down.",
        |os, tail| on_system_area(os, sprite_op::FLIP_VERTICALLY, tail)),
    command("SFlipY", "<sprite>", (1, 1), "Mirrors a system sprite.",
        |os, tail| on_system_area(os, sprite_op::FLIP_HORIZONTALLY, tail)),
    command("SGet", "<sprite>", (1, 1), "Makes a system sprite of the area between the last two points.",
        |os, tail| on_system_area(os, sprite_op::GET, tail)),
    command("Shadow", "[0|1]", (0, 1), "With 0 or nothing, makes every mode use the second screen bank.", shadow),
    command("SInfo", "", (0, 0), "Shows the size of the system sprite area.", |os, _| operations::describe_area(os)),
    command("SList", "", (0, 0), "Lists the system sprites.", |os, _| operations::list_area(os)),
    command("SLoad", "<file>", (1, 1), "Loads the system sprites.",
        |os, tail| on_system_area(os, sprite_op::LOAD_FILE, tail)),
    command("SMerge", "<file>", (1, 1), "Adds a file to the system sprites.",
        |os, tail| on_system_area(os, sprite_op::MERGE_FILE, tail)),
    command("SNew", "", (0, 0), "Deletes all system sprites.",
        |os, tail| on_system_area(os, sprite_op::CLEAR_AREA, tail)),
    command("SRename", "<sprite> <name>", (2, 2), "Renames a system sprite.",
        |os, tail| on_system_area(os, sprite_op::RENAME, tail)),
    command("SSave", "<file>", (1, 1), "Saves the system sprites.",
        |os, tail| on_system_area(os, sprite_op::SAVE_FILE, tail)),
    command("TV", "[<lines up> [<interlace off>]]", (0, 2), "Sets the picture's position for the next mode.", television),
];

/// OS_SpriteOp on the system area, with the command's parameters as the names in R2 and R3.
fn on_system_area(os: &mut Os, reason: u32, tail: &str) -> Result {
    let mut r = registers(&[reason]);
    for (register, name) in r[2..4].iter_mut().zip(words(tail)) {
        *register = os.scratch_string(name);
    }
    operations::call(os, r)
}

fn shadow(os: &mut Os, tail: &str) -> Result {
    Vdu::of_mut(os).display.is_shadow = tail.is_empty() || parse_byte(tail)? == 0;
    Ok(())
}

fn television(os: &mut Os, tail: &str) -> Result {
    let numbers = tail.replace(',', " ");
    let numbers = words(&numbers);
    if numbers.len() > 2 {
        return Err(Error::new(error::SYNTAX, "Too many parameters"));
    }
    let number = |index| numbers.get(index).map_or(Ok(0), |word: &&str| text::parse_number(word, 10));
    Vdu::of_mut(os).display.television = (number(0)? as u8, number(1)? as u8 & 1);
    Ok(())
}

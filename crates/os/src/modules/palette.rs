//! Palette files, which programs run to set their colours.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Command, Module, Os, Result, command, files, first_word, text};

/// VDU 19, a colour, how it is given, and its red, green and blue.
const ENTRY_SIZE: usize = 6;
const SET_PALETTE: u8 = 19;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct PaletteUtility;

const COMMANDS: &[Command] =
    &[command("WimpPalette", "<filename>", (1, 1), "Sets the colours from a palette file.", load)];

impl Module for PaletteUtility {
    const TITLE: &str = "PaletteUtil";
    const VERSION: Option<&str> = Some("0.45");

    fn register(calls: &mut Calls) {
        calls.commands(COMMANDS);
    }

    fn start(os: &mut Os) -> Result {
        if !os.rom.is_first_release() {
            text::set_variable(os, "Alias$@RunType_FED", "WimpPalette %0 ");
        }
        Ok(())
    }
}

fn load(os: &mut Os, tail: &str) -> Result {
    let name = first_word(tail).0;
    let file = files::find(os, name, "File$Path")?.ok_or_else(|| files::not_found(name))?;
    let bytes = files::read(os, &file)?;
    let entries = bytes.as_chunks::<ENTRY_SIZE>().0.iter().filter(|entry| entry[0] == SET_PALETTE);
    os.print_bytes(entries.flatten().copied().collect());
    Ok(())
}

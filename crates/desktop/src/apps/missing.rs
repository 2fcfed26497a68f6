//! The applications in Acorn's ROM that have no stand-in. Each way of starting one says so, which offers a ROM.
//!
//! `roms/builtin/desktop.s` has a `!Run` file for each in `Resources:$.Apps`, which gives its command.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Command, Error, Module, Os, Result, command, text};

const ACTIONS: [(&str, &str); 5] = [
    ("Alias$@PrintType_AFF", "/Resources:$.Apps.!Draw -print "),
    ("Alias$@PrintType_FF9", "/Resources:$.Apps.!Paint -print "),
    ("Alias$@RunType_AE9", "Run Resources:$.Apps.!Alarm %0"),
    ("Alias$@RunType_AFF", "/Resources:$.Apps.!Draw "),
    ("Alias$@RunType_FF2", "/Resources:$.Apps.!Configure.!Run %*0"),
];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct MissingApplications;

impl Module for MissingApplications {
    const TITLE: &str = "missing applications";

    fn register(calls: &mut Calls) {
        calls.commands(COMMANDS);
    }

    fn start(os: &mut Os) -> Result {
        if !os.rom.is_first_release() {
            ACTIONS.into_iter().for_each(|(name, action)| text::set_variable(os, name, action));
        }
        Ok(())
    }
}

const fn lacking(name: &'static str, fail: fn(&mut Os, &str) -> Result) -> Command {
    command(name, "", (0, Command::ANY), "This needs Acorn's ROM, and says so.", fail)
}

fn lack(application: &str) -> Result {
    Err(Error::unsupported(format!("Acorn's {application} application")))
}

const COMMANDS: &[Command] = &[
    lacking("AddTinyDir", |_, _| lack("Pinboard")),
    lacking("BackDrop", |_, _| lack("Pinboard")),
    lacking("Desktop_Alarm", |_, _| lack("Alarm")),
    lacking("Desktop_Calc", |_, _| lack("Calculator")),
    lacking("Desktop_Chars", |_, _| lack("Chars")),
    lacking("Desktop_Configure", |_, _| lack("Configure")),
    lacking("Desktop_Draw", |_, _| lack("Draw")),
    lacking("Desktop_Edit", |_, _| lack("Edit")),
    lacking("Desktop_Help", |_, _| lack("Help")),
    lacking("Desktop_Paint", |_, _| lack("Paint")),
    lacking("Desktop_Pinboard", |_, _| lack("Pinboard")),
    lacking("Pin", |_, _| lack("Pinboard")),
    command("Pinboard", "[-Grid]", (0, 1), "Clears the pinboard, which is always clear here.", |_, _| Ok(())),
    command("RemoveTinyDir", "<pathname>", (0, 1), "Unpins a file. None is ever pinned here.", |_, _| Ok(())),
];

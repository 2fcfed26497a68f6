//! The Filer's commands.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Command, Module, Os, Result, command, files, first_word};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Filer;

impl Module for Filer {
    const TITLE: &str = "Filer";
    const VERSION: Option<&str> = Some("1.64");

    fn register(calls: &mut Calls) {
        calls.commands(COMMANDS);
    }
}

const COMMANDS: &[Command] = &[
    command("Filer_Run", "<filename>", (1, Command::ANY), "Runs a file.", run),
    command("Filer_Boot", "<application>", (1, 1), "Runs an application's !Boot file.", |os, tail| {
        let boot = files::find(os, &format!("{}.!Boot", first_word(tail).0), "File$Path")?;
        boot.map_or(Ok(()), |boot| run(os, &boot.path))
    }),
    command("Filer_CloseDir", "<directory>", (0, Command::ANY), "Does nothing yet.", |_, _| Ok(())),
    command("Filer_OpenDir", "<directory>", (0, Command::ANY), "Does nothing yet.", |_, _| Ok(())),
];

fn run(os: &mut Os, file: &str) -> Result {
    os.command(&format!("Run {file}"));
    Ok(())
}

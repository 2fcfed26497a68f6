//! The `*` commands for modules.

use syracuse_riscos::error;

use super::loader::{clear, kill, load, reinitialise, run, tidy};
use crate::{Command, Error, Os, Result, command, first_word, modules};

pub const COMMANDS: &[Command] = &[
    command("Modules", "", (0, 0), "Lists the modules.", list),
    command("RMClear", "", (0, 0), "Removes every loaded module.", |os, _| clear(os)),
    command(
        "RMEnsure",
        "<module title> <version> [<command>]",
        (2, Command::ANY),
        "Runs the command, or gives an error, unless the module is there and new enough.",
        ensure,
    ),
    command(
        "RMFaster",
        "<module title>",
        (1, 1),
        "Accepted for a module that is there; those in ROM have no code to move to RAM.",
        |os, tail| modules::named(os, first_word(tail).0).map(drop),
    ),
    command("RMKill", "<module title>", (1, 1), "Removes a module.", |os, tail| {
        kill(os, modules::named(os, first_word(tail).0)?, false)
    }),
    command("RMLoad", "<filename> [<parameters>]", (1, Command::ANY), "Loads a module and starts it.", |os, tail| {
        load(os, tail).map(drop)
    }),
    command("RMReInit", "<module title> [<parameters>]", (1, Command::ANY), "Starts a module afresh.", reinitialise),
    command(
        "RMRun",
        "<filename> [<parameters>]",
        (1, Command::ANY),
        "Loads a module, and runs it if it is an application.",
        run,
    ),
    command("RMTidy", "", (0, 0), "Gives back the unused end of the module area.", |os, _| tidy(os)),
    command("Unplug", "[<module title>]", (0, 2), "Removes a module until the next reset.", |os, tail| {
        modules::named(os, first_word(tail).0).map_or(Ok(()), |module| kill(os, module, false))
    }),
];

fn list(os: &mut Os, _: &str) -> Result {
    let mut text = String::from("No. Position Workspace Name\n");
    for (number, module) in (1..).zip(modules::active(os)) {
        let workspace = os.system_word(module.private_word);
        text += &format!("{number:3} {:08X} {workspace:08X}  {}\n", module.base, module.title(os));
    }
    os.print(&text);
    Ok(())
}

fn ensure(os: &mut Os, tail: &str) -> Result {
    let (name, rest) = first_word(tail);
    let (version, command) = first_word(rest);
    let failure = match modules::named(os, name) {
        Ok(module) if module.version(os) >= modules::parse_version(version) => return Ok(()),
        Ok(_) => Error::new(error::MODULE_TOO_OLD, format!("Module {name} too old")),
        Err(error) => Error::new(error.number, format!("Module {name} {version} not found")),
    };
    if command.is_empty() {
        return Err(failure);
    }
    os.command(command);
    Ok(())
}

//! The `*` commands for modules.

use syracuse_riscos::error;

use super::loader::{clear, kill, load, reinitialise, run, tidy};
use crate::{Command, Error, Os, Result, first_word, modules};

pub const COMMANDS: &[Command] = &[
    Command { name: "Modules", syntax: "", help: "Lists the modules.", parameters: (0, 0), run: list },
    Command {
        name: "RMClear",
        syntax: "",
        help: "Removes every loaded module.",
        parameters: (0, 0),
        run: |os, _| clear(os),
    },
    Command {
        name: "RMEnsure",
        syntax: "<module title> <version> [<command>]",
        help: "Runs the command, or gives an error, unless the module is there and new enough.",
        parameters: (2, Command::ANY),
        run: ensure,
    },
    Command {
        name: "RMFaster",
        syntax: "<module title>",
        help: "Accepted for a module that is there; those in ROM have no code to move to RAM.",
        parameters: (1, 1),
        run: |os, tail| modules::named(os, first_word(tail).0).map(drop),
    },
    Command {
        name: "RMKill",
        syntax: "<module title>",
        help: "Removes a module.",
        parameters: (1, 1),
        run: |os, tail| kill(os, modules::named(os, first_word(tail).0)?, false),
    },
    Command {
        name: "RMLoad",
        syntax: "<filename> [<parameters>]",
        help: "Loads a module and starts it.",
        parameters: (1, Command::ANY),
        run: |os, tail| load(os, tail).map(drop),
    },
    Command {
        name: "RMReInit",
        syntax: "<module title> [<parameters>]",
        help: "Starts a module afresh.",
        parameters: (1, Command::ANY),
        run: reinitialise,
    },
    Command {
        name: "RMRun",
        syntax: "<filename> [<parameters>]",
        help: "Loads a module, and runs it if it is an application.",
        parameters: (1, Command::ANY),
        run,
    },
    Command {
        name: "RMTidy",
        syntax: "",
        help: "Gives back the unused end of the module area.",
        parameters: (0, 0),
        run: |os, _| tidy(os),
    },
    Command {
        name: "Unplug",
        syntax: "[<module title>]",
        help: "Removes a module until the next reset.",
        parameters: (0, 2),
        run: |os, tail| modules::named(os, first_word(tail).0).map_or(Ok(()), |module| kill(os, module, false)),
    },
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

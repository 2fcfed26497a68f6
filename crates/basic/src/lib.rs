//! BBC BASIC is not provided: its commands say so.

pub mod number;

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Command, Error, Module, Os, Result, command};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Basic;

impl Module for Basic {
    const TITLE: &str = "BASIC";
    const VERSION: Option<&str> = Some("1.05");

    fn register(calls: &mut Calls) {
        calls.commands(COMMANDS);
    }
}

const HELP: &str = "BBC BASIC is in Acorn's ROM only.";
const COMMANDS: &[Command] = &[
    command("BASIC", "[<options>]", (0, Command::ANY), HELP, refuse),
    command("BASIC64", "[<options>]", (0, Command::ANY), HELP, refuse),
];

fn refuse(_: &mut Os, _: &str) -> Result {
    Err(Error::unsupported("BBC BASIC"))
}

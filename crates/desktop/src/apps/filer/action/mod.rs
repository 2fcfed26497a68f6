//! Filer_Action: copying, moving, deleting and the like, each job in a task of its own.

mod carrying;
mod copy;
mod job;
mod panel;
mod swis;
mod task;

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Command, Module, command};

pub use self::swis::FilerSwis;
use self::task::Action;
use crate::apps::runtime;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FilerAction;

impl Module for FilerAction {
    const TITLE: &str = "Filer_Action";
    const VERSION: Option<&str> = Some("0.29");

    fn register(calls: &mut Calls) {
        runtime::register::<Action>(calls);
        calls.commands(COMMANDS);
    }
}

const COMMANDS: &[Command] = &[command(
    "Filer_Action",
    "",
    (0, Command::ANY),
    "Starts a task that waits to be sent a job by the FilerAction SWIs.",
    runtime::run::<Action>,
)];

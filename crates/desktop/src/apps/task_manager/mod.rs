//! The task manager: the list of tasks, the sharing out of memory, the F12 keys, and the ways out of the desktop.

mod display;
mod leaving;
mod palette;
mod rows;
mod shell;
mod switcher;
mod task_calls;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Command, Error, Module, Os, Result, command, text};
use syracuse_riscos::{service, swi};

pub use self::shell::ShellCli;
use self::switcher::Switcher;
use crate::apps::runtime::{self, App, Apps};

const USE_DESKTOP: u32 = 4;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TaskManager {
    /// For each task that has been asked, whether it lets the user change its slot.
    resizable: BTreeMap<u32, bool>,
    /// The copies of tasks' names that programs have been given, in the RMA.
    names: BTreeMap<u32, u32>,
    /// The flags of a TaskManager_Shutdown that the task has not yet seen.
    shutdown: Option<u32>,
}

impl Module for TaskManager {
    const TITLE: &str = "TaskManager";
    const VERSION: Option<&str> = Some("0.75");

    fn register(calls: &mut Calls) {
        runtime::register::<Switcher>(calls);
        runtime::start_with_desktop::<Switcher>(calls);
        task_calls::register(calls);
        palette::register(calls);
        calls.swi(swi::TaskManager_Shutdown, shut_down);
        calls.service_call(service::MEMORY_MOVED, |os| Apps::ring(os, Switcher::NAME));
        calls.commands(COMMANDS);
    }
}

const COMMANDS: &[Command] = &[
    command(Switcher::COMMAND, "", (0, 0), "Starts the task manager, as the desktop does.", start),
    command("KillTask", "<task handle>", (1, 1), "Ends a task at once, without telling it.", |os, tail| {
        crate::wimp::kill_task(os, text::parse_number(tail, 10)?)
    }),
];

fn start(os: &mut Os, _tail: &str) -> Result {
    if !Apps::of(os).is_offered(Switcher::NAME) {
        return Err(Error::new(USE_DESKTOP, "Use *Desktop to start TaskManager"));
    }
    runtime::run::<Switcher>(os, "")
}

fn shut_down(os: &mut Os) {
    if Apps::of(os).is_running(Switcher::NAME) {
        TaskManager::of_mut(os).shutdown = Some(os.reg(0));
        Apps::ring(os, Switcher::NAME);
    }
}

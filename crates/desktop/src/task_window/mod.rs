//! TaskWindow: runs a program that knows nothing of the desktop as a task, the *child*. Its output goes by message to
//! another task, the *parent*, which shows it and sends keys back.
//!
//! `life` starts and ends a child, `vectors` catches its input and output, and `pause` polls the Wimp for it.

mod child;
mod claims;
mod keyboard;
mod life;
mod options;
mod pause;
pub mod protocol;
mod vectors;

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Command, Module, Os, Result, command, text};
use syracuse_riscos::{service, swi};

use self::child::Child;
use crate::hosting::object_to_new_task;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TaskWindow {
    /// The last to have asked for a parent is last, and gets the next that offers.
    children: Vec<Child>,
    /// The callback that pre-empts has been asked for, and has not come yet.
    is_callback_due: bool,
}

impl Module for TaskWindow {
    const TITLE: &str = "TaskWindow";
    const VERSION: Option<&str> = Some("0.47");

    fn register(calls: &mut Calls) {
        // RISC OS 3.10 gives this one answer to every reason.
        calls.swi(swi::TaskWindow_TaskInfo, |os| os.set_reg(0, Child::present(os).map_or(0, |child| child.workspace)));
        calls.service_call(service::WIMP_CLOSE_DOWN, |os| {
            if Child::present(os).is_some() {
                object_to_new_task(os);
            }
        });
        // The Wimp takes a module task's slot away at its first poll, unless the module claims this.
        calls.service_call(service::MEMORY, |os| {
            if Child::present(os).is_some() {
                os.frame.returned.r[1] = service::CLAIMED;
            }
        });
        calls.commands(COMMANDS);
        life::register(calls);
        pause::register(calls);
        vectors::register(calls);
    }

    fn start(os: &mut Os) -> Result {
        if !os.rom.is_first_release() {
            text::set_variable(os, "Alias$@RunType_FD6", r#"TaskWindow "Exec %*0" -name "Task Exec" -display"#);
            text::set_variable(os, "Alias$@RunType_FD7", r#"TaskWindow "Obey %*0" -name "Task Obey" -quit"#);
        }
        Ok(())
    }

    fn enter(os: &mut Os, arguments: &str) -> Result {
        life::begin(os, arguments)
    }
}

const COMMANDS: &[Command] = &[
    command(
        "ShellCLI_Task",
        "XXXXXXXX XXXXXXXX",
        (2, 2),
        "Starts a task window for an application, given its task handle and a number of its own, both in hexadecimal.",
        life::begin,
    ),
    command("ShellCLI_TaskQuit", "", (0, 0), "Ends the task window in which it is typed.", life::quit),
    command(
        "TaskWindow",
        "[<command>] [[-wimpslot] <n>K] [[-name] <taskname>] [-ctrl] [-display] [-quit]",
        (1, Command::ANY),
        "Runs a command while the desktop goes on, in a window that opens when it reads or prints.",
        life::begin,
    ),
];

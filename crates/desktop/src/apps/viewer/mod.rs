//! The viewer: shows text files, sprite files and task windows, when no application has offered to.
//!
//! It claims no message by which an application could be asked. It is what the run actions and `TaskWindow$Server`
//! start, and it ends when its last window closes.

mod document;
mod files;
mod keys;
mod messages;
mod page;
mod sheet;
mod sprite_file;
mod task;
mod text;
mod writing;

use serde::{Deserialize, Serialize};
use syracuse_kernel::files::{find, not_found};
use syracuse_kernel::text::{set_macro, set_variable};
use syracuse_kernel::{Calls, Command, Module, Os, Result, command, first_word};

use self::task::Viewer;
use crate::apps::runtime::{self, App, Apps};
use crate::task_window::protocol;

/// Only a program that never lets the viewer run could ask for more.
const MOST_REQUESTS: usize = 64;

/// What commands have asked the viewer for since it last looked.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ViewerRequests(Vec<Request>);

#[derive(Clone, Serialize, Deserialize)]
enum Request {
    Text(String),
    Sprites(String),
    TaskWindow,
}

impl Module for ViewerRequests {
    const TITLE: &str = "viewer";

    fn register(calls: &mut Calls) {
        runtime::register::<Viewer>(calls);
        calls.commands(COMMANDS);
    }

    fn start(os: &mut Os) -> Result {
        if os.rom.is_first_release() {
            return Ok(());
        }
        for (file_type, plain, in_desktop) in [("FFF", "Type", "ViewText"), ("FF9", "ScreenLoad", "ViewSprites")] {
            let action = format!(r#"%If "<Wimp$State>"="commands" Then {plain} %*0 Else {in_desktop} %*0"#);
            set_macro(os, &format!("Alias$@RunType_{file_type}"), &action);
        }
        set_variable(os, protocol::SERVER, "ViewTaskWindow");
        Ok(())
    }
}

const COMMANDS: &[Command] = &[
    command(Viewer::COMMAND, "", (0, 0), "Starts the viewer, for the commands that need it.", runtime::run::<Viewer>),
    command("ViewSprites", "<filename>", (1, Command::ANY), "Shows a sprite file in the desktop.", |os, tail| {
        let path = full_path(os, tail)?;
        ask(os, Request::Sprites(path))
    }),
    command("ViewTaskWindow", "", (0, 0), "Shows the next task window that asks for a window.", |os, _| {
        ask(os, Request::TaskWindow)
    }),
    command("ViewText", "<filename>", (1, Command::ANY), "Shows a file as text in the desktop.", |os, tail| {
        let path = full_path(os, tail)?;
        ask(os, Request::Text(path))
    }),
];

fn full_path(os: &mut Os, tail: &str) -> Result<String> {
    let name = first_word(tail).0;
    Ok(find(os, name, "File$Path")?.ok_or_else(|| not_found(name))?.path)
}

fn ask(os: &mut Os, request: Request) -> Result {
    let ViewerRequests(requests) = ViewerRequests::of_mut(os);
    if requests.len() < MOST_REQUESTS {
        requests.push(request);
    }
    Apps::ring(os, Viewer::NAME);
    if Apps::of(os).is_running(Viewer::NAME) { Ok(()) } else { runtime::run::<Viewer>(os, "") }
}

//! The desktop as a whole: when it takes over from the `*` prompt, and when it gives way to it again.

use serde::{Deserialize, Serialize};
use syracuse_kernel::memory::{self, Area};
use syracuse_kernel::{Calls, Command, Continuation, Error, Module, Os, Result, TaskId};
use syracuse_kernel::{command, files, first_word, program};
use syracuse_riscos::charset;

use super::polling::Turn;
use super::{life, starting};
use crate::wimp::boxes::mode::{self, code};
use crate::wimp::boxes::{command_window, keyboard};
use crate::wimp::state::task::{Phase, Tasks};
use crate::wimp::state::{CommandWindow, Screen, Wimp};

/// The module behind `*Desktop`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Desktop;

impl Module for Desktop {
    const TITLE: &str = "Desktop";
    const VERSION: Option<&str> = Some("2.43");

    fn register(calls: &mut Calls) {
        calls.commands(COMMANDS);
        calls.continuation::<Entering>();
    }

    fn enter(os: &mut Os, arguments: &str) -> Result {
        enter(os, arguments)
    }
}

const COMMANDS: &[Command] = &[command(
    "Desktop",
    "[<command> | -File <filename>]",
    (0, Command::ANY),
    "Starts the desktop, with a command or each line of a file as a task.",
    enter,
)];

fn enter(os: &mut Os, tail: &str) -> Result {
    let (option, file) = first_word(tail);
    let is_file = option.to_ascii_lowercase().starts_with("-f");
    if os.rom.is_first_release() {
        os.command(&if is_file { format!("Obey {file}") } else { tail.into() });
        return if tail.is_empty() { Err(Error::unsupported("the desktop")) } else { Ok(()) };
    }
    let mut lines = tail.to_owned();
    if is_file {
        let name = first_word(file).0;
        let found = files::find(os, name, "File$Path")?.ok_or_else(|| files::not_found(name))?;
        lines = charset::text(&files::read(os, &found)?);
    }
    let is_command = |line: &&str| !line.is_empty() && !line.starts_with('|');
    let commands = lines.rsplit(|it: char| it < ' ').map(str::trim).filter(is_command).map(String::from).collect();
    life::ask_to_replace(os);
    os.then(Entering::Allowed(commands));
    Ok(())
}

/// With the commands that are still to be started, last first.
#[derive(Clone, Serialize, Deserialize)]
enum Entering {
    Allowed(Vec<String>),
    Starting(Vec<String>),
}

impl Continuation for Entering {
    const NAME: &str = "entering the desktop";

    fn resume(self, os: &mut Os) -> Result {
        match self {
            Self::Allowed(commands) => {
                // The desktop is an application, and so takes the place of the program that asked for it.
                program::abandon_task(os);
                memory::shrink_area(os, Area::Application, u32::MAX)?;
                command_window::close_after_program(os, false);
                starting::start_modules_tasks(os)?;
                os.then(Self::Starting(commands));
            }
            Self::Starting(mut commands) => {
                let phase = &mut Wimp::of_mut(os).tasks.phase;
                *phase = Phase::Wanted.max(*phase);
                if let Some(command) = commands.pop() {
                    starting::start_from_command(os, &command)?;
                    os.then(Self::Starting(commands));
                }
            }
        }
        Ok(())
    }
}

/// Schedules whatever the desktop needs before it can look for events, and says whether there is anything.
pub fn take_over(os: &mut Os) -> bool {
    let wimp = Wimp::of(os);
    if wimp.tasks.is_running() && wimp.screen.is_set_up && wimp.command_window == CommandWindow::Closed {
        return false;
    }
    Wimp::of_mut(os).tasks.phase = Phase::Running;
    program::set_shared(os, true);
    command_window::set_state(os, true);
    command_window::close_after_program(os, true);
    // A game may want two banks, and RISC OS leaves room for them where it has memory to spare.
    if Wimp::of(os).screen.is_set_up && !memory::has_reserve(os) {
        mode::shrink_screen(os);
    }
    true
}

/// The first task runs no program. It keeps the desktop going if that is wanted or is on the screen, and
/// otherwise has the `*` prompt.
pub fn first_task_idle(os: &mut Os) -> Result {
    if os.rom.is_first_release() {
        return Ok(());
    }
    life::task_ended(os, TaskId::default());
    let wimp = Wimp::of(os);
    let is_showing = wimp.tasks.phase == Phase::Ready && wimp.screen.is_set_up;
    if wimp.tasks.phase >= Phase::Wanted || is_showing {
        memory::shrink_area(os, Area::Application, u32::MAX)?;
        os.then(Turn::Resume);
    } else if command_window::is_state_desktop(os) || command_window::is_open(os) {
        leave_to_prompt(os);
    }
    Ok(())
}

fn leave_to_prompt(os: &mut Os) {
    command_window::set_state(os, false);
    keyboard::release(os);
    let (has_output, number) = (command_window::is_open(os), mode::desktop_mode(os));
    let wimp = Wimp::of_mut(os);
    wimp.command_window = CommandWindow::Closed;
    let has_tasks = !wimp.tasks.list.is_empty();
    if !std::mem::take(&mut wimp.screen.is_set_up) {
        return;
    }
    // What a program has printed stays, but a picture of the desktop does not.
    let codes = match has_tasks && !has_output {
        true => vec![code::SELECT_MODE, number as u8],
        false => [&[code::TEXT_AT_TEXT_CURSOR][..], &code::CURSOR_ON].concat(),
    };
    os.print_bytes(codes);
}

/// The last task has gone.
pub fn end(os: &mut Os) -> Result {
    leave_to_prompt(os);
    os.print_bytes(vec![code::SELECT_MODE, mode::desktop_mode(os) as u8]);
    let Wimp { screen, tasks, .. } = std::mem::take(Wimp::of_mut(os));
    let wimp = Wimp::of_mut(os);
    wimp.screen = Screen { is_set_up: false, ..screen };
    wimp.tasks = Tasks { filters: tasks.filters, next_slot_size: tasks.next_slot_size, ..Tasks::default() };
    program::set_shared(os, false);
    memory::choose_slot(os, None);
    Ok(())
}

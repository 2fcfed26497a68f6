//! ShellCLI: the command line that F12 gives at the bottom of the screen, until a blank line.

use serde::{Deserialize, Serialize};
use syracuse_kernel::layout::PROMPT_LINE;
use syracuse_kernel::program::{self, TaskEnded};
use syracuse_kernel::{
    Calls, Command, Continuation, Error, Module, Os, Result, TaskId, command, read_prompt_line, shell_prompt, text, vdu,
};
use syracuse_riscos::{charset, os_byte, service, swi};

use crate::hosting::{
    Handlers, end_program, handled_error, initialise_task, object_to_new_task, restore_default_handlers,
};

const HANDLERS: Handlers = Handlers { error: "shell_error", exit: "shell_exit" };

// Wimp_CommandWindow's reasons.
const TAKE_SCREEN: u32 = 1;
const CLOSE_AT_ONCE: u32 = u32::MAX;
// Wimp_TextColour's.
const WHITE_TEXT: u32 = 0;
const BLACK_BACKGROUND: u32 = 0x87;
// VDU codes.
const TEXT_AT_TEXT_CURSOR: u8 = 4;
const WHOLE_SCREEN: u8 = 26;
const MOVE_TEXT_CURSOR: u8 = 31;
const SHOW_CURSOR: [u8; 10] = [23, 1, 1, 0, 0, 0, 0, 0, 0, 0];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ShellCli {
    /// The task that has the desktop's command line.
    task: Option<TaskId>,
}

impl Module for ShellCli {
    const TITLE: &str = "ShellCLI";
    const VERSION: Option<&str> = Some("0.25");

    fn register(calls: &mut Calls) {
        // They are for the module's own use on RISC OS, and a program that calls them sees nothing happen.
        calls.swi(swi::Shell_Create, |_| {});
        calls.swi(swi::Shell_Destroy, |_| {});
        calls.trap("trap_shell_start", start);
        calls.trap("trap_shell_error", |os| come_back(os, Some(handled_error(os))));
        calls.trap("trap_shell_exit", |os| come_back(os, None));
        calls.service_call(service::WIMP_CLOSE_DOWN, |os| {
            if is_in_shell(os) {
                object_to_new_task(os);
            }
        });
        calls.hook(|os, &TaskEnded(task): &TaskEnded| {
            Self::of_mut(os).task.take_if(|own| *own == task);
        });
        calls.commands(COMMANDS);
        calls.continuation::<Shell>();
    }
}

const COMMANDS: &[Command] = &[command("ShellCLI", "", (0, 0), "Takes commands until a blank line.", begin)];

fn begin(os: &mut Os, _tail: &str) -> Result {
    if crate::wimp::task_list(os).is_empty() || is_in_shell(os) {
        shell_prompt(os);
        return Ok(());
    }
    let entry = os.rom.entry("shell_start")?;
    program::announce_module::<ShellCli>(os, "")?;
    program::enter_application(os, entry, 0, 0);
    Ok(())
}

fn is_in_shell(os: &Os) -> bool {
    ShellCli::of(os).task == Some(os.task_id())
}

#[derive(Clone, Serialize, Deserialize)]
enum Shell {
    Initialised,
    Prompt,
    Typed,
}

impl Continuation for Shell {
    const NAME: &str = "shell";

    fn resume(self, os: &mut Os) -> Result {
        match self {
            Self::Initialised => {
                ShellCli::of_mut(os).task = Some(os.task_id());
                HANDLERS.install(os)?;
                os.then(Self::Prompt);
            }
            Self::Prompt => {
                // The Wimp takes the screen back whenever a command starts a task.
                if crate::wimp::is_state_desktop(os) {
                    take_screen(os);
                }
                os.print_bytes(charset::bytes(&text::variable(os, "CLI$Prompt").unwrap_or_else(|| "*".into())));
                read_prompt_line(os);
                os.then(Self::Typed);
            }
            Self::Typed => typed(os)?,
        }
        Ok(())
    }
}

/// It is a task that never polls.
fn start(os: &mut Os) {
    os.abandon_calls();
    initialise_task(os, ShellCli::TITLE);
    os.then(Shell::Initialised);
}

/// Scrolls the screen up by a line, for the prompt.
fn take_screen(os: &mut Os) {
    os.call_swi(swi::Wimp_CommandWindow, &[TAKE_SCREEN]);
    os.print_bytes(vec![TEXT_AT_TEXT_CURSOR, WHOLE_SCREEN]);
    os.call_swi(swi::Wimp_TextColour, &[WHITE_TEXT]);
    os.call_swi(swi::Wimp_TextColour, &[BLACK_BACKGROUND]);
    os.print_bytes(SHOW_CURSOR.into());
    os.print_bytes(vec![MOVE_TEXT_CURSOR, 0, vdu::screen_mode(os).last_row as u8, b'\n']);
}

/// Its error and exit handlers, by which a program that was run from the prompt ends.
fn come_back(os: &mut Os, error: Option<Error>) -> Result {
    end_program(os, error.as_ref());
    HANDLERS.install(os)?;
    if let Some(error) = error {
        os.print(&format!("{}\n", error.message));
    }
    os.then(Shell::Prompt);
    Ok(())
}

fn typed(os: &mut Os) -> Result {
    if os.returned().carry {
        os.call_swi(swi::OS_Byte, &[os_byte::ACKNOWLEDGE_ESCAPE.into()]);
        os.print("\nEscape\n");
        os.then(Shell::Prompt);
        return Ok(());
    }
    let line = charset::text(&os.read_line(PROMPT_LINE)?);
    if line.is_empty() {
        ShellCli::of_mut(os).task = None;
        restore_default_handlers(os);
        os.call_swi(swi::Wimp_CommandWindow, &[CLOSE_AT_ONCE]);
        os.call_swi(swi::Wimp_CloseDown, &[]);
        os.call_swi(swi::OS_Exit, &[]);
    } else {
        os.command(&line);
        os.then(Shell::Prompt);
    }
    Ok(())
}

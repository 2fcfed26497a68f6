//! `syracuse dap`: an editor's debug adapter, on standard input and output.

mod assembly;
mod launch;
mod streams;

use std::process::ExitCode;
use std::time::Duration;

use syracuse_debug::adapter::{Editor, EditorStatus, Opening, Relay, Request, USUAL_PORT};
use syracuse_machine::Time;
use syracuse_session::{Session, quit_requested};

use self::launch::Launch;
use self::streams::StandardStreams;
use crate::cli::{Handover, Invocation};
use crate::terminal::{UNUSABLE, say};

/// How long the machine runs between looks at the editor.
const SLICE: Time = Time::from_millis(20);
/// How often the discs and signals are seen to while nothing happens.
const IDLE_TICK: Duration = Duration::from_millis(20);

/// Runs a machine to its end, and gives the exit status; or says why it could not be started.
type Runner = fn(Invocation) -> Result<u8, String>;

pub(crate) fn run(in_window: Runner) -> ExitCode {
    let mut editor = match StandardStreams::take() {
        Ok(streams) => Editor::new(Box::new(streams)),
        Err(error) => {
            say(format_args!("standard input and output cannot be used: {error}"));
            return UNUSABLE.into();
        }
    };
    let first_folder = std::env::current_dir();
    while !quit_requested() {
        editor.wait(IDLE_TICK);
        match editor.opening() {
            Some(Opening::Launch(request)) => match launch(editor, &request, in_window) {
                Ok(status) => return status.into(),
                Err(still_waiting) => {
                    editor = *still_waiting;
                    // The next launch must not inherit this one's `cwd`.
                    if let Ok(folder) = &first_folder {
                        let _ = std::env::set_current_dir(folder);
                    }
                }
            },
            Some(Opening::Attach(request)) => match attach(&mut editor, &request) {
                Ok(()) => break,
                Err(error) => editor.refuse(&request, &error.to_string()),
            },
            Some(Opening::Left) => break,
            None => {}
        }
    }
    ExitCode::SUCCESS
}

/// Returns the exit status when the machine has ended. If it cannot start, the editor is told why, and may try again.
fn launch(mut editor: Editor, request: &Request, in_window: Runner) -> Result<u8, Box<Editor>> {
    // The folder lasts as long as the machine.
    let Launch { mut invocation, plan, symbols, has_window, folder: _folder } =
        match Launch::prepare(&mut editor, &request.arguments) {
            Ok(launch) => launch,
            Err(cause) => {
                editor.refuse(request, &cause.to_string());
                return Err(editor.into());
            }
        };
    let handover = Handover::new(editor, request.clone(), plan, symbols);
    invocation.editor = Some(handover.clone());
    let outcome = if has_window { in_window(invocation) } else { without_window(invocation) };
    outcome.or_else(|cause| match handover.take_back() {
        Some(mut editor) => {
            editor.refuse(request, &cause);
            Err(editor.into())
        }
        None => {
            say(cause);
            Ok(UNUSABLE)
        }
    })
}

fn without_window(invocation: Invocation) -> Result<u8, String> {
    let mut session = Session::open(invocation.options.clone()).map_err(|error| error.to_string())?;
    invocation.attach(&mut session).map_err(|error| error.to_string())?;
    while turn(&mut session) && !quit_requested() {
        // The editor has had its own copy.
        session.debugger_mut().take_output();
    }
    session.close_and(|message| say(message.text())).map_err(|error| error.to_string())?;
    Ok(0)
}

/// Runs a slice of a machine that has no window, or waits a moment for its editor. False once that has ended the run.
pub(crate) fn turn(session: &mut Session) -> bool {
    if !session.debugger().is_running() {
        session.wait_for_editor(IDLE_TICK);
        session.tick();
    } else if let Err(error) = session.run(session.machine().now() + SLICE) {
        session.debugger_mut().print(error.to_string());
        session.tick();
    }
    session.editor_status().is_some_and(|status| status != EditorStatus::Ended)
}

/// Returns when the editor has left the other Syracuse.
fn attach(editor: &mut Editor, request: &Request) -> Result<(), syracuse_debug::Error> {
    let port = request.arguments.optional("port")?.unwrap_or(USUAL_PORT);
    let host: Option<String> = request.arguments.optional("host")?;
    if host.is_some_and(|host| !["localhost", "127.0.0.1"].contains(&host.as_str())) {
        return Err(syracuse_debug::Error::Refused("Syracuse listens only on this computer: leave out 'host'".into()));
    }
    let mut relay = Relay::connect(editor, request, port)?;
    while relay.turn(editor) && !quit_requested() {}
    Ok(())
}

//! An Acorn Archimedes emulator.

mod asm;
mod cli;
mod dap;
mod disc;
mod headless;
mod terminal;
#[cfg(feature = "window")]
mod window;

use std::process::ExitCode;

use cli::{CommandLine, CommandLineJob, Tool};
use terminal::{UNUSABLE, say};
#[cfg(feature = "window")]
use window::open_window;

fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("error,syracuse=warn")).init();
    match CommandLine::job() {
        Ok(CommandLineJob::Tool(Tool::Asm(args))) => asm::run(args),
        Ok(CommandLineJob::Tool(Tool::Dap)) => emulate(|| dap::run(open_window)),
        Ok(CommandLineJob::Tool(Tool::Disc(args))) => disc::run(args),
        Ok(CommandLineJob::Tool(Tool::Generate { what })) => cli::generate(what),
        Ok(CommandLineJob::Headless(launch)) => emulate(|| headless::run(launch)),
        Ok(CommandLineJob::Window(launch)) => emulate(|| open_window(launch).map_or_else(refuse, ExitCode::from)),
        Err(problem) => refuse(problem),
    }
}

fn refuse(problem: String) -> ExitCode {
    say(problem);
    UNUSABLE.into()
}

/// A signal lets `run` save the discs before it ends the process.
fn emulate(run: impl FnOnce() -> ExitCode) -> ExitCode {
    if let Err(error) = syracuse_session::catch_signals() {
        log::warn!("a signal will end the program without saving its discs: {error}");
    }
    let status = run();
    syracuse_session::obey_signal();
    status
}

#[cfg(not(feature = "window"))]
fn open_window(_: cli::Invocation) -> Result<u8, String> {
    Err("this build has no window; add --headless, or build it with the window feature".to_owned())
}

//! The tasks of `cargo xtask`. None links the emulator: they drive the program by its command line.

mod bench;
mod corpus;
mod cross;
mod desktop;
mod dist;
mod soak;
mod tools;
mod walk;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;
use xtask::{setup, shell};

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "The project's chores")]
enum Task {
    /// Install what is missing, then build and start the app
    #[command(disable_help_flag = true)]
    Run {
        /// The app's own arguments
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Install what is missing, then run every test
    Test {
        /// More arguments for `cargo test`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Only install the system packages that a build needs
    Setup,
    /// Run the checks that need real software and Acorn's ROM
    #[command(disable_help_flag = true)]
    Corpus {
        /// Which checks, and how: see `cargo xtask corpus --help`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Run the checks that need a C compiler, GDB and an editor's client, which it installs
    Tools(tools::Args),
    /// Measure the speed of the engines, and of other emulators beside them
    Bench(bench::speed::Args),
    /// Measure what the debugger, rewind and save states cost
    BenchDebugger,
    /// Measure how the cost of copying files grows with their number
    BenchFiles(bench::files::Args),
    /// Measure how soon a rebuilt program is back at its breakpoint under --watch
    BenchReload(bench::reload::Args),
    /// Measure the window's share of the processor, its start and its delay in passing on a key
    BenchWindow(bench::window::Args),
    /// Build this system's packages, in target/dist
    Dist(dist::Args),
    /// Package only the VS Code extension, in target/dist
    Vsix,
    /// Build for Windows or AArch64 on Linux, and run the tests and Lander there under Wine or qemu
    Cross(cross::Args),
    /// Use the .deb as a newcomer would, on a virtual display, with a screenshot of every step
    Walk(walk::Args),
    /// Play for a long time on a virtual display, watching memory, speed and sound
    Soak(soak::Args),
}

/// Starts a check or a benchmark that needs the emulator's crates, and so is a target of `syracuse-session`.
fn in_session_crate(subcommand: &str, target: &str, arguments: &[OsString]) -> ExitCode {
    let mut cargo = shell::cargo();
    cargo.args([subcommand, "--quiet", "--package", "syracuse-session", target, "--"]);
    shell::pass_on_status(cargo.args(arguments))
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Run { arguments } => return setup::run(&arguments),
        Task::Test { arguments } => return setup::test(&arguments),
        Task::Setup => return setup::prepare(),
        Task::Corpus { arguments } => match tools::skipping() {
            Ok(skipping) => return in_session_crate("run", "--example=corpus", &[skipping, arguments].concat()),
            Err(error) => Err(error),
        },
        Task::Tools(args) => tools::run(&args),
        Task::Bench(args) => bench::speed::run(&args),
        Task::BenchDebugger => return in_session_crate("bench", "--bench=debugger", &[]),
        Task::BenchFiles(args) => bench::files::run(&args),
        Task::BenchReload(args) => bench::reload::run(&args),
        Task::BenchWindow(args) => bench::window::run(&args),
        Task::Dist(args) => dist::run(&args),
        Task::Vsix => dist::extension(),
        Task::Cross(args) => cross::run(&args),
        Task::Walk(args) => walk::run(&args),
        Task::Soak(args) => soak::run(&args),
    };
    outcome.map_or_else(shell::fail, |()| ExitCode::SUCCESS)
}

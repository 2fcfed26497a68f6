//! The project's chores.

mod adf;
mod bench;
mod bench_debugger;
mod bench_files;
mod chores;
mod corpus;
mod cross;
mod desktop;
mod dist;
mod setup;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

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
    Corpus(corpus::Args),
    /// Write a folder to a floppy image
    Adf(adf::Args),
    /// Measure the speed of the engines, and of other emulators beside them
    Bench(bench::Args),
    /// Measure what the debugger, rewind and save states cost
    BenchDebugger,
    /// Measure how the cost of copying files grows with their number
    BenchFiles(bench_files::Args),
    /// Measure the window's share of the processor, its start and its delay in passing on a key
    BenchWindow(desktop::bench::Args),
    /// Build this system's packages, in target/dist
    Dist(dist::Args),
    /// Build for Windows or AArch64 on Linux, and run the tests and Lander there under Wine or qemu
    Cross(cross::Args),
    /// Use the .deb as a newcomer would, on a virtual display, with a screenshot of every step
    Walk(desktop::walk::Args),
    /// Play for a long time on a virtual display, watching memory, speed and sound
    Soak(desktop::soak::Args),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Run { arguments } => return setup::run(&arguments),
        Task::Test { arguments } => return setup::test(&arguments),
        Task::Setup => setup::install(setup::Need::Build),
        Task::Corpus(args) => corpus::run(args),
        Task::Adf(args) => adf::run(&args),
        Task::Bench(args) => bench::run(&args),
        Task::BenchDebugger => bench_debugger::run(),
        Task::BenchFiles(args) => bench_files::run(&args),
        Task::BenchWindow(args) => desktop::bench::run(&args),
        Task::Dist(args) => dist::run(&args),
        Task::Cross(args) => cross::run(&args),
        Task::Walk(args) => desktop::walk::run(&args),
        Task::Soak(args) => desktop::soak::run(&args),
    };
    outcome.map_or_else(chores::fail, |()| ExitCode::SUCCESS)
}

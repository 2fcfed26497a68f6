//! `cargo xtask`. The tasks of a first run are done here, so that they wait for no other crate to be built.

use std::ffi::OsString;
use std::process::ExitCode;

use xtask::{setup, shell};

fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    match arguments.as_slice() {
        [task, rest @ ..] if task == "run" => setup::run(without_separator(rest)),
        [task, rest @ ..] if task == "test" => setup::test(without_separator(rest)),
        [task] if task == "setup" => setup::prepare(),
        _ => {
            let mut cargo = shell::cargo();
            cargo.args(["run", "--quiet", "--package", "xtask-chores", "--"]);
            shell::pass_on_status(cargo.args(arguments))
        }
    }
}

/// A task's arguments may follow a `--`, as they do for `cargo run`.
fn without_separator(arguments: &[OsString]) -> &[OsString] {
    match arguments {
        [first, rest @ ..] if first == "--" => rest,
        _ => arguments,
    }
}

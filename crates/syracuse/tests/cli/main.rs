//! The command line's contract, tried on the program itself.

#[cfg(unix)]
mod busy_hard_disc;
mod contract;
mod create;
mod debugging;
mod disc;
#[cfg(unix)]
mod endings;
mod members;
mod outputs;
mod released;
mod saved_changes;

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use tempfile::TempDir;

/// A build for another processor is started through a script that names its emulator.
fn program() -> &'static str {
    static SCRIPT: LazyLock<Option<String>> = LazyLock::new(|| std::env::var("SYRACUSE_TEST_PROGRAM").ok());
    SCRIPT.as_deref().unwrap_or(env!("CARGO_BIN_EXE_syracuse"))
}

/// A folder that is the program's working folder and its home.
struct Bench(TempDir);

#[derive(Debug, PartialEq)]
struct Ran {
    status: Option<i32>,
    output: String,
    errors: String,
}

impl Bench {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn file(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn prepare(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("HOME", self.0.path()).env_remove("XDG_CONFIG_HOME");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn headless(&self, arguments: &[&str]) -> Command {
        let mut command = self.prepare(program());
        command.arg("--headless").args(arguments);
        command
    }

    fn run(&self, arguments: &[&str]) -> Ran {
        finish(&mut self.headless(arguments), b"")
    }

    fn disc(&self, arguments: &[&str]) -> Ran {
        finish(self.prepare(program()).arg("disc").args(arguments), b"")
    }
}

fn finish(command: &mut Command, input: &[u8]) -> Ran {
    let mut child = command.spawn().unwrap();
    let _ = child.stdin.take().unwrap().write_all(input);
    let done = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: done.status.code(), output: text(done.stdout), errors: text(done.stderr) }
}

fn random(seed: u64) -> impl Iterator<Item = u64> {
    let mut numbers = fastrand::Rng::with_seed(seed);
    std::iter::repeat_with(move || numbers.u64(..))
}

fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().display().to_string()).collect();
    names.sort();
    names
}

//! The checks that need others' programs: a C compiler, GDB, and a client of the Debug Adapter Protocol.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use xtask::setup;
use xtask::shell::{self, Result};

use crate::corpus;
use crate::desktop::Desktop;

const CLIENT: &str = "@vscode/debugadapter-testsupport@1.68.0";
/// Each program, and Debian's package of it.
const PROGRAMS: [(&str, &str); 4] = [
    ("arm-none-eabi-gcc", "gcc-arm-none-eabi"),
    ("gdb-multiarch", "gdb-multiarch"),
    ("node", "nodejs"),
    ("npm", "npm"),
];

#[derive(clap::Args)]
pub struct Args {
    /// Only try the editor's client, on this build of Syracuse
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result {
    let missing = PROGRAMS.into_iter().filter(|(program, _)| !shell::has_program(program));
    // None is at its bare name, so all of these are installed.
    setup::install_debians(&missing.collect::<Vec<_>>())?;
    let program = match &args.program {
        Some(program) => shell::existing(program)?,
        None => run_tests()?,
    };
    run_client(&program)
}

/// Returns the program, which the tests have built.
fn run_tests() -> Result<PathBuf> {
    setup::install(setup::Need::Build)?;
    let has_corpus = corpus::file(syracuse_testkit::RISC_OS_ROM).is_ok();
    let (chosen, left_out): (Vec<_>, _) = tests()?.into_iter().partition(|test| has_corpus || !test.needs_corpus_too);
    left_out.iter().for_each(|test| eprintln!("xtask: {} is left out, as there is no corpus", test.name));
    if chosen.is_empty() {
        return Err("no test is marked as needing a tool".into());
    }
    let mut cargo = shell::cargo();
    cargo.args(["test", "--workspace", "--tests", "--no-fail-fast", "--quiet", "--", "--ignored"]);
    cargo.args(chosen.iter().map(|test| &test.name));
    shell::run(cargo.current_dir(shell::root()))?;
    Ok(shell::target().join("debug/syracuse"))
}

fn run_client(program: &Path) -> Result {
    let packages = shell::target().join("npm");
    fs::create_dir_all(&packages)?;
    let mut npm = Command::new("npm");
    npm.args(["install", "--no-save", "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix"]);
    shell::run(npm.arg(&packages).arg(CLIENT))?;

    let desktop = Desktop::start("tools", "1280x1024")?;
    let mut node = desktop.command("node");
    node.env("NODE_PATH", packages.join("node_modules")).env("SYRACUSE", program).env_remove("RUST_LOG");
    shell::run(node.arg(shell::root().join("xtask/editor-client.js")))
}

/// The arguments by which the corpus's run of every ignored test leaves these out.
pub fn skipping() -> Result<Vec<OsString>> {
    Ok(tests()?.into_iter().map(|test| format!("--skip-test={}", test.name).into()).collect())
}

/// One that is ignored because it needs a tool.
#[derive(Debug, PartialEq)]
struct Test {
    name: String,
    needs_corpus_too: bool,
}

/// The test harness cannot choose tests by why they are ignored, so the source is read.
fn tests() -> Result<Vec<Test>> {
    let mut tests = Vec::new();
    let mut paths = vec![shell::root().join("crates")];
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(path)?.flatten().map(|entry| entry.path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            tests.extend(tests_in(&fs::read_to_string(path)?));
        }
    }
    Ok(tests)
}

fn tests_in(source: &str) -> impl Iterator<Item = Test> {
    source.split("#[ignore = \"needs ").skip(1).filter_map(|rest| {
        let (needs, rest) = rest.split_once('"').filter(|(needs, _)| *needs != "the corpus")?;
        let (name, _) = rest.split_once("fn ")?.1.split_once('(')?;
        Some(Test { name: name.to_owned(), needs_corpus_too: needs.contains("the corpus") })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_that_need_tools_are_told_from_those_that_need_only_the_corpus() {
        let source = r#"#[ignore = "needs the corpus"] fn a() {} #[ignore = "needs gdb"] #[test] fn b() {} fn c() {}
            #[ignore = "needs the corpus and gdb"] fn d() {}"#;
        let test = |name: &str, needs_corpus_too| Test { name: name.to_owned(), needs_corpus_too };
        assert_eq!(tests_in(source).collect::<Vec<_>>(), [test("b", false), test("d", true)]);
    }
}

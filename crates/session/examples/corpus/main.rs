//! Checks against real software and Acorn's ROM, which are not ours to ship and so are not in the ordinary tests.

mod desktop;
mod driver;
mod lander;
mod packaging;
mod scenes;
mod sheet;
mod titles;

use std::env;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::sync::Mutex;

use clap::Parser;
use syracuse_testkit::{RISC_OS_ROM, checkout, corpus};

use self::driver::Corpus;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Run the checks that need real software and Acorn's ROM
#[derive(Parser)]
#[command(bin_name = "cargo xtask corpus")]
struct Args {
    /// Run only the checks whose names hold one of these, such as `lander`, `django2`, `titles+builtin` (both) or `tests`
    names: Vec<String>,
    /// List the checks' names, and run nothing
    #[arg(long)]
    list: bool,
    /// Where the contact sheets go [default: syracuse-corpus in the temporary folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How many checks run at once [default: one for each core]
    #[arg(long, short)]
    jobs: Option<NonZeroUsize>,
    /// For how many emulated seconds the two engines are compared on each title
    #[arg(long, value_name = "SECONDS", default_value_t = 180)]
    lockstep: u64,
    /// Leave out an ignored test that needs something other than the corpus
    #[arg(long, value_name = "NAME", hide = true)]
    skip_test: Vec<String>,
}

/// Says what it found, or what is wrong.
type Test = Box<dyn Fn(&Corpus) -> Result<String> + Send>;

struct Check {
    name: String,
    test: Test,
}

impl Check {
    fn new(name: String, test: impl Fn(&Corpus) -> Result<String> + Send + 'static) -> Self {
        Self { name, test: Box::new(test) }
    }

    /// Prints a line about it, and returns whether it passed.
    fn run(&self, corpus: &Corpus) -> bool {
        let outcome =
            catch_unwind(AssertUnwindSafe(|| (self.test)(corpus))).unwrap_or_else(|_| Err("it panicked".into()));
        match &outcome {
            Ok(finding) => println!("ok    {:44} {finding}", self.name),
            Err(fault) => println!("FAIL  {:44} {fault}", self.name),
        }
        outcome.is_ok()
    }
}

fn ignored_tests(corpus: &Corpus, skipped: &[String]) -> Result<String> {
    let mut cargo = Command::new(env!("CARGO"));
    // Variables that Cargo set for this program would make build scripts look out of date.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
            cargo.env_remove(name);
        }
    }
    cargo.args(["test", "--workspace", "--tests", "--no-fail-fast", "--quiet", "--", "--ignored"]);
    cargo.args(skipped.iter().flat_map(|name| ["--skip", name]));
    let status = cargo.current_dir(checkout()).env("SYRACUSE_CORPUS", &corpus.0).status()?;
    if status.success() { Ok("every test that needs the corpus".into()) } else { Err("see the output above".into()) }
}

fn main() -> ExitCode {
    match run(Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("corpus: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: Args) -> Result {
    let viewings = titles::Viewings::default();
    let out = args.out.clone().unwrap_or_else(|| env::temp_dir().join("syracuse-corpus"));
    let mut checks = lander::checks();
    checks.extend(packaging::checks());
    checks.extend(titles::checks(&viewings, args.lockstep));
    checks.extend(scenes::checks(&out));
    checks.extend(desktop::checks(&out));
    let skipped = args.skip_test.clone();
    checks.push(Check::new("tests".into(), move |corpus| ignored_tests(corpus, &skipped)));
    let is_named = |check: &Check| args.names.iter().any(|name| name.split('+').all(|part| check.name.contains(part)));
    checks.retain(|check| args.names.is_empty() || is_named(check));
    if checks.is_empty() {
        return Err("no check has such a name; --list shows them all".into());
    } else if args.list {
        checks.iter().for_each(|check| println!("{}", check.name));
        return Ok(());
    }

    let rom = corpus(RISC_OS_ROM);
    if !rom.exists() {
        return Err(format!("{} is missing; set SYRACUSE_CORPUS to the corpus's folder", rom.display()).into());
    }
    let corpus = Corpus(corpus("").canonicalize()?);

    let (total, queue, failed) = (checks.len(), Mutex::new(checks.into_iter()), Mutex::new(Vec::new()));
    let next = || queue.lock().expect("taking a check cannot panic").next();
    std::thread::scope(|scope| {
        for _ in 0..args.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get) {
            scope.spawn(|| {
                for check in std::iter::from_fn(next).filter(|check| !check.run(&corpus)) {
                    failed.lock().expect("noting a name cannot panic").push(check.name);
                }
            });
        }
    });

    let viewings = viewings.lock().map_err(|error| error.to_string())?;
    for sheet in sheet::write_sheets(&viewings, &out).map_err(|error| format!("{}: {error}", out.display()))? {
        println!("contact sheet: {}", sheet.display());
    }
    if sheet::write_table(&viewings, &checkout().join("docs/compatibility.md"))? {
        println!("rewrote the table in docs/compatibility.md");
    }
    let failed = failed.into_inner().unwrap_or_default();
    if failed.is_empty() {
        println!("all {total} checks passed");
        return Ok(());
    }
    Err(format!("{} of {total} checks failed: {}", failed.len(), failed.join(" ")).into())
}

//! A headless run with `--watch`.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStderr, ChildStdout};

use super::*;

/// A run that would not end by itself.
struct Watcher {
    child: Child,
    output: Lines<BufReader<ChildStdout>>,
    errors: Lines<BufReader<ChildStderr>>,
}

impl Watcher {
    fn start(system: &System, arguments: &[&str], input: &str) -> Self {
        let mut child = system.headless(arguments).arg("--watch").spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = BufReader::new(child.stdout.take().unwrap()).lines();
        let errors = BufReader::new(child.stderr.take().unwrap()).lines();
        Self { child, output, errors }
    }

    fn line(&mut self) -> String {
        self.output.next().unwrap().unwrap()
    }

    fn status(&mut self) -> String {
        let mut messages = self.errors.by_ref().map(Result::unwrap);
        let found =
            messages.find_map(|line| Some(line.split_once("ended with status ")?.1.split(';').next()?.to_owned()));
        found.unwrap()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn the_console_runs_each_build_with_the_same_input() {
    let system = System::built_in();
    system.bench.file("prog.bas", "INPUT \"\" A$:PRINT A$;1:ERROR 1,\"Wrong\"\n");
    let mut watcher = Watcher::start(&system, &["prog.bas", "--console"], "same\n");
    assert_eq!([watcher.line(), watcher.status()], ["same1", "2"]);
    system.bench.file("prog.bas", "INPUT \"\" A$:PRINT A$;2:REPEAT UNTIL FALSE\n");
    assert_eq!(watcher.line(), "same2");
    system.bench.file("prog.bas", "INPUT \"\" A$:PRINT A$;3\n");
    assert_eq!([watcher.line(), watcher.status()], ["same3", "0"]);
}

#[test]
fn a_script_is_done_again_from_its_start() {
    let system = System::built_in();
    system.assemble("P,ff8", " MOV r4, #1\n SWI OS_Exit\n");
    let script = "break &8004 log at {r4}\nuntil exit\nassert r4 == 2";
    let mut watcher = Watcher::start(&system, &["P,ff8", "-e", script], "");
    assert_eq!(watcher.status(), "1");
    system.assemble("P,ff8", " MOV r4, #2\n SWI OS_Exit\n NOP\n");
    assert_eq!(watcher.status(), "0");
    watcher.child.kill().unwrap();
    let logged: Vec<_> = watcher.output.by_ref().map(Result::unwrap).filter(|line| line.starts_with("at ")).collect();
    assert_eq!(logged, ["at &00000001", "at &00000002"]);
}

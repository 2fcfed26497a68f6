//! C's variables and expressions, and the lines and frames that DWARF gives.

mod damaged;
mod expressions;
mod lines;
mod variables;
mod watching;

use std::path::{Path, PathBuf};

use object::{Object, ObjectSegment};
use syracuse_debug::Variable;

use crate::rig::Rig;

/// One program at -O0, with DWARF 5 and with compressed DWARF 2.
const UNOPTIMISED: [&str; 2] = ["kinds.elf", "kinds-dwarf2.elf"];
/// The same with DWARF 4, and with DWARF 5 compressed in another way.
const OPTIMISED: [&str; 2] = ["kinds-O2.elf", "kinds-Og.elf"];

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/debugger/fixtures/c").join(name)
}

/// The program is at the first instruction of `main`, in user mode with no interrupts. The rig's memory ends at 64K.
fn start(name: &str) -> Rig {
    let mut rig = Rig::new();
    let elf = std::fs::read(fixture(name)).unwrap();
    for segment in object::read::elf::ElfFile32::<object::Endianness>::parse(&elf[..]).unwrap().segments() {
        rig.write("segment", segment.data().unwrap());
        rig.script(&format!("load {} @segment", segment.address()));
    }
    rig.script(&format!("symbols clear\nsymbols {}", fixture(name).display()));
    rig.script("set psr &0C000000\nset sp &10000\nset lr 0\nset pc main");
    rig
}

/// `file.c:N` for the line whose comment is `mark`.
fn marked(mark: &str) -> String {
    let place = |file: &str| {
        let source = std::fs::read_to_string(fixture(file)).unwrap();
        let index = source.lines().position(|line| line.ends_with(&format!("/* {mark} */")))?;
        Some(format!("{file}:{}", index + 1))
    };
    place("kinds.c").or(place("other.c")).unwrap()
}

fn stopped_at(name: &str, mark: &str) -> Rig {
    let mut rig = start(name);
    rig.script(&format!("break {}\ncontinue within 1s\ndelete all", marked(mark)));
    rig
}

fn variable(rig: &Rig, text: &str) -> Variable {
    rig.debugger.variable(rig.timeline.machine(), 0, text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[track_caller]
fn check_values(rig: &Rig, expected: &[(&str, &str)]) {
    for (text, value) in expected {
        assert_eq!(variable(rig, text).value, *value, "{text}");
    }
}

fn listed(variables: &[Variable]) -> String {
    let lines: Vec<String> = variables.iter().map(|it| format!("{} = {}", it.name, it.value)).collect();
    lines.join("; ")
}

fn locals(rig: &Rig, frame: usize) -> String {
    listed(&rig.debugger.locals(rig.timeline.machine(), frame))
}

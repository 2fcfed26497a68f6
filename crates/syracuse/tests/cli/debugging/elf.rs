//! ELF executables.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use crate::{Bench, Ran, finish};

/// Places in an ELF file's header, and in its first program header.
const CLASS: usize = 4;
const BYTE_ORDER: usize = 5;
const KIND: usize = 16;
const MACHINE: usize = 18;
const ENTRY: usize = 24;
const SEGMENT_OFFSET: usize = 56;
const SEGMENT_ADDRESS: usize = 60;
const SEGMENT_LOAD_ADDRESS: usize = 64;
const SEGMENT_FILE_SIZE: usize = 68;
const SEGMENT_SIZE: usize = 72;

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../debug/tests/debugger/fixtures/c")
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(fixtures().join(name)).unwrap()
}

fn changed(mut elf: Vec<u8>, changes: &[(usize, &[u8])]) -> Vec<u8> {
    for (at, bytes) in changes {
        elf[*at..][..bytes.len()].copy_from_slice(bytes);
    }
    elf
}

fn run_as(name: &str, elf: Vec<u8>, options: &[&str]) -> Ran {
    let bench = Bench::new();
    bench.file(name, elf);
    bench.run(&[&[name, "--console"], options].concat())
}

fn check_running(system: &[&str]) {
    for name in ["ship.elf", "ship", "ship,e1f", "ship,ff8", "my ship.adf"] {
        let ran = run_as(name, fixture("ship.elf"), system);
        assert_eq!(ran, Ran { status: Some(42), output: "Landed\n".into(), errors: String::new() }, "{name}");
    }
    // It has two segments far from &8000, starts in the middle of one, and has 256K of zeros.
    let ran = run_as("echo.elf", fixture("echo.elf"), &[&["--start", "echo.elf one two"], system].concat());
    assert!(ran.status == Some(7) && ran.output.ends_with("echo/elf one two\n"), "{ran:?}");

    let bench = Bench::new();
    bench.file("project/build/echo.elf", fixture("echo.elf"));
    bench.file("project/build/echo.o", changed(fixture("echo.elf"), &[(KIND, &[1])]));
    let ran = bench.run(&[&["project", "--console", "--start", "build.echo/elf three"], system].concat());
    assert!(ran.status == Some(7) && ran.output.ends_with("echo/elf three\n"), "{ran:?}");
    assert_eq!(bench.run(&[&["project", "--console"], system].concat()).status, Some(7));
}

#[test]
fn an_executable_runs_whatever_it_is_called_and_wherever_it_is() {
    check_running(&[]);
}

#[test]
#[ignore = "needs the corpus"]
fn an_executable_runs_on_risc_os() {
    let rom = syracuse_testkit::corpus("roms/riscos-3.10.rom");
    check_running(&["--rom", rom.to_str().unwrap()]);
}

#[test]
fn a_first_segment_may_start_at_zero_with_the_files_headers() {
    let mut elf = fixture("ship.elf");
    let word = |at: usize| u32::from_le_bytes(elf[at..at + 4].try_into().unwrap());
    let (offset, length, size) = (word(SEGMENT_OFFSET) as usize, word(SEGMENT_FILE_SIZE), word(SEGMENT_SIZE));
    elf.splice(offset..offset, vec![0; 0x8000 - offset]);
    let segment = [0, 0, 0, 0x8000 + length, 0x8000 + size].map(u32::to_le_bytes);
    let no_sections: [(usize, &[u8]); 2] = [(32, &[0; 4]), (48, &[0; 4])];
    let elf = changed(changed(elf, &no_sections), &[(SEGMENT_OFFSET, segment.as_flattened())]);
    assert_eq!(run_as("ship.elf", elf.clone(), &[]).status, Some(42));
    assert!(run_as("ship.elf", changed(elf, &[(0x100, &[1])]), &[]).errors.contains("outside application space"));
}

#[test]
fn a_segment_is_also_put_at_its_load_address() {
    let bench = Bench::new();
    bench.file("ship.elf", changed(fixture("ship.elf"), &[(SEGMENT_LOAD_ADDRESS, &0x20000u32.to_le_bytes())]));
    let ran = bench.run(&["ship.elf", "-e", "until &8000", "-e", "peek &8000", "-e", "peek &20000"]);
    assert_eq!(ran.output, "&EF000010\n&EF000010\n");
}

#[test]
fn one_that_cannot_run_is_refused_with_the_remedy() {
    let ship = || fixture("ship.elf");
    let linked_at = |address: u32| {
        let address = address.to_le_bytes();
        changed(ship(), &[(ENTRY, &address), (SEGMENT_ADDRESS, &address), (SEGMENT_LOAD_ADDRESS, &address)])
    };
    for (elf, cause, remedy) in [
        (changed(ship(), &[(KIND, &[1])]), "object file", "link it first"),
        (changed(ship(), &[(KIND, &[3])]), "shared object", "-static"),
        (changed(ship(), &[(CLASS, &[2]), (MACHINE, &[62])]), "x86", "arm-none-eabi-gcc"),
        (changed(ship(), &[(CLASS, &[2]), (MACHINE, &[183])]), "64-bit", "arm-none-eabi-gcc"),
        (changed(ship(), &[(MACHINE, &[4])]), "another processor", "arm-none-eabi-gcc"),
        (changed(ship(), &[(BYTE_ORDER, &[2]), (MACHINE, &[0, 40])]), "big-endian", "-mlittle-endian"),
        (changed(ship(), &[(ENTRY, &[1])]), "Thumb", "-marm"),
        (changed(ship(), &[(ENTRY, &[0, 0])]), "where it has no code", "define _start"),
        (changed(ship(), &[(SEGMENT_SIZE, &[0xFF; 4])]), "outside application space", "make it smaller"),
        (linked_at(0), "outside application space", "-Ttext=0x8000"),
        (linked_at(0x804_8000), "outside application space", "-Ttext=0x8000"),
        (linked_at(0x80_0000), "application space", "--ram"),
        (ship()[..20].to_vec(), "cut short", "link it again"),
        (ship()[..300].to_vec(), "cut short", "link it again"),
        (ship()[..ship().len() - 1].to_vec(), "cut short", "link it again"),
    ] {
        let Ran { status, errors, .. } = run_as("prog.elf", elf, &[]);
        assert!(status == Some(2) && ["prog", cause, remedy].iter().all(|part| errors.contains(part)), "{errors}");
    }
}

#[test]
fn instructions_of_later_processors_are_pointed_out() {
    let bench = Bench::new();
    bench.file("later.elf", fixture("later.elf"));
    let Ran { errors, .. } = bench.run(&["later.elf", "-e", "echo"]);
    assert!(["LDRH at &8008 in _start", "1 more", "avoid short"].iter().all(|part| errors.contains(part)), "{errors}");
}

#[test]
fn changed_headers_never_upset_the_loader() {
    let bench = Bench::new();
    let mut random = fastrand::Rng::with_seed(18);
    for _ in 0..40 {
        let mut elf = fixture("echo.elf");
        for _ in 0..2 {
            elf[random.usize(KIND..SEGMENT_SIZE + 44)] = random.u8(..);
        }
        bench.file("echo.elf", elf);
        let ran = bench.run(&["echo.elf", "-e", "echo"]);
        assert!(ran.status == Some(0) || ran.status == Some(2) && ran.errors.contains("echo"), "{ran:?}");
    }
}

#[test]
fn its_lines_and_variables_are_picked_up_with_sources_that_have_moved() {
    let bench = Bench::new();
    for name in ["ship.c", "ship.elf"] {
        bench.file(&format!("moved/{name}"), fixture(name));
    }
    let script = ["-e", "break ship.c:20 if amount == 3", "-e", "continue within 1s", "-e", "where", "-e", "show left"];
    let ran = bench.run(&[&["moved/ship.elf"], &script[..]].concat());
    assert!(ran.output.ends_with("ship.c:20  return left;\n94\n"), "{ran:?}");
    assert_eq!(bench.run(&[&["moved", "--start", "ship.elf"], &script[..]].concat()), ran);
}

/// The fixtures, made afresh.
fn built() -> Bench {
    let bench = Bench::new();
    let ran = finish(bench.prepare("sh").arg(fixtures().join("build.sh")).arg("."), b"");
    assert_eq!(ran.status, Some(0), "{ran:?}");
    bench
}

#[test]
#[ignore = "needs gcc-arm-none-eabi"]
fn what_the_compiler_builds_today_runs() {
    let ran = built().run(&["ship.elf", "--console"]);
    assert_eq!(ran, Ran { status: Some(42), output: "Landed\n".into(), errors: String::new() });
}

#[test]
#[ignore = "needs gcc-arm-none-eabi"]
fn the_manuals_program_builds_and_runs() {
    let manual = include_str!("../../../../../docs/c-and-elf.md").replace("\r\n", "\n");
    let bench = Bench::new();
    // A file is a fenced block whose first line is a comment with its name.
    for block in manual.split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').unwrap();
        match text.split_whitespace().nth(1) {
            Some(name) if language != "sh" => bench.file(name, text),
            _ => bench.file("commands", text.replace("syracuse ", &format!("'{}' ", crate::program()))),
        }
    }
    let ran = finish(bench.prepare("sh").args(["-e", "commands"]), b"");
    assert_eq!(ran, Ran { status: Some(0), output: "The sum is 5050\n".into(), errors: String::new() });
}

#[test]
#[ignore = "needs gcc-arm-none-eabi and gdb-multiarch"]
fn gdb_sees_the_same_values() {
    const EXPRESSIONS: &str = "depth; list; calls; shadowed; far; huge; largest; small; paint; grid; flags; *secret; \
                               (*row)[2]; box.height; first.next->value * negative / 3; sizeof box; large >> 4; count";
    let bench = built();
    for name in ["kinds.elf", "kinds-dwarf2.elf", "kinds-Og.elf"] {
        let arrive = [name, "-e", "break kinds.c:63", "-e", "continue within 1s"];
        let mut ours = bench.headless(&arrive);
        let mut gdb = bench.prepare("gdb-multiarch");
        let mut server = bench.headless(&arrive).args(["--gdb", "0"]).spawn().unwrap();
        let mut said = BufReader::new(server.stderr.take().unwrap()).lines().map(Result::unwrap);
        let port = said.find_map(|line| Some(line.split_once("127.0.0.1:")?.1.to_owned())).unwrap();
        let port: String = port.chars().take_while(char::is_ascii_digit).collect();
        gdb.args(["-nx", "-batch", name, "-ex", &format!("target remote 127.0.0.1:{port}")]);
        for text in EXPRESSIONS.split("; ").filter(|text| name != "kinds-Og.elf" || !["far", "list"].contains(text)) {
            ours.args(["-e", "echo $ =", "-e", &format!("show {text}")]);
            gdb.args(["-ex", &format!("print {text}")]);
        }
        let (ours, theirs) = (finish(&mut ours, b""), finish(&mut gdb, b""));
        server.kill().unwrap();
        server.wait().unwrap();
        let values = |ran: &Ran| -> Vec<String> {
            let after_numbers = ran.output.split("\n$").skip(1).map(|rest| rest.split_once('=').unwrap().1.trim());
            after_numbers.map(|value| value.lines().next().unwrap().to_owned()).collect()
        };
        assert!(values(&ours).len() > 15, "{ours:?}");
        assert_eq!(values(&ours), values(&theirs), "{name}");
    }
}

#[test]
fn a_line_that_starts_with_an_inlined_call_is_stopped_at_before_that() {
    let program = fixtures().join("calls-first.elf");
    let shown = |script: &str| Bench::new().run(&[program.to_str().unwrap(), "--read-only", "-e", script]).output;
    assert_eq!(
        shown("until calls-first.c:11\nshow total\nshow n\nnext line\nshow total\nshow k"),
        "100\n3\n109\n109\n"
    );
    assert_eq!(shown("until calls-first.c:10\nnext line\nshow total\nstep line\nshow v"), "100\n3\n");
    assert_eq!(shown("break calls-first.c:11 log {total}\nuntil exit").lines().skip(1).collect::<Vec<_>>(), ["100"]);
}

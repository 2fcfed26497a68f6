//! The real `gdb-multiarch`, told nothing but the file and the port.

use syracuse_testkit::corpus;

use super::Server;
use crate::{Bench, finish};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../debug/tests/debugger/fixtures/c");

/// A bench with `p.elf` in it. `edit` changes the C program's start-up code.
fn ship(optimisation: &str, edit: impl Fn(String) -> String) -> Bench {
    let bench = Bench::new();
    let read = |name: &str| std::fs::read_to_string(format!("{FIXTURES}/{name}")).unwrap();
    bench.file("start.s", edit(read("start.s")));
    ["ship.c", "swis.h"].into_iter().for_each(|name| bench.file(name, read(name)));
    compile(&bench, &["-march=armv4", optimisation, "start.s", "ship.c"]);
    bench
}

fn compile(bench: &Bench, arguments: &[&str]) {
    let mut gcc = bench.prepare("arm-none-eabi-gcc");
    let built = finish(gcc.args(["-marm", "-g", "-nostdlib", "-Wl,-n", "-o", "p.elf"]).args(arguments), b"");
    assert_eq!(built.status, Some(0), "{}", built.errors);
}

/// Gives GDB each command, and checks that what it prints has the pieces of text that go with it, in order.
#[track_caller]
fn converse(bench: &Bench, arguments: &[&str], target: &str, dialogue: &[(&str, &[&str])]) {
    let server = Server::start(bench, arguments);
    let mut gdb = bench.prepare("gdb-multiarch");
    gdb.args(["-batch", "-nx", "p.elf", "-ex", &format!("target {target} 127.0.0.1:{}", server.port)]);
    // What `monitor` prints, and errors, would otherwise go to standard error.
    gdb.args(["-ex", "set logging file log", "-ex", "set logging redirect on", "-ex", "set logging enabled on"]);
    for (command, _) in dialogue {
        gdb.args(["-ex", "echo ~~~", "-ex", command]);
    }
    let ran = finish(&mut gdb, b"");
    let log = std::fs::read_to_string(bench.path("log")).unwrap();
    let answers: Vec<_> = log.split("~~~").skip(1).collect();
    assert_eq!(answers.len(), dialogue.len(), "{log}{}", ran.errors);
    for ((command, pieces), answer) in dialogue.iter().zip(answers) {
        let rest = pieces.iter().try_fold(answer, |rest, piece| Some(rest.split_once(piece)?.1));
        assert!(rest.is_some() && !answer.contains("??"), "{command} lacks {pieces:?}:\n{answer}\nin\n{log}");
    }
}

const IN_C: &[(&str, &[&str])] = &[
    ("frame", &["_start () at start.s:5"]),
    ("break main", &["ship.c, line 42"]),
    ("continue", &["main ()", "42\t"]),
    ("step", &["fly (count=3)", "33\t"]),
    ("next", &["34\t"]),
    ("next", &["35\t"]),
    ("reverse-next", &["34\t"]),
    ("break ship.c:19", &["line 19"]),
    ("continue", &["burn (fuel=100, amount=1)"]),
    (
        "bt",
        &["#0  burn", "#1 ", " in move (", "speed=1", "ship.c:28", "#2 ", " in fly (count=3)", "#3 ", " in main ()"],
    ),
    ("finish", &["in move (", "Value returned is $1 = 99"]),
    ("reverse-step", &["burn (", "21\t"]),
    ("reverse-next", &["20\t"]),
    ("reverse-step", &["19\t"]),
    ("delete", &[]),
    ("reverse-finish", &["in move (", "28\t"]),
    ("print burn(7, 2)", &["= 5"]),
    ("finish", &["fly (count=3)"]),
    ("until 37", &["fly (count=3)", "37\t"]),
    ("print turns", &["= 3"]),
    ("finish", &["main ()", "= 94"]),
    ("next", &["43\t"]),
    ("next", &["44\t"]),
    ("continue", &["exited with code 052"]),
];

#[test]
#[ignore = "needs gdb-multiarch and gcc-arm-none-eabi"]
fn c_is_debugged_in_user_mode_and_in_supervisor_mode() {
    converse(&ship("-O0", |start| start), &["p.elf"], "remote", IN_C);
    let in_supervisor_mode = |start: String| start.replace("        mov     sp, r1", "        swi     0x16");
    converse(&ship("-O0", in_supervisor_mode), &["p.elf"], "remote", IN_C);
}

#[test]
#[ignore = "needs gdb-multiarch, gcc-arm-none-eabi and the corpus"]
fn c_is_debugged_on_risc_os() {
    let rom = corpus("roms/riscos-3.10.rom").display().to_string();
    converse(&ship("-O0", |start| start), &["p.elf", "--rom", &rom], "remote", IN_C);
}

#[test]
#[ignore = "needs gdb-multiarch and gcc-arm-none-eabi"]
fn assembler_is_debugged_in_both_modes() {
    let bench = Bench::new();
    bench.file("deep.s", include_str!("deep.s"));
    compile(&bench, &["-march=armv4", "-Wa,-march=armv2", "deep.s"]);
    let one_pass: &[(&str, &[&str])] = &[
        ("continue", &["middle ()", "24\t"]),
        ("next", &["25\t"]),
        ("next", &["26\t"]),
        ("reverse-next", &["25\t"]),
        ("next 2", &["27\t"]),
        ("step", &["inner ()", "32\t"]),
        ("bt", &["#0  inner", "#1 ", " in middle ()", "#2 ", " in outer ()", "#3 ", " in _start ()"]),
        ("finish", &["middle ()", "28\t"]),
        ("reverse-next", &["27\t"]),
        ("next", &["28\t"]),
        ("set $before = $r13_usr + 3 * $r14_usr + 5 * $r13_svc + 7 * $r14_svc + $cpsr", &[]),
        ("print ((int (*)()) inner)()", &["= 10"]),
        ("maintenance flush register-cache", &[]),
        ("print $before == $r13_usr + 3 * $r14_usr + 5 * $r13_svc + 7 * $r14_svc + $cpsr", &["= 1"]),
        ("finish", &["outer ()", "19\t"]),
    ];
    let banked: &[(&str, &[&str])] = &[
        ("info registers banked", &["r8_usr", "r14_fiq", "r13_irq", "r14_svc"]),
        ("print $r13_svc == $sp", &["= 1"]),
        ("monitor stack", &["deep.s:19", "deep.s:7"]),
        ("continue", &["exited with code 05"]),
    ];
    converse(
        &bench,
        &["p.elf"],
        "remote",
        &[
            &[("break *_start", &[][..]), ("continue", &["Breakpoint 1, _start"]), ("break deep.s:24", &[])],
            one_pass,
            one_pass,
            banked,
        ]
        .concat(),
    );
}

#[test]
#[ignore = "needs gdb-multiarch and gcc-arm-none-eabi"]
fn a_program_is_run_again_and_loaded() {
    let bench = ship("-O0", |start| start);
    let again: &[(&str, &[&str])] = &[
        ("break fly", &[]),
        ("run", &["fly (count=3)"]),
        ("run", &["fly (count=3)"]),
        ("continue", &["exited with code 052"]),
        ("run", &["fly (count=3)"]),
        ("watch turns", &[]),
        ("continue", &["Old value = 0", "New value = 1"]),
    ];
    converse(&bench, &["p.elf"], "extended-remote", again);
    std::fs::remove_file(bench.path("log")).unwrap();
    let loaded: &[(&str, &[&str])] = &[
        ("load", &["Start address"]),
        ("break burn", &[]),
        ("continue", &["burn (fuel=100"]),
        ("bt", &["in main ()"]),
    ];
    converse(&bench, &["--no-autostart"], "remote", loaded);
}

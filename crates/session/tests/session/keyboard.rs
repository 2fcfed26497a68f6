//! Telling text from games, typing what is on no key, and the wheel.

use syracuse_machine::{Engine, Input};

use super::*;

/// Each answer to "is it taking text?" over a second, once it has had time to tell.
pub fn answers(session: &mut Session, shows_pointer: bool) -> Vec<bool> {
    session.debugger_mut().resume();
    let ask = |_| {
        session.run(session.machine().now() + Time::from_millis(10)).unwrap();
        session.is_taking_text(shows_pointer)
    };
    let mut answers = (0..160).map(ask).collect::<Vec<_>>().split_off(60);
    answers.dedup();
    answers
}

const VSYNC: &str = "MOV r0, #19\n SWI OS_Byte";
const INKEY_0: &str = "MOV r0, #129\n MOV r1, #0\n MOV r2, #0\n SWI OS_Byte";
const SCAN_Z: &str = "MOV r0, #129\n MOV r1, #256 - 98\n MOV r2, #255\n SWI XOS_Byte";
const SCAN_SHIFT: &str = "MOV r0, #129\n MOV r1, #255\n MOV r2, #255\n SWI OS_Byte";

/// The body of a program's loop, and whether that takes text.
const PROGRAMS: [(&[&str], bool); 9] = [
    (&["SWI OS_ReadC"], true),
    (&["MOV r0, #&9000\n MOV r1, #20\n MOV r2, #32\n MOV r3, #255\n SWI OS_ReadLine"], true),
    (&["MOV r0, #129\n MOV r1, #0\n MOV r2, #2\n SWI OS_Byte"], true),
    (&[INKEY_0, SCAN_SHIFT], true),
    (&[VSYNC, INKEY_0], false),
    (&[SCAN_Z, INKEY_0], false),
    (&[INKEY_0, "MOV r0, #122\n SWI OS_Byte"], false),
    // These hear of keys by events, or from the keyboard itself.
    (&[VSYNC], false),
    (&["SWI OS_EnterOS\nwait B wait"], false),
];

fn tells_text_from_games(on_system: fn(Options) -> Options) {
    for (body, takes_text) in PROGRAMS {
        let bench = Bench::new();
        let source = format!(" MOV r0, r0\nagain {}\n B again", body.join("\n "));
        let program = bench.file("Program,ff8", syracuse_asm::assemble(&source, 0x8000).unwrap().bytes);
        let mut session = Session::open(on_system(options(&[&program]))).unwrap();
        let boot = if session.rom().path.is_some() { "run 16s" } else { "run 300ms" };
        run(&mut session, boot);
        // The first answers are like those after a resume: the call that is waiting was never seen.
        assert_eq!(answers(&mut session, false), [takes_text], "{body:?}");
        run(&mut session, "type a\\n");
        assert_eq!(answers(&mut session, false), [takes_text], "{body:?}, after a line");
    }
}

#[test]
fn the_built_in_system_tells_text_from_games() {
    assert_eq!(answers(&mut at_prompt(idle(&[])), false), [true]);
    assert_eq!(answers(&mut Session::open(options(&[])).unwrap(), false), [false], "the demo");
    tells_text_from_games(|options| options);
}

#[test]
#[ignore = "needs the corpus"]
fn risc_os_tells_text_from_games() {
    let mut session = Session::open(acorn::on_acorn(idle(&[]))).unwrap();
    run(&mut session, "run 16s");
    assert_eq!(answers(&mut session, true), [true], "the desktop");
    for (line, takes_text) in [
        ("key F12", true),
        ("type BASIC\\n", true),
        ("type REPEAT:UNTIL INKEY-99\\n", false),
        ("key Space", true),
        ("type REPEAT:UNTIL INKEY(0)=32\\n", true),
    ] {
        run(&mut session, line);
        assert_eq!(answers(&mut session, false), [takes_text], "after {line}");
    }
    tells_text_from_games(acorn::on_acorn);
    let mut lander =
        Session::open(acorn::on_acorn(options(&[&syracuse_testkit::corpus("lander/!Lander.zip")]))).unwrap();
    run(&mut lander, "run 20s");
    assert_eq!(answers(&mut lander, false), [false], "Lander");
}

#[test]
fn asking_changes_nothing_in_the_run() {
    let state = |engine, asks: bool| {
        let mut options = options(&[]);
        options.engine = Some(engine);
        let mut session = Session::open(options).unwrap();
        session.debugger_mut().resume();
        for step in 1..=300 {
            session.run(Time::from_millis(10 * step)).unwrap();
            asks.then(|| session.is_taking_text(false));
        }
        session.machine().save()
    };
    let unasked = state(Engine::Fast, false);
    assert!(state(Engine::Fast, true) == unasked && state(Engine::Reference, true) == unasked);
}

fn types_every_letter(start: fn(Options) -> Session) {
    let bench = Bench::new();
    bench.file("Host/Empty", "");
    let mut options = idle(&[]);
    options.hostfs.push(bench.path("Host"));
    let mut session = start(options);
    let letters: String = ('¡'..='ÿ').collect();
    star(&mut session, &format!("Echo a{letters}œ…z {{ > HostFS::Host.$.Typed }}"));
    let expected: Vec<u8> = [b'a'].into_iter().chain(0xA1..=0xFF).chain([0x9B, 0x8C, b'z']).collect();
    assert_eq!(
        fs::read(bench.path("Host/Typed,ffd")).or(fs::read(bench.path("Host/Typed"))).unwrap().trim_ascii(),
        expected
    );
}

#[test]
fn the_built_in_system_takes_every_letter() {
    types_every_letter(at_prompt);
}

#[test]
#[ignore = "needs the corpus"]
fn risc_os_takes_every_letter() {
    types_every_letter(acorn::booted);
}

/// Opens a window under the pointer with `flags`, and keeps its scroll offsets in the file `Scroll` on each event.
const SCROLLER: &str = "
        MOV r0, #200
        LDR r1, task
        ADR r2, task
        SWI Wimp_Initialise
        ADR r1, window
        SWI Wimp_CreateWindow
        ADR r1, block
        STR r0, [r1]
        SWI Wimp_GetWindowState
open    SWI Wimp_OpenWindow
        SWI Wimp_GetWindowState
        MOV r0, #10
        ADR r1, name
        LDR r2, =&FFD
        ADR r4, block + 20
        ADD r5, r4, #8
        SWI OS_File
poll    MOV r0, #1
        ADR r1, block
        SWI Wimp_Poll
        TEQ r0, #2
        BEQ open
        TEQ r0, #10
        BNE poll
        LDR r3, [r1, #36]
        SWI Wimp_GetWindowState         ; Like Edit, it does not trust the place in the request
        LDR r2, [r1, #24]
        ADD r2, r2, r3, LSL #5
        STR r2, [r1, #24]
        B open
task    DCB \"TASK\", 0
name    DCB \"HostFS::Host.$.Scroll\", 0
        ALIGN
        LTORG
window  DCD 100, 200, 1100, 900, 0, -1000, -1, Flags, &01070207, &000C0103, 0, -4000, 4000, 0, 0, 0, 1, 0, 0, 0, 0, 0
block   % 256";

#[test]
#[ignore = "needs the corpus"]
fn the_wheel_scrolls_the_window_under_the_pointer() {
    const VERTICAL_BAR: u32 = 0x9000_0012;
    for (flags, after) in [
        (VERTICAL_BAR, [0, -1096]),
        (VERTICAL_BAR | 1 << 8, [0, -1096]),
        (VERTICAL_BAR | 1 << 30, [96, -1096]),
        (0x8000_0012, [0, -1000]),
    ] {
        let bench = Bench::new();
        let source = format!("Flags EQU &{flags:X}\n{SCROLLER}");
        bench.file("Host/Scroller,ff8", syracuse_asm::assemble(&source, 0x8000).unwrap().bytes);
        let mut session = Session::open(acorn::on_acorn(options(&[&bench.path("Host")]))).unwrap();
        run(&mut session, "run 16s");
        for (dx, dy) in [(0, -3), (1, 2)] {
            session.input(Input::Wheel { dx, dy });
            run(&mut session, "run 600ms");
        }
        let offsets = fs::read(bench.path("Host/Scroll,ffd")).unwrap();
        assert_eq!(offsets, after.map(i32::to_le_bytes).concat(), "{flags:x}");
    }
}

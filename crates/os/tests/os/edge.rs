//! What the user is told when a program cannot go on.

use syracuse_machine::{Notice, Stop};

use crate::rig::{ABSOLUTE, Disc, OBEY, Rig, assemble};

#[track_caller]
fn halt(file_type: u32, contents: impl AsRef<[u8]>) -> (Rig, Notice) {
    let mut rig = Rig::new(Disc::default().with("It", file_type, contents), "It");
    assert!(matches!(rig.run_millis(5000), Stop::Halted));
    let [notice] = rig.notices().try_into().unwrap();
    (rig, notice)
}

#[test]
fn what_is_missing_is_named_once() {
    let code = |source| assemble(source, 0x8000).bytes;
    let cases = [
        (OBEY, b"Desktop_Edit".to_vec(), "Acorn's Edit"),
        (ABSOLUTE, code("SWI &C1234"), "SWI &C1234"),
        (ABSOLUTE, code("SWI &80140"), "a printer driver, for SWI"),
    ];
    for (file_type, contents, needed) in cases {
        let (mut rig, notice) = halt(file_type, contents);
        assert!(matches!(&notice, Notice::Unsupported(text) if text.contains(needed)), "{notice:?}");
        assert!(matches!(rig.run_millis(200), Stop::Limit), "{needed}: {:?}", rig.notices());
    }
}

#[test]
fn a_program_may_probe_for_a_swi() {
    let mut rig = Rig::run_program(Disc::default(), "SWI &E1234 / LDRVS r0, [r0]\ndone: SWI OS_Exit");
    assert_eq!(rig.registers(), [0x1E6]);
    rig.run_millis(100);
    assert_eq!(rig.notices(), []);
}

#[test]
fn a_crash_stops_at_the_instruction_and_shows_the_registers() {
    let (mut rig, notice) = halt(ABSOLUTE, assemble("MOV r5, #&1300000 / LDR r0, [r5]", 0x8000).bytes);
    let Notice::Crash(text) = notice else { panic!("{notice:?}") };
    assert!(text.contains("abort on data transfer at &00008004") && text.contains("R5  = &01300000"), "{text}");
    assert_eq!(rig.machine.cpu().pc(), 0x8004);
    assert!(matches!(rig.run_millis(200), Stop::Limit));
}

#[test]
fn commands_that_call_themselves_end_with_an_error() {
    for (script, error) in [("Set Alias$A A\nA", "Expansion too complex"), ("It\nEcho never", "Too many nested")] {
        let (_, notice) = halt(OBEY, script);
        assert!(matches!(&notice, Notice::Crash(text) if text.contains(error)), "{notice:?}");
    }
}

#[test]
fn an_unknown_swi_is_named_only_if_the_programs_own_handler_gives_up() {
    let program = |ending| {
        format!(
            "MOV r0, #6 / ADR r1, handler / MOV r2, #0 / MOV r3, #&10000 / SWI OS_ChangeEnvironment / SWI &C1234
             handler: MOV r0, #6 / SWI OS_ReadDefaultHandler / SWI OS_ChangeEnvironment
             MOV r0, #&10000 / ADD r0, r0, #4 / LDR r1, [r0]
             done: SWI {ending}"
        )
    };
    let mut rig = Rig::run_program(Disc::default(), &program("OS_Exit"));
    assert_eq!(rig.registers::<2>()[1], 0x1E6);
    assert!(matches!(rig.run_millis(100), Stop::Limit));

    let (_, notice) = halt(ABSOLUTE, assemble(&program("OS_GenerateError"), 0x8000).bytes);
    assert!(matches!(&notice, Notice::Unsupported(text) if text.contains("needs SWI &C1234,")), "{notice:?}");
}

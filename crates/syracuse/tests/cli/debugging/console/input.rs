//! Standard input as the keyboard.

use std::io::{Read, Write};

use super::*;

on_both_systems! {
    each_way_of_reading_takes_its_share,
    a_filter_loses_nothing,
    waiting_at_the_end_of_input_ends_the_run,
    the_c_library_sees_the_end_and_does_not_echo,
    the_pace_of_the_pipe_changes_nothing,
    keys_that_the_program_provides_come_first,
    a_recording_holds_the_input,
}

fn each_way_of_reading_takes_its_share(system: &System) {
    let listing =
        "INPUT \"Name? \" A$:PRINT A$;\",\";GET$;\",\";INKEY$(0)\nINPUT LINE \"\" B$:PRINT B$;\",\";INKEY(5)\n";
    assert_eq!(system.basic(listing, "\u{FEFF}Zoë\r\nx…no\tend".as_bytes()), ended(0, "Name? Zoë,x,…\nno\tend,-1\n"));
}

fn a_filter_loses_nothing(system: &System) {
    let text: String = (0..2000).map(|number| format!("line {number} é\n")).collect();
    let by_lines = "REPEAT:INPUT LINE \"\" A$:PRINT A$:UNTIL A$=\"end\"\n";
    assert_eq!(system.basic(by_lines, format!("{text}end\n").as_bytes()), ended(0, &format!("{text}end\n")));
    let by_keys = "K%=INKEY(0):WHILE K%<>-1:VDU K%:K%=INKEY(0):ENDWHILE\n";
    assert_eq!(system.basic(by_keys, text.as_bytes()), ended(0, &text));
    // BASIC has room for 238 characters.
    let long = format!("{}\n{}\nend\n", "a".repeat(238), "b".repeat(240));
    assert_eq!(system.basic(by_lines, long.as_bytes()).output, long.replace("bb\nend", "\nbb\nend"));
}

fn waiting_at_the_end_of_input_ends_the_run(system: &System) {
    for wait in ["INPUT \"\" A$", "A=GET", "REPEAT UNTIL INKEY(500)<>-1"] {
        let ran = system.basic(&format!("INPUT \"\" A$:PRINT A$\n{wait}\nPRINT \"never\"\n"), b"one\n");
        assert_failed(&ran, "one\n", "standard input has ended");
    }
}

fn the_c_library_sees_the_end_and_does_not_echo(system: &System) {
    let shifts = "next BL getchar\n CMN r0, #1\n BEQ last\n CMP r0, #' '\n ADDHI r0, r0, #1\n BL putchar\n B next\nlast MOV r0, #3";
    system.c_program("Shift,ff8", shifts);
    assert_eq!(system.console("Shift,ff8", b"HAL\r\n\nab\tc"), ended(3, "IBM\n\nbc\td"));
    assert_eq!(system.console("Shift,ff8", b""), ended(3, ""));
    let asks = " MOV r0, #'>'\n BL putchar\n BL getchar\n BL putchar\n MOV r0, #0";
    system.c_program("Asks,ff8", asks);
    assert_eq!(system.console("Asks,ff8", b"yes\n"), ended(0, ">y"));
    system.c_program("Raw,ff8", " BL _kernel_osrdch\n BL _kernel_oswrch\n MOV r0, #0");
    assert_eq!(system.console("Raw,ff8", b"k"), ended(0, "k"));
}

/// The slow pipe gives each byte only when the prompt for it has come, so that must not be held back.
fn the_pace_of_the_pipe_changes_nothing(system: &System) {
    let listing = "FOR I%=1 TO 4:PRINT \">\";:K%=INKEY(0):S%=S%*3+K%:NEXT:INPUT \">\" A$:PRINT S%,A$,TIME\n";
    system.bench.file("prog.bas", listing);
    let arguments = ["prog.bas", "--console", "-e", "until exit", "-e", "regs", "-e", "print cycles"];
    let at_once = finish(&mut system.headless(&arguments), b"abc\r\nline\n");
    assert!(at_once.output.starts_with(">>>>>      3811line"), "{at_once:?}");

    let mut child = system.headless(&arguments).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    for piece in ["a", "b", "c", "\r", "\nline\n"] {
        output.read_exact(&mut [0]).unwrap();
        input.write_all(piece.as_bytes()).unwrap();
    }
    let mut rest = String::new();
    output.read_to_string(&mut rest).unwrap();
    assert_eq!(format!(">>>>>{rest}"), at_once.output);
    assert_eq!(child.wait_with_output().unwrap().stderr, at_once.errors.as_bytes());
}

fn keys_that_the_program_provides_come_first(system: &System) {
    let listing =
        "F=OPENOUT \"<Wimp$Scrap>\":BPUT#F,69:CLOSE#F\n*Exec <Wimp$Scrap>\n*FX 138,0,75\nPRINT GET$;GET$;GET$\n";
    assert_eq!(system.basic(listing, b"H"), ended(0, "EKH\n"));
}

fn a_recording_holds_the_input(system: &System) {
    system.bench.file("prog.bas", "INPUT A$:PRINT A$;\"!\"\n");
    let ran = finish(&mut system.headless(&["prog.bas", "--console", "--record-input", "run.syrec"]), b"kept\n");
    assert_eq!(ran, ended(0, "?kept!\n"));
    let ran = system.run(&["run.syrec", "-e", "replay", "-e", "screen-text"]);
    assert!(ran.status == Some(0) && ran.output.contains("?kept!"), "{ran:?}");
}

#[test]
#[cfg(unix)]
fn an_interrupt_ends_a_wait_for_input() {
    use std::os::unix::process::ExitStatusExt;
    let system = System::built_in();
    system.bench.file("prog.bas", "INPUT A$\n");
    let mut child = system.headless(&["prog.bas", "--console"]).spawn().unwrap();
    let _open_input = child.stdin.take();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().signal(), Some(2));
}

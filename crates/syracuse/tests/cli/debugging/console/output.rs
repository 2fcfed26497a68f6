//! What reaches standard output.

use std::io::{BufRead, BufReader};

use super::*;

on_both_systems! {
    output_is_plain_text,
    long_output_is_neither_wrapped_nor_paged,
    output_that_is_redirected_stays_so,
    a_closed_pipe_ends_it_quietly,
    arguments_follow_two_dashes,
}

fn output_is_plain_text(system: &System) {
    let listing = "MODE 12:COLOUR 65:PRINT TAB(65,10);\"£é…\";:VDU 23,65,65,65,65,65,65,65,65,65,27,7\n\
        PLOT 69,&4141,&4141:VDU 13,10,98,10,99,10,13,10,13\n";
    assert_eq!(system.basic(listing, b""), ended(0, "£é…\nb\nc\n\n"));
}

fn long_output_is_neither_wrapped_nor_paged(system: &System) {
    let line = "x".repeat(200) + "\n";
    assert_eq!(system.basic("VDU 14\nFOR I%=1 TO 99:PRINT STRING$(200,\"x\"):NEXT\n", b""), ended(0, &line.repeat(99)));
}

fn output_that_is_redirected_stays_so(system: &System) {
    system.bench.file("Script,feb", "Echo hidden { > <Wimp$Scrap> }\nEcho shown\n");
    assert_eq!(system.console("Script,feb", b""), ended(0, "shown\n"));
}

fn a_closed_pipe_ends_it_quietly(system: &System) {
    system.bench.file("Work/prog.bas", "F=OPENOUT \"Kept\":BPUT#F,\"safe\":CLOSE#F\nREPEAT:PRINT \"y\":UNTIL FALSE\n");
    let mut child = system.headless(&["Work", "--start", "prog.bas", "--console"]).spawn().unwrap();
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(), "y");
    let done = child.wait_with_output().unwrap();
    assert_eq!((done.status.code(), &done.stderr[..]), (Some(0), &b""[..]));
    assert_eq!(std::fs::read(system.bench.path("Work/Kept,ffd")).unwrap(), b"safe\n");
}

fn arguments_follow_two_dashes(system: &System) {
    let each = " MOV r4, r1\nnext LDR r0, [r4, #4]!\n TEQ r0, #0\n BEQ last\n BL puts\n B next\nlast";
    system.c_program("Words,ff8", each);
    let ran = system.run(&["Words,ff8", "--console", "--", "-v", "two words", "", "\"é\"", "%0", ">x"]);
    assert_eq!(ran, ended(0, "-v\ntwo words\n\n\"é\"\n%0\n>x\n"));
    assert_failed(&system.run(&["Words,ff8", "--console", "--", &"x".repeat(300)]), "", "take 300 characters");
    assert_failed(&system.run(&["Words,ff8", "--console", "--", "a\nb"]), "", "cannot hold");
    assert_failed(&system.run(&["Words,ff8", "--console", "--", "a\tb"]), "", "cannot hold");
}

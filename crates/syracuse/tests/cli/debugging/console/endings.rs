//! Return codes, errors and crashes.

use super::*;

on_both_systems! {
    each_kind_of_program_gives_its_return_code,
    basic_ends_in_each_of_its_ways,
    a_code_that_no_status_holds_is_not_success,
    a_code_counts_whatever_is_left_in_r0,
    a_crash_fails_the_run,
    an_error_fails_a_run_without_the_console,
    the_end_is_that_of_the_whole,
    a_wimp_task_ends_like_any_other,
    a_c_program_ends_by_its_library,
    a_program_that_needs_a_person_is_ended,
    commands_come_first_and_report_on_standard_error,
}

const ABORT: &str = " MOV r5, #&1000000\n LDR r1, [r5]\n SWI OS_Exit\n";

fn each_kind_of_program_gives_its_return_code(system: &System) {
    for file in ["Absolute,ff8", "Code,8000-8000", "Utility,ffc"] {
        system.assemble(file, &says_and_exits(file, 7));
        assert_eq!(system.console(file, b""), ended(7, &format!("{file}\n")));
    }
    system.assemble("Returns,ffc", " SWI OS_WriteI + 'u'\n MOVS pc, lr\n");
    assert_eq!(system.console("Returns,ffc", b""), ended(0, "u"));
    system.assemble("Fails,ffc", " ADR r0, e\n ORRS pc, lr, #1 << 28\ne DCD 5\n DCB \"Nope\", 0\n");
    assert_failed(&system.console("Fails,ffc", b""), "", "error &5: Nope");
    let module =
        " DCD 0, 28, 0, 0, 44, 0, 0\n STMFD sp!, {lr}\n SWI XOS_WriteI + 'm'\n LDMFD sp!, {lr}\n MOVS pc, lr\n";
    system.assemble("Module,ffa", &format!("{module} DCB \"Own\", 0\n"));
    assert_eq!(system.console("Module,ffa", b""), ended(0, "m"));
}

fn basic_ends_in_each_of_its_ways(system: &System) {
    for (last, status) in
        [("END", 0), ("QUIT", 0), ("SYS \"OS_Exit\",0,&58454241,4", 4), ("*SetEval Sys$ReturnCode 1+2", 3)]
    {
        assert_eq!(system.basic(&format!("PRINT \"a\"\n{last}\n"), b""), ended(status, "a\n"), "{last}");
    }
    for (last, message) in [("STOP", "Stopped at line 25"), ("PRINT 1/0", "Division by zero at line 25")] {
        assert_failed(&system.basic(&format!("10 PRINT \"a\"\n25 {last}\n"), b""), "a\n", message);
    }
    assert_failed(&system.basic("7 PRINT !&1000000\n", b""), "", "at line 7");
    assert_eq!(system.basic("ON ERROR PRINT \"caught\":END\nPRINT !&1000000\n", b""), ended(0, "caught\n"));
}

fn a_code_counts_whatever_is_left_in_r0(system: &System) {
    let exit = |r0: i32| format!(" LDR r0, ={r0}\n LDR r1, =&58454241\n MOV r2, #3\n SWI OS_Exit\n");
    for r0 in [0x8001, -1] {
        system.assemble("!App/P,ff8", &exit(r0));
        assert_eq!(system.console("!App/P,ff8", b""), ended(3, ""));
    }
    system.bench.file("!App/!Run,feb", "Run <Obey$Dir>.P\nEcho <Sys$ReturnCode>\n");
    assert_eq!(system.console("!App", b""), ended(3, "0\n"));
    assert_eq!(system.basic("SYS \"OS_Exit\",1,&58454241,3\n", b""), ended(3, ""));
}

fn a_code_that_no_status_holds_is_not_success(system: &System) {
    for (code, status) in [(256, 255), (512, 2), (-256, 2)] {
        system.assemble("P,ff8", &says_and_exits("a", code));
        let ran = system.console("P,ff8", b"");
        assert!(ran.status == Some(status) && ran.errors.contains(&code.to_string()), "{ran:?}");
    }
}

fn a_crash_fails_the_run(system: &System) {
    system.assemble("P,ff8", ABORT);
    for ran in [system.run(&["P,ff8", "-e", "run 25s"]), system.console("P,ff8", b"")] {
        assert_failed(&ran, "", "abort on data transfer");
        assert!(ran.errors.contains("R5  = &01000000") && ran.errors.matches("abort").count() == 1, "{ran:?}");
    }
}

fn an_error_fails_a_run_without_the_console(system: &System) {
    for start in ["REM\n", WIMP_TASK] {
        system.bench.file("prog.bas", format!("{start}ERROR 5,\"Bang\"\n"));
        assert_failed(&system.run(&["prog.bas", "-e", "run 25s"]), "", "error &5: Bang at line 20");
    }
    // A return code is the status only at the console.
    system.assemble("P,ff8", &says_and_exits("a", 7));
    assert_eq!(system.run(&["P,ff8", "-e", "until exit"]).status, Some(0));
}

fn the_end_is_that_of_the_whole(system: &System) {
    system.assemble("!App/Seven,ff8", &says_and_exits("seven", 7));
    system.assemble("!App/Plain,ff8", " SWI OS_Exit\n");
    system.bench.file("!App/!Boot,feb", "Echo not the program's\n");
    let task = "FOR I%=1 TO 200:SYS \"Wimp_Poll\",0,b%:NEXT:PRINT \"child\":SYS \"OS_Exit\",0,&58454241,4";
    system.bench.file("!App/Child,fff", format!("1 {WIMP_TASK}2 {task}\n"));
    let run = |lines: &str| {
        system.bench.file("!App/!Run,feb", lines.replace('@', "<Obey$Dir>"));
        system.console("!App", b"")
    };
    assert_eq!(run("Echo one\nRun @.Seven\nEcho two\n"), ended(7, "one\nseven\ntwo\n"));
    assert_eq!(run("Run @.Seven\nRun @.Plain\n"), ended(0, "seven\n"));
    assert_eq!(run("WimpSlot -next 128K\nWimpTask BASIC -quit @.Child\nEcho two\n"), ended(4, "two\nchild\n"));
    assert_failed(&run("Run @.Seven\nMissing\nEcho never\n"), "seven\n", "'Missing' not found");
}

fn a_wimp_task_ends_like_any_other(system: &System) {
    let rest = "PRINT \"in\":FOR I%=1 TO 20:SYS \"Wimp_Poll\",0,b%:NEXT:SYS \"Wimp_CloseDown\":PRINT \"out\":A=GET\n";
    let listing = format!("{WIMP_TASK}{rest}SYS \"OS_Exit\",0,&58454241,A\n");
    assert_eq!(system.basic(&listing, b"A"), ended(65, "in\nout\n"));
}

fn a_c_program_ends_by_its_library(system: &System) {
    system.c_program("Returns,ff8", " MOV r0, #9");
    assert_eq!(system.console("Returns,ff8", b""), ended(9, ""));
    for body in [" MOV r5, #&1000000\n LDR r0, [r5]", " BL abort"] {
        system.c_program("Aborts,ff8", body);
        let ran = system.console("Aborts,ff8", b"");
        assert!(
            ran.status == Some(2) && ran.errors.contains("abort") && ran.output.contains("function cases"),
            "{ran:?}"
        );
    }
    // The code of a program that it has run is not its own.
    system.assemble("Work/Seven,ff8", &says_and_exits("seven", 7));
    system.c_program("Work/Parent,ff8", " ADR r0, child\n BL system\n Leave 0\nchild DCB \"Seven\", 0\n ALIGN");
    assert_eq!(system.run(&["Work", "--start", "Parent", "--console"]), ended(0, "seven\n"));
}

fn a_program_that_needs_a_person_is_ended(system: &System) {
    assert_failed(&system.basic("SYS \"Wimp_ReportError\",\"....Sorry\",1,\"Task\"\n", b""), "", "answer: Sorry");
    let waits = format!("{WIMP_TASK}REPEAT:SYS \"Wimp_Poll\",1,b%:UNTIL FALSE\n");
    assert_failed(&system.basic(&waits, b""), "", "waiting for someone to use the desktop");
}

fn commands_come_first_and_report_on_standard_error(system: &System) {
    system.assemble("P,ff8", &says_and_exits("a", 7));
    let ran = system.run(&["P,ff8", "--console", "-e", "print 255", "-e", "break &8000"]);
    assert!(ran.status == Some(7) && ran.output == "a\n" && ran.errors.starts_with("&000000FF\n"), "{ran:?}");
    assert_eq!(system.run(&["P,ff8", "--console", "-e", "until exit", "-e", "assert 0"]).status, Some(1));
}

#[test]
fn a_command_file_ends_with_its_last_line() {
    let system = System::built_in();
    system.bench.file("Typed,ffe", "Echo one\r");
    assert_eq!(system.console("Typed,ffe", b"Echo two\n"), ended(0, "*Echo one\none\n*"));
}

#[test]
fn the_console_needs_a_program() {
    let system = System::built_in();
    system.bench.file("Work/Notes,ffd", "");
    assert_failed(&system.console("Work", b""), "", "--console needs a program");
    // The demo, which never ends, is not started in place of a file that has been left out.
    assert_failed(&system.run(&["--console", "-e", "quit"]), "", "--console needs a program");
    assert_eq!(system.run(&["--console", "--demo", "-e", "quit"]).status, Some(0));
}

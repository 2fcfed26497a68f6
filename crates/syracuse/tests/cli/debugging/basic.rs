//! Debugging BASIC by its lines.

use crate::{Bench, Ran};

const PROGRAM: &str = r#"REM > Demo
DIM a%(3,2)
total=0.5
FOR I%=1 TO 3
  a%(I%,1)=FNsq(I%)
  PROCadd(I%,"x"):total+=1
NEXT
CASE total OF
WHEN 1: PRINT "one"
OTHERWISE PRINT "many"
ENDCASE
PROCbad(0)
END

DEF PROCadd(n%,s$)
LOCAL total
total=n%*1.5
PROCinner(n%+10)
ENDPROC
DEF PROCinner(n%)
name$="deep"+STR$n%
ENDPROC
DEF FNsq(x)=x*x
DEF PROCbad(d)
PRINT 1/d
ENDPROC
"#;

/// It is busy, takes interrupts, makes calls and prints, for as long as it is run.
const BUSY: &str = "10 MODE 12\n20 REPEAT\n30 FOR I%=1 TO 40:X=SIN(I%)+FNf(I%):NEXT\n40 PRINT TIME,X\n50 UNTIL FALSE\n\
    60 DEF FNf(n%):LOCAL a$:a$=STR$n%:=LEN a$\n";

fn attempt(bench: &Bench, arguments: &[&str], script: &[&str]) -> Ran {
    bench.run(&[arguments, &["-e", &script.join("\n")]].concat())
}

/// What the commands print, but for the setting of breakpoints.
fn results(program: &str, script: &[&str]) -> Vec<String> {
    let bench = Bench::new();
    bench.file("p.bas", program);
    let ran = attempt(&bench, &["p.bas"], script);
    assert_eq!(ran.status, Some(0), "{ran:?}");
    ran.output.lines().filter(|line| !line.contains(" set: ")).map(str::to_owned).collect()
}

/// The line that the machine is at after each of the commands but the first.
fn lines_after(program: &str, commands: &[&str]) -> Vec<u32> {
    let script: Vec<&str> =
        commands[..1].iter().copied().chain(commands[1..].iter().flat_map(|it| [*it, "where"])).collect();
    let number = |line: &String| line.strip_prefix("line ")?.split_once(':')?.0.parse().ok();
    results(program, &script).iter().filter_map(number).collect()
}

fn refusal(script: &[&str]) -> String {
    let bench = Bench::new();
    bench.file("p.bas", PROGRAM);
    let ran = attempt(&bench, &["p.bas"], script);
    assert_eq!(ran.status, Some(2), "{ran:?}");
    ran.errors
}

#[test]
fn a_breakpoint_is_set_by_row_number_or_routine_before_the_program_is_loaded() {
    for (place, line) in [
        ("p.bas:3", 30),
        ("line 30", 30),
        ("30", 30),
        ("p.bas:1", 20),
        ("p.bas:14", 160),
        ("PROCadd", 160),
        ("FNsq", 230),
        ("line 100", 100),
    ] {
        let shown = results(PROGRAM, &[&format!("break {place}"), "continue within 5s"]);
        assert_eq!(shown, [format!("Breakpoint 1 at line {line}")], "{place}");
    }
}

#[test]
fn a_choice_that_is_not_taken_does_not_stop() {
    let program = "CASE 1 OF\nWHEN 1: A=1\nWHEN 2: A=2\nENDCASE\nIF A THEN\nB=1\nELSE\nB=2\nENDIF\nC=1\n";
    let shown = results(program, &["break p.bas:3", "break p.bas:7", "break p.bas:9", "continue within 5s"]);
    assert_eq!(shown, ["Breakpoint 3 at line 100"]);
}

#[test]
fn rows_are_those_of_the_file_however_it_was_saved() {
    let text = "#!/usr/bin/env basic\r\n\r\n  200 B=2\r\n  100 A=1\r\n\r\n300 C=3\r\n";
    let utf16: Vec<u8> = "\u{FEFF}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        let bench = Bench::new();
        bench.file("my game.bas", bytes);
        let ran = attempt(
            &bench,
            &["my game.bas"],
            &["until \"my game.bas\":3", "where", "until \"my game.bas:5\"", "where"],
        );
        assert_eq!(ran.output, "line 200: B=2\nline 300: C=3\n", "{ran:?}");
    }
}

#[test]
fn conditions_and_log_points_are_in_basic() {
    let script = [
        r#"break FNsq log {x} squared is {x*x:x} {STRING$(I%,"!")}"#,
        "break line 210 if n%=12 AND s$=\"x\"",
        "continue within 5s",
    ];
    assert_eq!(results(PROGRAM, &script), ["1 squared is &1 !", "2 squared is &4 !!", "Breakpoint 2 at line 210"]);
    assert!(refusal(&["break line 50 if I%==2"]).contains("write it as BASIC would"));
    assert!(refusal(&["break line 50 if FNsq(2)=4"]).contains("Only the running program"));
}

#[test]
fn each_frame_sees_its_own_variables() {
    let script = [
        "until PROCinner 2",
        "stack",
        "locals",
        "locals frame 1",
        "show frame 2 total",
        "show frame 1 n%*2",
        "globals",
    ];
    let wanted = [
        "0  PROCinner, line 210",
        "1  PROCadd, line 180",
        "2  main program, line 60",
        "n% = 12",
        "n% = 2",
        "s$ = \"x\"",
        "total = 3",
        "1.5",
        "4",
        "a%() = (3,2) 0, 0, 0, 0, 1, 0, ...",
        "I% = 2",
        "n% = 0",
        "name$ = \"deep11\"",
        "s$ = \"\"",
        "total = 1.5",
        "x = 0",
    ];
    assert_eq!(results(PROGRAM, &script), wanted);
    assert!(results(PROGRAM, &["until line 80", "show a%()"]).contains(&"  a%(3,1) = 9".to_owned()));
}

#[test]
fn steps_go_into_over_and_out_of_calls() {
    assert_eq!(
        lines_after(PROGRAM, &[&["until line 40"], &["step line"; 11][..]].concat()),
        [50, 230, 60, 160, 170, 180, 210, 220, 190, 60, 70]
    );
    assert_eq!(
        lines_after(PROGRAM, &["until line 40", "next", "next", "next", "next", "next line"]),
        [50, 60, 70, 50, 60]
    );
    assert_eq!(lines_after(PROGRAM, &["until line 210", "finish", "finish"]), [190, 60]);
    assert!(refusal(&["until line 40", "finish"]).contains("nothing to return to"));
    let recursive = "PROCr(3)\nEND\nDEF PROCr(n)\nIF n>0 PROCr(n-1)\nA=n\nENDPROC\n";
    assert_eq!(results(recursive, &["until line 40", "next", "show n", "finish", "where"]), ["3", "line 20: END"]);
}

#[test]
fn steps_go_back_the_way_that_they_came() {
    assert_eq!(
        lines_after(PROGRAM, &[&["until line 70"], &["back line"; 11][..]].concat()),
        [60, 190, 220, 210, 180, 170, 160, 60, 230, 50, 40]
    );
    assert_eq!(lines_after(PROGRAM, &[&["until line 70 2"], &["back line over"; 4][..]].concat()), [60, 50, 70, 60]);
    let script = [
        "until line 80",
        "break line 170",
        "reverse",
        "show n%",
        "reverse",
        "show n%",
        "continue within 1s",
        "show n%",
    ];
    assert_eq!(results(PROGRAM, &script).iter().filter(|line| line.len() == 1).collect::<Vec<_>>(), ["3", "2", "3"]);
    assert!(refusal(&["until line 20", "back line"]).contains("no earlier line"));
}

#[test]
fn a_variable_can_be_set_and_the_change_is_part_of_the_past() {
    let script = [
        "until line 220",
        "let name$ = name$+\" and a good deal longer\"",
        "let frame 1 total = PI",
        "until line 190",
        "show total",
        "back line",
        "show name$",
        "back line",
        "show frame 1 total",
        "step line",
        "show frame 1 total",
    ];
    let wanted = ["3.141592653", "\"deep11 and a good deal longer\"", "1.5", "3.141592653"];
    assert_eq!(results(PROGRAM, &script), wanted);
    assert!(refusal(&["until line 220", "let frame 1 n% = 5"]).contains("LOCAL"));
    assert!(refusal(&["until line 220", "let n% = \"five\""]).contains("Type mismatch"));
}

#[test]
fn a_watchpoint_and_who_name_the_line() {
    let script = [
        "until line 40",
        "watch a%(2,1)",
        "continue within 1s",
        "until line 80",
        "who a%(1,1) go",
        "where",
        "show a%(1,1)",
    ];
    let shown = results(PROGRAM, &script);
    assert_eq!(shown[0], "Watchpoint 1: a%(2,1) written at line 50, and is 4");
    assert!(shown[1].starts_with("a%(1,1) was written at line 50, "), "{shown:?}");
    assert_eq!(shown[2..], ["line 230: DEF FNsq(x)=x*x", "0"]);
}

#[test]
fn an_error_can_be_caught_with_its_calls_in_place() {
    let shown = results(PROGRAM, &["break error", "continue within 5s", "stack", "locals"]);
    let wanted = [
        "Breakpoint 1: Division by zero (error 18) at line 250",
        "0  PROCbad, line 250",
        "1  main program, line 120",
        "d = 0",
    ];
    assert_eq!(shown, wanted);
    let trapping = "ON ERROR GOTO 30\nERROR 7,\"Mine\"\nA=1\n";
    assert_eq!(results(trapping, &["break error", "break line 30", "continue within 5s"]), ["Breakpoint 2 at line 30"]);
    assert_eq!(
        results(trapping, &["break error all", "continue within 5s"]),
        ["Breakpoint 1: Mine (error 7) at line 20"]
    );

    let bench = Bench::new();
    bench.file("p.bas", PROGRAM);
    let afterwards = attempt(&bench, &["p.bas"], &["run 5s", "where", "show total"]);
    assert_eq!(afterwards.output, "line 250: PRINT 1/d\n3.5\n");
}

#[test]
fn a_tokenised_program_and_its_library_are_listed_from_memory() {
    let tokenised = |text: &str| syracuse_riscos::basic::Program::from_text(text.as_bytes()).unwrap().0.to_bytes();
    let bench = Bench::new();
    bench.file("disc/Main,ffb", tokenised("10 LIBRARY \"Lib\"\n20 PROCtool\n30 END\n"));
    bench.file("disc/Lib,ffb", tokenised("10 REM >Tools\n20 DEF PROCtool\n30 A%=1\n40 ENDPROC\n"));
    let script = ["break line 30 in Tools", "break line 30", "continue within 5s", "list 20 2", "continue within 1s"];
    let ran = attempt(&bench, &["disc", "--start", "Main"], &script);
    let shown: Vec<&str> = ran.output.lines().skip(2).collect();
    assert_eq!(
        shown,
        ["Breakpoint 1 at line 30 of Tools", "     20 DEF PROCtool", ">    30 A%=1", "Breakpoint 2 at line 30"]
    );
}

#[test]
fn a_line_that_is_not_there_is_refused() {
    assert!(refusal(&["break line 25"]).contains("break p.bas:25"));
    assert!(refusal(&["break p.bas:250"]).contains("break line 250"));
    assert!(refusal(&["break PROCAdd"]).contains("letter case"));
}

#[test]
fn a_run_is_the_same_however_it_is_stopped_and_stepped() {
    for model in ["a3000", "a5000"] {
        let bench = Bench::new();
        bench.file("p.bas", BUSY);
        let ending = |script: &[&str]| {
            let script =
                [script, &["until line 50 12", "step 1000", "regs all", "print cycles", "dump &8000 &4000 ram"]]
                    .concat();
            let ran = attempt(&bench, &["p.bas", "--model", model], &script);
            assert_eq!(ran.status, Some(0), "{ran:?}");
            let lines: Vec<String> = ran.output.lines().rev().take(10).map(str::to_owned).collect();
            (lines, std::fs::read(bench.path("ram")).unwrap())
        };
        let plain = ending(&[]);
        assert!(plain == ending(&["break FNf log .", "break line 30 if FALSE"]), "{model}");
        assert!(plain == ending(&[&["until line 30"][..], &["step line"; 60], &["back line"; 7]].concat()), "{model}");
    }
}

#[test]
fn a_state_and_a_recording_keep_a_stop_between_two_statements() {
    let bench = Bench::new();
    bench.file("p.bas", BUSY);
    let ending = ["until line 40", "show X", "print cycles"];
    let start = ["until FNf 3", "record-input r.syrec", "until FNf 2", "save-state s.systate", "let I%=38"];
    let first = attempt(&bench, &["p.bas"], &[&start[..], &ending].concat());
    assert_eq!(first.status, Some(0), "{first:?}");
    let resumed = attempt(&bench, &["s.systate"], &[&["show I%", "let I%=38"][..], &ending].concat());
    assert_eq!(resumed.output, format!("5\n{}", first.output));
    let replayed = attempt(&bench, &["r.syrec"], &["replay", "show X", "print cycles"]);
    assert_eq!((replayed.status, replayed.output), (Some(0), first.output));
}

/// Its names are also a register's and a counter's.
const WRITES: &str = "10 DIM r(4),b% 16:t$=\"abc\":frame=0:r1=0\n20 r(0)=1.5\n30 r(1)=2.5\n40 MID$(t$,2,1)=\"Q\"\n\
    50 b%?1=1\n60 $b%=\"abcdef\"\n70 FOR frame=1 TO 5:r1=frame:NEXT\n80 END\n";

#[test]
fn a_watchpoint_sees_each_write_to_its_variable_and_no_other() {
    let logged = |watches: &[&str]| results(WRITES, &[&["until 20"], watches, &["until 80"]].concat());
    assert_eq!(logged(&["watch r(0) log 0", "watch r(1) log 1"]), ["0", "1"]);
    assert_eq!(logged(&["watch t$ log {t$}"]), ["aQc"]);
    assert_eq!(logged(&["watch b%?1 log 1", "watch b%?2 log 2", "watch b%?5 log 5"]), ["1", "1", "2", "5"]);
    assert_eq!(logged(&["watch r1 if frame=4 log {frame}"]), ["4"]);
    assert!(results(WRITES, &["until 80", "who r1"])[0].starts_with("r1 was written at line 70"));
    assert!(refusal(&["until 40", "watch total read"]).contains("cannot be seen"));
}

#[test]
fn a_watchpoint_finds_its_variable_again_in_a_new_run() {
    let program = "10 A%+=1:IF A%=2 THEN DIM pad% 100:other=1\n20 x=A%\n30 x+=10\n40 IF A%=1 THEN RUN\n50 END\n";
    assert_eq!(results(program, &["until 30", "watch x log {x}", "until 50"]), ["11", "2", "12"]);
    let reloaded = results(program, &["until 30", "watch x", "continue within 1s", "reload", "continue within 1s"]);
    assert!(reloaded.contains(&"Watchpoint 1: x written at line 20, and is 1".to_owned()), "{reloaded:?}");
}

#[test]
fn steps_and_watchpoints_keep_to_one_of_two_tasks_with_the_same_program() {
    let start = "10 DIM b% 256:n%=0:SYS \"Wimp_Initialise\",200,&4B534154,\"T\" TO ,h%\n";
    let child = "SYS \"Wimp_StartTask\",\"BASIC -quit T\"";
    let bench = Bench::new();
    bench.file("disc/T,fd1", format!("{start}20 REPEAT\n70 SYS \"Wimp_Poll\",0,b%\n80 n%+=1\n90 UNTIL 0\n"));
    bench.file("disc/M,fd1", format!("{start}20 {child}:{child}\n30 REPEAT SYS \"Wimp_Poll\",0,b%:UNTIL 0\n"));
    bench.file("disc/Go,feb", "WimpSlot -next 64K\nWimpSlot -min 64K -max 64K\nBASIC -quit M\n");
    let moves = ["until line 70 6", "next", "back line", "watch n%", "continue within 1s", "continue within 1s"];
    let ran = attempt(&bench, &["disc", "--start", "Go"], &moves.map(|it| [it, "show h%"]).concat());
    let handles: Vec<&str> = ran.output.lines().filter(|line| !line.starts_with("Watch")).collect();
    assert_eq!(handles, [handles[0]; 6], "{ran:?}");
}

#[test]
fn a_routine_that_starts_with_a_loop_stops_once_a_call() {
    let program = "PROCa:PROCa\nEND\nDEF PROCa\nREPEAT J%+=1:UNTIL J% MOD 3=0\nENDPROC\n";
    assert_eq!(results(program, &["break PROCa log {J%}", "until 20"]), ["0", "3"]);
}

#[test]
fn a_place_that_the_program_lacks_is_not_taken_in_silence() {
    assert!(refusal(&["break PROCad"]).contains("no DEF PROCad"));
    let bench = Bench::new();
    bench.file("p.bas", PROGRAM);
    let ran = attempt(&bench, &["p.bas"], &["until 40", "break 30 in Tools", "until line 20 within 1ms"]);
    assert!(ran.errors.contains("breakpoint 1 is in no program or library"), "{ran:?}");
    assert!(ran.errors.contains("line 20 was not reached"), "{ran:?}");
}

#[test]
fn a_label_of_the_assembler_can_be_stopped_at() {
    let program = "DIM P% 100\n[OPT 2\n.go MOV r0,#7\n.out MOV pc,r14\n]\nCALL go\n";
    assert_eq!(results(program, &["until 60", "until out", "print r0:d"]), ["7"]);
}

#[test]
fn the_words_of_a_command_leave_basic_s_own_alone() {
    assert_eq!(results(WRITES, &["break 30 if LOG (100)>1 AND LOG 10>0 LOG yes", "until 80"]), ["yes"]);
    assert_eq!(results(WRITES, &["until 80", "let r(1+(r1=5)) -= 1-3", "show r(0)"]), ["3.5"]);
}

#[test]
fn a_trap_is_given_up_when_the_processor_is_sent_elsewhere() {
    let program = "PRINT \"one\"\nA=1\nPRINT \"two\"\nREPEAT:UNTIL 0\n";
    assert_eq!(results(program, &["until 20", "screen-text"]), ["one"]);
    assert_eq!(
        results(program, &["until 20", "asm &A000 MOV r0,#5", "set pc &A000", "step", "print r0:d"]).pop().unwrap(),
        "5"
    );
}

#[test]
fn at_the_prompt_the_program_that_has_been_typed_is_listed() {
    let script = ["run 1s", r"type BASIC\n10 A=1\n25 B=2\n", "run 100ms", "list", "break 25", r"type RUN\n", "where"];
    assert_eq!(results("PRINT\n", &script), ["     10 A=1", "     25 B=2", "Breakpoint 1 at line 25", "line 25: B=2"]);
}

#[test]
fn a_count_of_hits_goes_back_with_the_machine() {
    let moves = ["continue within 1s", "back line", "continue within 1s", "continue within 1s", "reverse"];
    let script = [&["break 20 hit %3"][..], &moves.map(|it| [it, "show I%"]).concat()].concat();
    let shown = results("FOR I%=1 TO 20\nA=I%\nNEXT\n", &script);
    assert_eq!(shown.iter().filter(|line| line.len() == 1).collect::<Vec<_>>(), ["3", "2", "3", "6", "3"]);
}

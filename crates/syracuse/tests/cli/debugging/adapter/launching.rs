//! Starting, stepping, starting again and ending.

use std::fs;

use syracuse_media::adfs::{Adfs, Format};
use syracuse_media::floppy::Floppy;
use syracuse_media::volume::Volume;

use super::*;
use crate::names_in;

#[test]
fn a_source_is_assembled_and_run_to_its_end() {
    let bench = bench_with("my sums/sum.s", SUM);
    let mut client = Client::launch(&bench, json!({"program": "sum.s", "cwd": bench.path("my sums")}));
    assert_eq!(client.run_to_end("configurationDone"), 6);
    assert_eq!(client.printed("stdout").trim_end(), "Done");
    client.ask("disconnect", json!({}));
    assert_eq!(client.child.wait().unwrap().code(), Some(0));
    assert_eq!(names_in(&bench.path("my sums")), ["sum.s"]);
}

#[test]
fn steps_go_in_over_out_and_back() {
    let bench = bench_with("sum.s", SUM);
    let mut client = Client::launch(&bench, json!({"program": "sum.s", "stopOnEntry": true}));
    assert_eq!(client.go("configurationDone"), ("entry".into(), 2));
    assert_eq!(["next"; 4].map(|step| client.step(step)), [3, 4, CALL, 6]);
    assert_eq!(client.value(&["Data", "total"]), "&00000001 (1)");
    assert_eq!(client.step("stepBack"), CALL);
    assert_eq!(client.value(&["Data", "total"]), "&00000000 (0)");
    assert_eq!(["stepIn", "next"].map(|step| client.step(step)), [TALLY, TALLY + 1]);
    let frames = client.frames();
    assert_eq!(field(&frames, "line")[..2], [TALLY + 1, CALL]);
    assert_eq!(
        (&frames[0]["name"], &frames[0]["instructionPointerReference"]),
        (&json!("tally"), &json!("0x00008034"))
    );
    assert_eq!(client.step("stepOut"), 6);
    client.ask("stepBack", json!({"threadId": 1, "granularity": "instruction"}));
    assert_eq!(client.stop(), ("step".into(), STORE + 1));
    client.ask("stepIn", json!({"threadId": 1, "granularity": "instruction"}));
    assert_eq!(client.stop(), ("step".into(), 6));
}

#[test]
fn a_jump_leaves_out_lines() {
    let bench = bench_with("sum.s", SUM);
    let mut client = stopped_at(&bench, "sum.s", 6);
    let targets = client.ask("gotoTargets", json!({"source": {"path": bench.path("sum.s")}, "line": 8}));
    client.ask("goto", json!({"threadId": 1, "targetId": targets["targets"][0]["id"]}));
    assert_eq!(client.stop(), ("goto".into(), 9));
    assert_eq!(client.run_to_end("continue"), 1);
}

#[test]
fn a_failed_launch_says_why_and_another_may_follow() {
    let bench = bench_with("sum.s", SUM);
    bench.file("bad.s", "start   MOV r0, #0\n        B   nowhere\n");
    let mut client = Client::initialised(&bench);
    client.is_refused("launch", json!({"program": bench.path("bad.s")}), "bad.s:2:13: `nowhere` is not defined");
    let shown = client.outputs("stderr").next().unwrap();
    assert_eq!((&shown["source"]["path"], &shown["line"]), (&json!(bench.path("bad.s")), &json!(2)));
    for (arguments, cause) in [
        (json!({}), "'program' is missing"),
        (json!({"program": 7}), "'program' is wrong"),
        (json!({"program": "gone,ff8"}), "gone,ff8: there is no such file"),
        (json!({"program": "sum.s", "model": "a9000"}), "invalid value 'a9000'"),
        (json!({"program": "sum.s", "options": ["--help"]}), "they start no machine"),
        (json!({"program": "sum.s", "options": ["--console"]}), "cannot be used from an editor"),
        (json!({"program": "sum.s", "symbols": "gone.sym"}), "gone.sym"),
        (json!({"program": "sum.s", "cwd": "gone"}), "'cwd' cannot be entered"),
    ] {
        client.is_refused("launch", arguments, cause);
    }
    #[cfg(target_os = "linux")]
    client.is_refused("launch", json!({"program": "sum.s", "window": true}), "window");
    client.ask("launch", json!({"program": "sum.s", "model": "a540", "options": ["--ram", "8M"]}));
    assert_eq!(client.run_to_end("configurationDone"), 6);
}

#[test]
fn a_built_program_takes_its_symbols_arguments_and_commands() {
    let bench = bench_with("echo.s", "start   SWI     OS_GetEnv\nshow    SWI     OS_Write0\n        SWI     OS_Exit\n");
    let built =
        bench.prepare(crate::program()).args(["asm", "echo.s", "-o", "echo,ff8", "--listing", "other.lst"]).status();
    assert!(built.unwrap().success());
    let commands = ["until show", "echo here"];
    let launch = json!({"program": "echo,ff8", "symbols": ["other.lst"], "args": ["one", "two"], "commands": commands, "stopOnEntry": true});
    let mut client = Client::launch(&bench, launch);
    assert_eq!(client.go("configurationDone"), ("entry".into(), 2));
    assert_eq!(client.printed("console"), "here\n");
    assert_eq!(client.run_to_end("continue"), 0);
    assert!(client.printed("stdout").trim_end().ends_with("echo one two"), "{}", client.printed("stdout"));
}

#[test]
fn a_breakpoint_holds_up_the_launchs_commands() {
    let bench = bench_with("sum.s", SUM);
    let mut client =
        Client::launch(&bench, json!({"program": "sum.s", "commands": ["run 10s", "echo after", "nonsense"]}));
    client.break_at(bench.path("sum.s"), json!([{"line": CALL}]));
    assert_eq!(client.go("configurationDone"), ("breakpoint".into(), CALL));
    assert_eq!(client.step("next"), 6);
    assert_eq!(client.printed("console"), "");
    assert_eq!(client.go("continue"), ("pause".into(), 6));
    assert_eq!(client.printed("console"), "after\n");
    assert!(client.printed("stderr").contains("there is no command 'nonsense'"));
}

#[test]
fn a_command_that_runs_out_of_time_ends_the_launchs_commands() {
    let bench = bench_with("loop.s", ENDLESS);
    let commands = ["until again", "until start within 1ms", "echo after"];
    let mut client = Client::launch(&bench, json!({"program": "loop.s", "commands": commands}));
    client.break_at(bench.path("loop.s"), json!([{"line": 3, "hitCondition": "==100000"}]));
    assert_eq!(client.go("configurationDone").0, "pause");
    assert!(client.printed("stderr").starts_with("'until start within 1ms': &00008000 start was not reached"));
    assert_eq!(client.go("continue"), ("breakpoint".into(), 3));
    assert_eq!(client.printed("console"), "");
}

#[test]
fn the_launchs_commands_go_on_after_a_pause() {
    let bench = bench_with("loop.s", ENDLESS);
    let commands = ["until again", "echo waiting", "run 100000s", "break again"];
    let mut client = Client::launch(&bench, json!({"program": "loop.s", "commands": commands}));
    client.ask("configurationDone", json!({}));
    client.await_printed("console", "waiting");
    assert_eq!(client.go("pause").0, "pause");
    assert_eq!(client.go("continue"), ("breakpoint".into(), 2));
}

#[test]
fn quit_is_the_last_of_the_launchs_commands() {
    let bench = bench_with("sum.s", SUM);
    let mut client = Client::launch(&bench, json!({"program": "sum.s", "commands": ["quit", "echo after"]}));
    client.ask("configurationDone", json!({}));
    client.event("terminated");
    assert_eq!(client.printed("console"), "");
}

#[test]
fn a_pause_before_the_start_does_not_lose_the_end() {
    let bench = bench_with("sum.s", SUM);
    let mut client = Client::launch(&bench, json!({"program": "sum.s"}));
    client.is_refused("pause", json!({"threadId": 1}), "send 'configurationDone' first");
    assert_eq!(client.run_to_end("configurationDone"), 6);
}

#[test]
fn a_refused_launch_does_not_leave_its_folder_behind() {
    let bench = bench_with("sum.s", SUM);
    std::fs::create_dir(bench.path("empty")).unwrap();
    let mut client = Client::initialised(&bench);
    client.is_refused("launch", json!({"program": "sum.s", "cwd": "empty"}), "no such file");
    client.ask("launch", json!({"program": "sum.s"}));
    assert_eq!(client.run_to_end("configurationDone"), 6);
}

#[test]
fn without_debugging_nothing_stops() {
    let bench = bench_with("sum.s", SUM);
    let mut client = Client::launch(&bench, json!({"program": "sum.s", "noDebug": true, "stopOnEntry": true}));
    assert_eq!(client.break_at(bench.path("sum.s"), json!([{"line": CALL}]))[0]["verified"], false);
    assert_eq!(client.run_to_end("configurationDone"), 6);
}

#[test]
fn a_crash_is_an_exception_that_can_be_stepped_back_from() {
    let bench =
        bench_with("crash.s", "start   MOV     r1, #&1000000\n        LDR     r0, [r1]\n        SWI     OS_Exit\n");
    let mut client = Client::launch(&bench, json!({"program": "crash.s"}));
    assert_eq!(client.go("configurationDone"), ("exception".into(), 2));
    let exception = client.ask("exceptionInfo", json!({"threadId": 1}));
    assert!(exception["description"].as_str().unwrap().contains("bort on data transfer"), "{exception}");
    assert_eq!(client.evaluate("hover", "r1"), "&01000000 (16777216)");
    assert_eq!(client.run_to_end("continue"), 2);

    client.ask("restart", json!({}));
    assert_eq!(client.stop(), ("exception".into(), 2));
    assert_eq!(client.step("stepBack"), 2);
    client.set(&["Registers", "r1"], "start");
    assert_eq!(client.run_to_end("continue"), 0);
}

#[test]
fn an_error_that_ends_the_program_is_shown_at_its_line() {
    let source = "start   ADR r0, error\n        SWI OS_GenerateError\nerror   DCD 1\n        DCB \"Oops\", 0\n";
    let bench = bench_with("error.s", source);
    let mut client = Client::launch(&bench, json!({"program": "error.s"}));
    assert_eq!(client.go("configurationDone"), ("exception".into(), 2));
    assert!(client.printed("stderr").contains("Oops"));
    assert_eq!(client.run_to_end("continue"), 2);
}

#[test]
fn a_restart_builds_again_and_keeps_the_breakpoints() {
    let bench = bench_with("sum.s", SUM);
    let mut client = stopped_at(&bench, "sum.s", 9);
    bench.file("sum.s", SUM.replace("#3", "#three"));
    client.is_refused("restart", json!({}), "sum.s:6:");
    client.is_refused("restart", json!({"arguments": {"model": "a540"}}), "'model' has changed");
    assert_eq!(client.value(&["Data", "total"]), "&00000006 (6)");

    bench.file("sum.s", SUM.replace("#3", "#4").replace("\n\n", "\n\n\n"));
    client.ask("restart", json!({}));
    assert_eq!(client.event("breakpoint")["breakpoint"]["line"], 10);
    assert_eq!(client.stop(), ("breakpoint".into(), 10));
    assert_eq!(client.run_to_end("continue"), 10);
}

#[test]
fn a_watched_source_starts_again_when_it_or_a_file_that_it_gets_is_saved() {
    let bench = bench_with("sum.s", &(SUM.replace("#3", "#last") + "        GET     last.s\n"));
    bench.file("last.s", "last    EQU     3\n");
    let mut client = Client::launch(&bench, json!({"program": "sum.s", "watch": true}));
    client.break_at(bench.path("sum.s"), json!([{"line": 9}]));
    assert_eq!(client.go("configurationDone"), ("breakpoint".into(), 9));
    bench.file("last.s", "last    EQU     20\n");
    assert_eq!(client.stop(), ("breakpoint".into(), 9));
    assert_eq!(client.value(&["Data", "total"]), "&000000D2 (210)");
    client.ask("continue", json!({"threadId": 1}));
    client.await_printed("console", "return code 210");

    bench.file("last.s", "last    EQU     oops\n");
    client.await_printed("stderr", "last.s:1:");
    bench.file("last.s", "last    EQU     9\n");
    assert_eq!(client.stop(), ("breakpoint".into(), 9));
    assert_eq!(client.value(&["Data", "total"]), "&0000002D (45)");
}

#[test]
fn a_running_program_can_be_paused_and_typed_at() {
    let bench = bench_with(
        "key.s",
        "start   SWI     OS_WriteI+'?'\nagain   SWI     OS_ReadC\n        SWI     OS_WriteC\n        B       again\n",
    );
    let mut client = Client::launch(&bench, json!({"program": "key.s"}));
    client.ask("configurationDone", json!({}));
    client.await_printed("stdout", "?");
    assert_eq!(client.go("pause").0, "pause");
    client.ask("continue", json!({"threadId": 1}));
    client.evaluate("repl", "type hi");
    client.await_printed("stdout", "?hi");
    client.ask("terminate", json!({}));
    client.event("terminated");
    assert_eq!(client.hang_up(), Some(0));
}

#[test]
fn discs_are_saved_however_it_ends() {
    const SAVER: &str =
        "start   ADR r0, command\n        SWI OS_CLI\nsaved   B saved\ncommand DCB \"Save ADFS::0.Kept 8000 +4\", 0\n";
    for ending in ["disconnect", "terminate", "quit", "end of input"] {
        let bench = bench_with("save.s", SAVER);
        syracuse_session::create_disc(&bench.path("disc.adf"), Format::E, "Disc").unwrap();
        let mut client = Client::launch(&bench, json!({"program": "save.s", "options": ["disc.adf"]}));
        client.break_at(bench.path("save.s"), json!([{"line": 3}]));
        assert_eq!(client.go("configurationDone").1, 3);
        match ending {
            "end of input" => assert_eq!(client.hang_up(), Some(0)),
            "quit" => assert_eq!((client.evaluate("repl", ending), client.event("terminated")), (json!(""), json!({}))),
            _ => drop(client.ask(ending, json!({}))),
        }
        let mut disc = Adfs::open(Floppy::from_image(&fs::read(bench.path("disc.adf")).unwrap()).unwrap()).unwrap();
        assert_eq!(disc.read(&["Kept".to_owned()], 0, 4).unwrap(), 0xE28F_0004_u32.to_le_bytes(), "{ending}");
    }
}

#[cfg(unix)]
#[test]
fn no_command_reaches_the_protocols_own_streams() {
    let bench = bench_with("sum.s", SUM);
    let mut client = stopped_at(&bench, "sum.s", CALL);
    client.evaluate("repl", "dump done 4 /dev/stdout");
    client.request("evaluate", json!({"expression": "symbols /dev/stdin", "context": "repl"}));
    assert_eq!(client.step("next"), 6);
}

//! Programs in C and BASIC.

use std::path::PathBuf;

use super::*;

const TALLY_BAS: &str = r#"REM Adds 2, 4 and 6
DIM squares%(9999): name$="sum": total%=0
FOR i%=1 TO 3
  PROCtally(i%)
NEXT

PRINT name$;" ";total%
QUIT
DEF PROCtally(n%)
  LOCAL name$: name$="inner"
  squares%(n%)=n%*n%
  total%+=2*n%
ENDPROC
"#;

fn c_sample(name: &str) -> PathBuf {
    syracuse_testkit::checkout().join("crates/debug/tests/debugger/fixtures/c").join(name)
}

fn line_in_c(text: &str) -> u32 {
    let source = std::fs::read_to_string(c_sample("ship.c")).unwrap();
    source.lines().position(|line| line.contains(text)).unwrap() as u32 + 1
}

#[test]
fn c_has_frames_variables_and_expressions_of_its_own() {
    let bench = Bench::new();
    let line = line_in_c("return left");
    let mut client = Client::launch(&bench, json!({"program": c_sample("ship.elf")}));
    client.break_at(c_sample("ship.c"), json!([{"line": line, "condition": "amount == 2"}]));
    assert_eq!(client.go("configurationDone"), ("breakpoint".into(), line));
    assert_eq!(field(&client.frames(), "name")[..4], ["burn", "move", "fly", "main"]);
    assert_eq!(client.value(&["Locals", "left"]), "97");
    assert_eq!(client.value(&["Globals", "player", "place", "y"]), "17");
    assert_eq!(client.find(2, &["Locals", "step", "y"])["value"], "-2");
    let in_caller =
        json!({"expression": "ship->fuel + speed", "frameId": 2, "context": "watch", "format": {"hex": true}});
    assert_eq!(client.ask("evaluate", in_caller)["result"], "0x65");

    assert_eq!(client.step("stepBack"), line - 1);
    assert_eq!(client.set(&["Locals", "amount"], "12"), "12");
    client.break_at(c_sample("ship.c"), json!([]));
    assert_eq!(client.step("stepOut"), line_in_c("= burn("));
    assert_eq!(client.run_to_end("continue"), 32);
    assert_eq!(client.printed("stdout"), "Landed\n");
}

#[test]
fn c_stops_at_its_entry_after_a_prologue_and_at_a_write() {
    let bench = Bench::new();
    let mut client = Client::launch(&bench, json!({"program": c_sample("ship.elf"), "stopOnEntry": true}));
    client.ask("setFunctionBreakpoints", json!({"breakpoints": [{"name": "fly"}]}));
    assert_eq!(client.go("configurationDone").0, "entry");
    assert_eq!(client.frames()[0]["source"]["name"], "start.s");
    assert_eq!(client.go("continue"), ("function breakpoint".into(), line_in_c("for (int turn")));
    assert_eq!(client.value(&["Locals", "count"]), "3");

    let id = client.ask("dataBreakpointInfo", json!({"name": "player.fuel", "frameId": 1}))["dataId"].take();
    client.ask("setDataBreakpoints", json!({"breakpoints": [{"dataId": id}]}));
    assert_eq!(client.go("continue").0, "data breakpoint");
    assert_eq!(client.evaluate("hover", "player.fuel"), "99");
}

#[test]
fn basic_has_frames_variables_and_expressions_of_its_own() {
    let bench = bench_with("tally.bas", TALLY_BAS);
    let mut client = Client::launch(&bench, json!({"program": "tally.bas", "stopOnEntry": true}));
    let set = client.break_at(
        bench.path("tally.bas"),
        json!([{"line": 12, "condition": "n%=2"}, {"line": 6, "logMessage": "{total%}!"}]),
    );
    assert_eq!(field(&set, "line"), [12, 7]);
    assert_eq!(client.go("configurationDone").0, "entry");
    assert_eq!(client.go("continue"), ("breakpoint".into(), 12));
    let frames = client.frames();
    assert_eq!(field(&frames, "line"), [12, 4]);
    assert_eq!(
        (&frames[0]["name"], &frames[0]["source"]["path"]),
        (&json!("PROCtally"), &json!(bench.path("tally.bas")))
    );
    assert_eq!(client.value(&["Locals", "name$"]), "\"inner\"");
    assert_eq!(client.value(&["Globals", "name$"]), "\"sum\"");
    assert_eq!(client.evaluate("watch", "squares%(n%)+LEN name$"), "9");

    let squares = client.find(1, &["Globals", "squares%()"]);
    assert_eq!(squares["indexedVariables"], 10000);
    let page =
        json!({"variablesReference": squares["variablesReference"], "start": 1, "count": 3, "format": {"hex": true}});
    assert_eq!(field(&client.ask("variables", page)["variables"], "value"), ["&1", "&4", "&0"]);

    assert_eq!(client.step("stepBack"), 11);
    assert_eq!(client.evaluate("hover", "squares%(2)"), "0");
    assert_eq!(client.set(&["Locals", "n%"], "10"), "10");
    assert_eq!(["next", "stepOut", "next"].map(|step| client.step(step)), [12, 5, 4]);
    assert_eq!(client.run_to_end("continue"), 0);
    assert_eq!((client.printed("stdout"), client.printed("console")), ("sum 28\n".into(), "28!\n".into()));
}

#[test]
fn tokenised_basic_is_listed_from_memory() {
    let bench = Bench::new();
    // 10A%=7 and 20PRINTA%
    bench.file("seven,ffb", b"\r\x00\x0A\x08A%=7\r\x00\x14\x07\xF1A%\r\xFF");
    let mut client = Client::launch(&bench, json!({"program": "seven,ffb", "stopOnEntry": true}));
    assert_eq!(client.go("configurationDone"), ("entry".into(), 1));
    let source = client.frames()[0]["source"].take();
    let listing = client.ask("source", json!({"sourceReference": source["sourceReference"]}));
    assert_eq!(listing["content"], "   10A%=7\n   20PRINTA%\n");
    let only_reference = json!({"sourceReference": source["sourceReference"]});
    client.ask("setBreakpoints", json!({"source": only_reference, "breakpoints": [{"line": 2}]}));
    assert_eq!(client.go("continue"), ("breakpoint".into(), 2));
    assert_eq!(client.evaluate("hover", "A%"), "7");
}

#[test]
fn an_error_in_basic_stops_where_it_is_made() {
    let bench = bench_with("oops.bas", "PROCdivide(0)\nEND\nDEF PROCdivide(n%)\nPRINT 1/n%\nENDPROC\n");
    let mut client = Client::launch(&bench, json!({"program": "oops.bas"}));
    assert_eq!(client.go("configurationDone"), ("exception".into(), 4));
    let exception = client.ask("exceptionInfo", json!({"threadId": 1}));
    assert!(exception["description"].as_str().unwrap().contains("Division by zero"), "{exception}");
    assert_eq!(client.value(&["Locals", "n%"]), "0");
    assert_eq!(client.run_to_end("continue"), 2);
}

#[test]
fn a_trapped_error_stops_only_if_that_is_asked_for() {
    let bench = bench_with("oops.bas", "ON ERROR QUIT\nPRINT 1/0\n");
    let mut client = Client::launch(&bench, json!({"program": "oops.bas"}));
    assert_eq!(client.run_to_end("configurationDone"), 0);
    client.ask("setExceptionBreakpoints", json!({"filters": ["error"]}));
    assert_eq!(client.go("restart"), ("exception".into(), 2));
}

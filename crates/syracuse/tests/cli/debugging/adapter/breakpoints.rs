//! Every kind of breakpoint, and the ways in which editors name a line.

use super::*;

fn launched(bench: &Bench) -> Client {
    Client::launch(bench, json!({"program": "sum.s"}))
}

#[test]
fn a_breakpoint_moves_down_to_code_or_says_why_it_cannot_be() {
    let bench = bench_with("sum.s", SUM);
    let mut client = launched(&bench);
    let set =
        client.break_at(bench.path("sum.s"), json!([{"line": 8}, {"line": 99}, {"line": 4, "condition": "r4 =="}]));
    assert_eq!(field(&set, "verified"), [true, false, false]);
    assert_eq!((&set[0]["line"], &set[0]["source"]["path"]), (&json!(9), &json!(bench.path("sum.s"))));
    assert!(set[2]["message"].as_str().unwrap().contains("a value is missing"), "{set}");
    assert_eq!(client.break_at(bench.path("other.s"), json!([{"line": 4}]))[0]["verified"], false);
    client.ask("configurationDone", json!({}));
    assert_eq!(client.event("stopped")["hitBreakpointIds"], json!([set[0]["id"]]));
    assert_eq!(client.printed("console"), "");
}

#[test]
fn breakpoints_and_their_end_may_come_before_the_launch() {
    let bench = bench_with("sum.s", SUM);
    let mut client = Client::initialised(&bench);
    let early = client.break_at(bench.path("sum.s"), json!([{"line": 8}]));
    assert_eq!(early[0]["verified"], false);
    client.ask("configurationDone", json!({}));
    client.ask("launch", json!({"program": "sum.s"}));
    let changed = client.event("breakpoint")["breakpoint"].take();
    assert_eq!([&changed["id"], &changed["verified"], &changed["line"]], [&early[0]["id"], &json!(true), &json!(9)]);
    assert_eq!(client.stop(), ("breakpoint".into(), 9));
}

#[test]
fn conditions_and_hit_counts_choose_the_stops() {
    let bench = bench_with("sum.s", &SUM.replace("#3", "#6"));
    for (option, text, stops) in [
        ("condition", "r4 == 2 || [total] > 10", &[2, 6][..]),
        ("hitCondition", "5", &[5, 6]),
        ("hitCondition", ">= 5", &[5, 6]),
        ("hitCondition", "> 5", &[6]),
        ("hitCondition", "== 2", &[2]),
        ("hitCondition", "% 3", &[3, 6]),
    ] {
        let mut client = launched(&bench);
        assert_eq!(client.break_at(bench.path("sum.s"), json!([{"line": CALL, option: text}]))[0]["verified"], true);
        let mut request = "configurationDone";
        for count in stops {
            client.go(std::mem::replace(&mut request, "continue"));
            assert_eq!(client.evaluate("watch", "r4"), format!("&{count:08X} ({count})"), "{text}");
        }
        assert_eq!(client.run_to_end("continue"), 21);
    }
}

#[test]
fn a_log_point_prints_its_text_as_it_is() {
    let bench = bench_with("sum.s", SUM);
    let mut client = launched(&bench);
    client.break_at(
        bench.path("sum.s"),
        json!([{"line": 6, "condition": "r4 > 1", "logMessage": "\"log\" #{r4:d} if \"{[total]}\""}]),
    );
    client.run_to_end("configurationDone");
    assert_eq!(client.printed("console"), "\"log\" #2 if \"&00000003\"\n\"log\" #3 if \"&00000006\"\n");
}

#[test]
fn an_unchanged_breakpoint_keeps_its_count_when_its_neighbours_change() {
    let bench = bench_with("sum.s", SUM);
    let mut client = launched(&bench);
    let counted = json!({"line": CALL, "hitCondition": "3"});
    let first = client.break_at(bench.path("sum.s"), json!([{"line": 6}, counted]));
    client.go("configurationDone");
    assert_eq!(client.break_at(bench.path("sum.s"), json!([counted]))[0]["id"], first[1]["id"]);
    assert_eq!(client.go("continue").1, CALL);
    assert_eq!(client.evaluate("watch", "r4"), "&00000003 (3)");

    client.evaluate("repl", "delete all");
    assert_eq!(client.event("breakpoint")["breakpoint"]["verified"], false);
}

#[test]
fn functions_instructions_and_exceptions_stop_with_their_own_reasons() {
    let bench = bench_with("sum.s", SUM);
    let mut client = launched(&bench);
    let set = client.ask("setFunctionBreakpoints", json!({"breakpoints": [{"name": "tally"}, {"name": "tallx"}]}));
    assert_eq!(field(&set["breakpoints"], "verified"), [true, false]);
    assert_eq!(client.go("configurationDone"), ("function breakpoint".into(), TALLY));

    client.ask("setFunctionBreakpoints", json!({"breakpoints": []}));
    client.ask(
        "setInstructionBreakpoints",
        json!({"breakpoints": [{"instructionReference": "0x00008020", "offset": -8}]}),
    );
    assert_eq!(client.go("continue"), ("instruction breakpoint".into(), 9));

    let set = client.ask("setExceptionBreakpoints", json!({"filters": ["swi", "all"]}));
    assert_eq!(field(&set["breakpoints"], "verified"), [true, false]);
    assert_eq!(client.go("continue").0, "exception");
    let description = client.ask("exceptionInfo", json!({"threadId": 1}))["description"].take();
    assert!(description.as_str().unwrap().starts_with("SWI OS_Write0 from &0000801C"), "{description}");
}

#[test]
fn a_data_breakpoint_stops_in_both_directions() {
    let bench = bench_with("sum.s", SUM);
    let mut client = stopped_at(&bench, "sum.s", 3);
    let registers = client.find(1, &["Registers"])["variablesReference"].take();
    assert_eq!(
        client.ask("dataBreakpointInfo", json!({"variablesReference": registers, "name": "r0"}))["dataId"],
        Value::Null
    );
    let data = client.find(1, &["Data"])["variablesReference"].take();
    let id = client.ask("dataBreakpointInfo", json!({"variablesReference": data, "name": "total"}))["dataId"].take();
    assert_eq!(client.ask("dataBreakpointInfo", json!({"name": "total", "asAddress": true, "bytes": 4}))["dataId"], id);

    client.ask("setDataBreakpoints", json!({"breakpoints": [{"dataId": id, "accessType": "write"}]}));
    assert_eq!(client.go("continue"), ("data breakpoint".into(), STORE + 1));
    assert!(client.printed("console").contains("&00000000 to &00000001"));
    assert_eq!(client.step("stepOut"), 6);
    assert_eq!(client.go("reverseContinue"), ("data breakpoint".into(), STORE));
    client.ask("setDataBreakpoints", json!({"breakpoints": [{"dataId": id, "accessType": "read"}]}));
    assert_eq!(client.go("continue"), ("data breakpoint".into(), TALLY + 2));
}

#[test]
fn lines_may_count_from_0_and_paths_be_uris() {
    let bench = bench_with("a b#é/sum.s", SUM);
    let folder = bench.path("").to_str().unwrap().replace('\\', "/");
    let uri = format!("file:///{}a%20b%23%C3%A9/sum.s", folder.trim_start_matches('/'));
    let mut client = Client::start(&bench);
    client.ask("initialize", json!({"linesStartAt1": false, "columnsStartAt1": false, "pathFormat": "uri"}));
    client.ask("launch", json!({"program": uri}));
    assert_eq!(client.break_at(&uri, json!([{"line": 7}]))[0]["line"], 8);
    assert_eq!(client.go("configurationDone").1, 8);
    assert_eq!(client.evaluate("watch", "pc"), "&00008018 (32792)");
    let frame = client.frames()[0].take();
    assert_eq!((&frame["source"]["path"], &frame["column"]), (&json!(uri), &json!(0)));
}

#[cfg(unix)]
#[test]
fn files_are_named_through_the_link_that_the_editor_uses() {
    let bench =
        bench_with("real/main.s", "start   BL      other\n        SWI     OS_Exit\n        GET     parts/other.s\n");
    bench.file("real/parts/other.s", "other   MOV     pc, lr\n");
    std::os::unix::fs::symlink("real", bench.path("link")).unwrap();
    let mut client = stopped_at(&bench, "link/main.s", 1);
    client.step("stepIn");
    let frames = client.frames();
    assert_eq!(frames[0]["source"], json!({"name": "other.s", "path": bench.path("link/parts/other.s")}));
    assert_eq!(frames[1]["source"]["path"], json!(bench.path("link/main.s")));
}

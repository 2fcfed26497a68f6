//! Messages that are broken, wrong or untimely.

use super::client::framed;
use super::*;

const STEP: &str = r#"{"seq":900,"type":"request","command":"next","arguments":{"threadId":1}}"#;

fn machine(client: &mut Client) -> [Value; 3] {
    let stats = client.evaluate("repl", "stats");
    let without_host = stats.as_str().unwrap().split("host_cpu").next().unwrap().into();
    [without_host, client.evaluate("repl", "regs all"), client.evaluate("repl", "mem start 256")]
}

#[test]
fn a_broken_message_is_refused_and_the_next_is_served() {
    let bench = bench_with("sum.s", SUM);
    let mut client = stopped_at(&bench, "sum.s", CALL);
    let before = machine(&mut client);
    let with_length = |length: &str| format!("Content-Length: {length}\r\n\r\n{STEP}").into_bytes();
    for (bytes, cause) in [
        (b"next\r\n".to_vec(), "a header must be"),
        (STEP.into(), "a header must be"),
        (format!("Content-Type: json\r\n\r\n{STEP}").into(), "no Content-Length"),
        (with_length("lots"), "must be a number"),
        (with_length("4000000000"), "the limit"),
        (with_length("20"), "not JSON"),
        (with_length("200"), "the body has only 72 bytes"),
        (framed(STEP.replace('}', "")), "not JSON"),
        (framed("[".repeat(100_000)), "not JSON"),
        (framed(b"{\"seq\":900,\"command\":\"\xFF\"}"), "not UTF-8"),
        (framed("[]"), "must be a JSON object"),
        (framed(STEP.replace("request", "event")), "only requests"),
        (framed(STEP.replace("900", "\"900\"")), "'seq' is wrong"),
        (framed(STEP.replace("{\"threadId\":1}", "1")), "'arguments' is wrong"),
    ] {
        client.write(&bytes);
        let response = client.response();
        assert!(response["success"] == false && response["message"].as_str().unwrap().contains(cause), "{response}");
        assert_eq!(machine(&mut client), before, "{cause}");
    }
    assert_eq!(client.step("next"), 6);
    client.write(b"Content-Length: 50\r\n\r\n{");
    assert_eq!(client.hang_up(), Some(0));
    assert_eq!(client.response()["success"], false);
}

#[test]
fn wrong_arguments_are_named_and_change_nothing() {
    let bench = bench_with("sum.s", SUM);
    let mut client = stopped_at(&bench, "sum.s", CALL);
    let before = machine(&mut client);
    let registers = client.find(1, &["Registers"])["variablesReference"].take();
    let source = json!({"path": bench.path("sum.s")});
    for (command, arguments, cause) in [
        ("fly", json!({}), "no request 'fly'"),
        ("initialize", json!({}), "already"),
        ("launch", json!({"program": "sum.s"}), "already"),
        ("next", json!({"threadId": "one"}), "'threadId' is wrong"),
        ("continue", json!({"threadId": 7}), "no thread 7"),
        ("next", json!({"granularity": "page"}), "'granularity'"),
        ("setBreakpoints", json!({"source": source, "breakpoints": [{"line": -1}]}), "'line' is wrong"),
        ("setBreakpoints", json!({"source": source, "breakpoints": vec![json!({"line": 1}); 5000]}), "at most 4096"),
        ("setBreakpoints", json!({"breakpoints": []}), "no path"),
        ("scopes", json!({"frameId": 999}), "no frame 999"),
        ("variables", json!({"variablesReference": 999}), "reference 999"),
        ("variables", json!({"variablesReference": registers, "count": 1_u64 << 40}), "at most"),
        ("setVariable", json!({"variablesReference": registers, "name": "r1", "value": "1 +"}), "missing"),
        ("setVariable", json!({"variablesReference": registers, "name": "pc", "value": "3"}), "multiple of 4"),
        ("readMemory", json!({"memoryReference": "0x8000", "count": 4_000_000_000_u64}), "at most"),
        ("readMemory", json!({"memoryReference": "nowhere", "count": 4}), "no symbol"),
        ("writeMemory", json!({"memoryReference": "0x8000", "data": "!"}), "Base64"),
        ("writeMemory", json!({"memoryReference": "0xFFFFFFFF", "offset": 9, "data": "AA=="}), "outside"),
        ("disassemble", json!({"memoryReference": "0x8000", "instructionCount": 1 << 30}), "at most"),
        ("goto", json!({"targetId": 3}), "target 3"),
        ("source", json!({"sourceReference": 5}), "reference 5"),
        ("exceptionInfo", json!({}), "not stopped by an exception"),
        ("evaluate", json!({"expression": "(".repeat(100_000)}), "parts"),
    ] {
        client.is_refused(command, arguments, cause);
    }
    assert_eq!(machine(&mut client), before);
    assert_eq!(client.go("continue"), ("breakpoint".into(), CALL));
    client.is_refused("variables", json!({"variablesReference": registers}), "ask for the scopes again");
}

#[test]
fn untimely_requests_say_what_must_come_first() {
    let bench = bench_with("count.s", ENDLESS);
    let mut client = Client::start(&bench);
    client.is_refused("launch", json!({"program": "count.s"}), "before 'initialize'");
    client.ask("initialize", json!({}));
    let needing_a_stop = ["stackTrace", "continue", "next", "stepBack", "writeMemory", "setVariable"];
    needing_a_stop.iter().for_each(|command| client.is_refused(command, json!({}), "'launch' or 'attach' first"));
    client.ask("launch", json!({"program": "count.s"}));
    needing_a_stop.iter().for_each(|command| client.is_refused(command, json!({}), "'configurationDone' first"));
    client.ask("configurationDone", json!({}));
    needing_a_stop.iter().for_each(|command| client.is_refused(command, json!({}), "pause it first"));
    client.break_at(bench.path("count.s"), json!([{"line": 3}]));
    assert_eq!(client.stop(), ("breakpoint".into(), 3));
}

#[test]
fn no_mixture_of_arguments_goes_unanswered() {
    let commands = "setBreakpoints setFunctionBreakpoints setInstructionBreakpoints setDataBreakpoints dataBreakpointInfo \
        setExceptionBreakpoints gotoTargets stackTrace source scopes variables evaluate completions readMemory disassemble";
    let names = "source breakpoints lines filters name bytes asAddress variablesReference frameId line column text start \
        count levels startFrame format expression memoryReference offset instructionOffset instructionCount sourceReference";
    let numbers = [0, 1, 2, 3, -1, i32::MIN.into(), i32::MAX.into(), u32::MAX.into(), i64::MAX].map(Value::from);
    let texts = ["", "é𝄞 x", "total", "0xFFFFFFFF", "r4"].map(Value::from);
    let lists = json!([{"line": u32::MAX, "name": "\"", "dataId": "0xFFFFFFFF/4294967295", "instructionReference": "0", "offset": -4}]);
    let bench = bench_with("sum.s", SUM);
    let mut client = stopped_at(&bench, "sum.s", CALL);
    let before = machine(&mut client);
    let mut random = fastrand::Rng::with_seed(18);
    for command in commands.split(' ').cycle().take(1500) {
        let mut value = |name: &str| match name {
            "source" => json!({"path": bench.path("sum.s")}),
            "breakpoints" => lists.clone(),
            "asAddress" => random.bool().into(),
            "lines" | "filters" | "format" => Value::Null,
            "name" | "text" | "expression" | "memoryReference" => random.choice(&texts).unwrap().clone(),
            _ => random.choice(&numbers).unwrap().clone(),
        };
        client.request(command, names.split(' ').map(|name| (name, value(name))).collect());
    }
    assert_eq!(machine(&mut client), before);
}

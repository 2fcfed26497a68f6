//! Variables, memory and the debug console, in an assembler program.

use super::*;

#[test]
fn registers_flags_and_banks_are_shown_and_set() {
    let bench = bench_with("sum.s", SUM);
    let mut client = stopped_at(&bench, "sum.s", 7);
    assert_eq!(client.value(&["Registers", "r4"]), "&00000001 (1)");
    assert_eq!(client.value(&["Registers", "flags"]), "Nzcvif usr");
    assert_eq!(client.value(&["Registers", "usr", "r13_usr"]), "&00009000 (36864)");
    assert_eq!(client.set(&["Registers", "r5"], "r4-3"), "&FFFFFFFE (-2)");
    assert_eq!(client.set(&["Registers", "r5"], "&10 (-2)"), "&00000010 (16)");
    assert_eq!(client.set(&["Registers", "fiq", "r9_fiq"], "9"), "&00000009 (9)");
    assert_eq!(client.evaluate("repl", "print r9_fiq"), "&00000009");
    assert_eq!(client.set(&["Registers", "flags", "Z"], "1"), "1");
    client.event("invalidated");
    assert_eq!(client.run_to_end("continue"), 1);
}

#[test]
fn a_callers_expressions_have_its_own_registers() {
    let bench = bench_with("sum.s", SUM);
    let mut client = stopped_at(&bench, "sum.s", STORE);
    let asked =
        |frame: u32, expression: &str| json!({"expression": expression, "frameId": frame, "format": {"hex": true}});
    assert_eq!(client.ask("evaluate", asked(1, "sp+4"))["result"], "&00009000");
    assert_eq!(client.ask("evaluate", asked(2, "sp+4"))["result"], "&00009004");
    assert_eq!(client.find(2, &["Registers", "pc"])["value"], "&0000800C (32780)");
    client.is_refused("evaluate", asked(2, "psr & 3"), "only in the innermost frame");
}

#[test]
fn labelled_data_is_shown_in_pages_and_set() {
    let bench = bench_with("sum.s", SUM);
    let mut client = stopped_at(&bench, "sum.s", 9);
    let data = client.find(1, &["Data"]);
    assert_eq!(field(&client.inside(&data), "value"), ["&00000006 (6)", "{2, 3, 5, 7, 11, 13}", "\"Done\""]);
    let primes = client.find(1, &["Data", "primes"]);
    assert_eq!((&primes["indexedVariables"], &primes["memoryReference"]), (&json!(6), &json!("0x00008048")));
    let mut page = |filter: &str, hex: bool| {
        let reference = &primes["variablesReference"];
        let asked =
            json!({"variablesReference": reference, "filter": filter, "start": 4, "count": 9, "format": {"hex": hex}});
        client.ask("variables", asked)["variables"].take()
    };
    assert_eq!(field(&page("indexed", true), "value"), ["&0000000B", "&0000000D"]);
    assert_eq!(field(&page("indexed", false), "name"), ["[4]", "[5]"]);
    assert_eq!(page("named", false), json!([]));

    assert_eq!(client.set(&["Data", "done", "[0]"], "71"), "&47 (71)");
    client.is_refused("setExpression", json!({"expression": "byte(done)", "value": "256"}), "does not fit");
    client.ask("setExpression", json!({"expression": "[total]", "value": "50"}));
    assert_eq!(client.evaluate("hover", "total"), "&00000032 (50)");
    assert_eq!(client.run_to_end("continue"), 50);
    assert_eq!(client.printed("stdout").trim_end(), "Gone");
}

#[test]
fn a_descriptions_tables_are_shown_and_set() {
    let bench = bench_with("sum.s", SUM);
    bench.file("pairs.txt", "record Pair 8\n field low 0 u32\n field high 4 u32\ntable Pairs Pair at primes count 3\n");
    let mut client = stopped_at(&bench, "sum.s", 9);
    client.evaluate("repl", "records pairs.txt");
    assert_eq!(client.value(&["Tables", "Pairs", "[1]"]), "{low = 5, high = 7}");
    assert_eq!(client.set(&["Tables", "Pairs", "[2]", "low"], "99"), "99");
    assert_eq!(client.value(&["Data", "primes"]), "{2, 3, 5, 7, 99, 13}");
}

#[test]
fn memory_is_read_and_written_as_far_as_it_is_mapped() {
    let bench = bench_with("sum.s", SUM);
    let mut client = stopped_at(&bench, "sum.s", 9);
    let mut read = |reference: &str, offset: i32, count: u32| {
        client.ask("readMemory", json!({"memoryReference": reference, "offset": offset, "count": count}))
    };
    assert_eq!(read("0x8064", -4, 4), json!({"address": "0x00008060", "data": "RG9uZQ==", "unreadableBytes": 0}));
    assert_eq!(read("0x1000000", 0, 8), json!({"address": "0x01000000", "data": "", "unreadableBytes": 8}));
    let at_the_end = read("0x3FFFFFD", 0, 10);
    assert_eq!((at_the_end["data"].as_str().unwrap().len(), &at_the_end["unreadableBytes"]), (4, &json!(7)));
    assert_eq!(read("0x0", -2, 4)["unreadableBytes"], 2);

    client.is_refused("writeMemory", json!({"memoryReference": "0x1000000", "data": "Tg=="}), "nothing is mapped");
    assert_eq!(client.ask("writeMemory", json!({"memoryReference": "0x8060", "data": "Tg=="}))["bytesWritten"], 1);
    client.run_to_end("continue");
    assert_eq!(client.printed("stdout").trim_end(), "None");
}

#[test]
fn disassembly_has_symbols_lines_and_an_entry_for_every_word() {
    let bench = bench_with("sum.s", SUM);
    let mut client = stopped_at(&bench, "sum.s", CALL);
    let mut disassemble = |reference: &str, offset: i32| {
        let asked = json!({"memoryReference": reference, "instructionOffset": offset, "instructionCount": 2});
        client.ask("disassemble", asked)["instructions"].take()
    };
    let near = disassemble("0x0000800C", -1);
    assert_eq!(field(&near, "address"), ["0x00008008", "0x0000800C"]);
    assert_eq!(field(&near, "line"), [4, CALL]);
    assert_eq!(
        [&near[0]["symbol"], &near[0]["instructionBytes"], &near[0]["location"]["name"]],
        ["again", "01 40 84 E2", "sum.s"]
    );
    assert!(near[1]["instruction"].as_str().unwrap().ends_with(" tally"), "{near}");
    assert_eq!(field(&disassemble("0x1000000", 0), "presentationHint"), ["invalid"; 2]);
    assert_eq!(field(&disassemble("0x0", -1), "address"), ["-1", "0x00000000"]);
}

#[test]
fn the_console_takes_commands_and_expressions() {
    let bench = bench_with("sum.s", SUM);
    let mut client = stopped_at(&bench, "sum.s", 9);
    assert_eq!(client.evaluate("repl", "[total] * 7"), "&0000002A (42)");
    assert!(client.evaluate("repl", "who total").as_str().unwrap().contains("&00000003 to &00000006"));
    client.is_refused("evaluate", json!({"expression": "poek total 1", "context": "repl"}), "no command 'poek'");
    client.is_refused("evaluate", json!({"expression": "poke total 1", "context": "hover"}), "poke");

    client.evaluate("repl", "who total go");
    client.event("continued");
    assert_eq!(client.stop(), ("step".into(), STORE));
    client.evaluate("repl", "step 2");
    client.event("continued");
    assert_eq!(client.stop(), ("step".into(), 6));

    let mut complete =
        |text: &str| client.ask("completions", json!({"text": text, "column": text.len() + 1}))["targets"].take();
    assert_eq!(field(&complete("save-s"), "label"), ["save-state"]);
    assert_eq!(complete("peek 4+pri"), json!([{"label": "primes", "type": "reference", "length": 3}]));
}

#[test]
fn a_source_that_has_gone_comes_from_its_listing() {
    let bench = bench_with("sum.s", SUM);
    let built =
        bench.prepare(crate::program()).args(["asm", "sum.s", "-o", "sum,ff8", "--listing", "sum.lst"]).status();
    assert!(built.unwrap().success());
    std::fs::remove_file(bench.path("sum.s")).unwrap();
    let mut client = Client::launch(&bench, json!({"program": "sum,ff8", "stopOnEntry": true}));
    assert_eq!(client.go("configurationDone"), ("entry".into(), 2));
    let source = client.frames()[0]["source"].take();
    let text = client.ask("source", json!({"source": source, "sourceReference": source["sourceReference"]}));
    assert_eq!(text["content"].as_str().unwrap().lines().nth(4), Some("        BL      tally"));
    client.is_refused("source", json!({"source": {"path": bench.path("sum.lst")}, "sourceReference": 0}), "not found");
}

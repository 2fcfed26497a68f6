//! `syracuse dap`, spoken to as an editor would.

mod attaching;
mod breakpoints;
mod client;
mod languages;
mod launching;
mod looking;
mod malformed;

use serde_json::{Value, json};

use self::client::Client;
use crate::Bench;

/// Adds 1, 2 and 3, prints "Done" and exits with the sum.
const SUM: &str = r#"; The tests know these lines by their numbers.
start   MOV     r13, #&9000
        MOV     r4, #0
again   ADD     r4, r4, #1
        BL      tally
        CMP     r4, #3
        BNE     again

        ADR     r0, done
        SWI     OS_Write0
        MOV     r0, #0
        LDR     r1, =&58454241
        LDR     r2, total
        SWI     OS_Exit
tally   STMFD   r13!, {r14}
        LDR     r0, total
        ADD     r0, r0, r4
        STR     r0, total
        LDMFD   r13!, {pc}
total   DCD     0
primes  DCD     2, 3, 5, 7
        DCD     11, 13
done    DCB     "Done", 0
        LTORG
"#;
const CALL: u32 = 5;
const TALLY: u32 = 15;
const STORE: u32 = 18;

const ENDLESS: &str = "start   MOV     r4, #0\nagain   ADD     r4, r4, #1\n        B       again\n";

fn bench_with(name: &str, source: &str) -> Bench {
    let bench = Bench::new();
    bench.file(name, source);
    bench
}

/// A client whose program has stopped at a line for the first time.
fn stopped_at(bench: &Bench, name: &str, line: u32) -> Client {
    let mut client = Client::launch(bench, json!({"program": bench.path(name)}));
    client.break_at(bench.path(name), json!([{"line": line}]));
    assert_eq!(client.go("configurationDone"), ("breakpoint".into(), line));
    client
}

fn field<'a>(list: &'a Value, name: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|member| &member[name]).collect()
}

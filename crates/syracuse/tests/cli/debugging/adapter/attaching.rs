//! Attaching to a Syracuse that is running already.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::Child;

use super::client::framed;
use super::*;

struct Running {
    child: Child,
    port: u16,
}

impl Running {
    /// Counts for ever, and has reached its loop.
    fn start(bench: &Bench) -> Self {
        bench.file("count.s", ENDLESS);
        let built = bench
            .prepare(crate::program())
            .args(["asm", "count.s", "-o", "count,ff8", "--listing", "count.lst"])
            .status();
        assert!(built.unwrap().success());
        let mut child = bench.headless(&["count,ff8", "--dap", "0", "-e", "until again"]).spawn().unwrap();
        let mut said = BufReader::new(child.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = said.find_map(|line| line.split_once("127.0.0.1:")?.1.parse().ok()).unwrap();
        Self { child, port }
    }

    fn attach(&self, bench: &Bench) -> Client {
        let mut client = Client::initialised(bench);
        client.ask("attach", json!({"port": self.port}));
        client
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn an_editor_leaves_the_machine_running_without_its_breakpoints() {
    let bench = Bench::new();
    let mut running = Running::start(&bench);
    let mut first = Client::initialised(&bench);
    first.break_at(bench.path("count.s"), json!([{"line": 3}]));
    first.ask("attach", json!({"port": running.port}));
    assert_eq!(first.event("breakpoint")["breakpoint"]["verified"], true);
    assert_eq!(first.go("configurationDone"), ("pause".into(), 2));
    assert_eq!(first.go("continue"), ("breakpoint".into(), 3));
    assert_eq!(first.evaluate("hover", "r4"), "&00000001 (1)");
    Client::initialised(&bench).is_refused("attach", json!({"port": running.port}), "has an editor already");
    first.ask("disconnect", json!({}));
    assert_eq!(first.child.wait().unwrap().code(), Some(0));

    let mut second = running.attach(&bench);
    second.ask("configurationDone", json!({}));
    assert_eq!(second.evaluate("repl", "breakpoints"), "");
    assert_eq!(second.go("pause").0, "pause");
    assert_eq!(second.evaluate("repl", "print r4 > 1"), "&00000001");
    second.ask("disconnect", json!({}));

    // A running machine may come to a breakpoint before the editor has finished setting them.
    let mut third = running.attach(&bench);
    third.break_at(bench.path("count.s"), json!([{"line": 2}]));
    while third.evaluate("repl", "breakpoints").as_str().unwrap().contains(" 0 hits") {}
    assert_eq!(third.go("configurationDone"), ("breakpoint".into(), 2));
    third.ask("disconnect", json!({"terminateDebuggee": true}));
    assert_eq!(running.child.wait().unwrap().code(), Some(0));
}

#[test]
fn the_editor_is_told_when_the_machine_has_gone() {
    let bench = Bench::new();
    let running = Running::start(&bench);
    let mut client = running.attach(&bench);
    client.go("configurationDone");
    drop(running);
    client.event("terminated");
    client.is_refused("stackTrace", json!({"threadId": 1}), "has gone");
    client.ask("disconnect", json!({}));
    assert_eq!(client.child.wait().unwrap().code(), Some(0));
}

#[test]
fn a_port_with_no_syracuse_is_refused() {
    let bench = Bench::new();
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = listener.local_addr().unwrap().port();
    let stranger = std::thread::spawn(move || listener.accept().unwrap().0.write_all(b"220 Ready\r\n"));
    let mut client = Client::initialised(&bench);
    client.is_refused("attach", json!({"port": 70000}), "'port' is wrong");
    client.is_refused("attach", json!({"port": port}), "it is not Syracuse");
    stranger.join().unwrap().unwrap();
}

#[test]
fn requests_that_follow_a_web_pages_header_are_not_obeyed() {
    let bench = Bench::new();
    let running = Running::start(&bench);
    let mut page = TcpStream::connect((Ipv4Addr::LOCALHOST, running.port)).unwrap();
    let request = framed(r#"{"seq":1,"type":"request","command":"initialize"}"#);
    page.write_all(&[b"POST / HTTP/1.1\r\n", &request[..]].concat()).unwrap();
    let mut answer = String::new();
    page.read_to_string(&mut answer).unwrap();
    assert!(answer.contains("malformed") && !answer.contains("initialize"), "{answer}");
    assert_eq!(running.attach(&bench).go("configurationDone"), ("pause".into(), 2));
}

//! The editor's side of the protocol.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::{Bench, program};

/// Only so that a fault is a failure and not a hang.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Client {
    pub child: Child,
    input: Option<ChildStdin>,
    messages: Receiver<Value>,
    sent: u64,
    received: u64,
    /// Those that no test has asked for yet.
    pub events: VecDeque<Value>,
    output: Vec<Value>,
}

/// Anything on standard output but a whole message is a failure.
fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    output.read_line(&mut header).unwrap();
    output.read_line(&mut header).unwrap();
    if header.is_empty() {
        return None;
    }
    let length = header.strip_prefix("Content-Length: ").and_then(|rest| rest.strip_suffix("\r\n\r\n"));
    let body = output.take(length.unwrap_or_else(|| panic!("{header:?} is no header")).parse().unwrap());
    Some(serde_json::from_reader(body).unwrap())
}

pub fn framed(body: impl AsRef<[u8]>) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", body.as_ref().len()).as_bytes(), body.as_ref()].concat()
}

impl Client {
    pub fn start(bench: &Bench) -> Self {
        let mut child =
            bench.prepare(program()).arg("dap").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").spawn().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || std::iter::from_fn(|| read_message(&mut output)).try_for_each(|it| sender.send(it)));
        let input = child.stdin.take();
        Self { child, input, messages, sent: 0, received: 0, events: VecDeque::new(), output: Vec::new() }
    }

    pub fn initialised(bench: &Bench) -> Self {
        let mut client = Self::start(bench);
        client.ask("initialize", json!({"adapterID": "syracuse", "supportsInvalidatedEvent": true}));
        client.event("initialized");
        client
    }

    pub fn launch(bench: &Bench, arguments: Value) -> Self {
        let mut client = Self::initialised(bench);
        client.ask("launch", arguments);
        client
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.input.as_mut().unwrap().write_all(bytes).unwrap();
    }

    /// Keeps an event, and returns a response.
    fn receive(&mut self) -> Option<Value> {
        let message = self
            .messages
            .recv_timeout(PATIENCE)
            .unwrap_or_else(|_| panic!("silence: {:?} {:?}", self.events, self.output));
        self.received += 1;
        assert_eq!(message["seq"], self.received);
        match message["event"].as_str() {
            Some("output") => self.output.push(message["body"].clone()),
            Some(_) => self.events.push_back(message),
            None => return Some(message),
        }
        None
    }

    pub fn response(&mut self) -> Value {
        std::iter::repeat_with(|| self.receive()).flatten().next().unwrap()
    }

    pub fn request(&mut self, command: &str, arguments: Value) -> Value {
        self.sent += 1;
        self.write(&framed(
            json!({"seq": self.sent, "type": "request", "command": command, "arguments": arguments}).to_string(),
        ));
        let response = self.response();
        assert_eq!((&response["request_seq"], &response["command"]), (&json!(self.sent), &json!(command)));
        response
    }

    /// The body of the response to a request that must succeed.
    #[track_caller]
    pub fn ask(&mut self, command: &str, arguments: Value) -> Value {
        let response = self.request(command, arguments);
        assert_eq!(response["success"], true, "{response}");
        response["body"].clone()
    }

    #[track_caller]
    pub fn is_refused(&mut self, command: &str, arguments: Value, cause: &str) {
        let response = self.request(command, arguments);
        assert!(response["success"] == false && response["message"].as_str().unwrap().contains(cause), "{response}");
    }

    /// The body of the next event of a kind. A stop or an end that comes in its place is a failure.
    #[track_caller]
    pub fn event(&mut self, name: &str) -> Value {
        loop {
            let is_wanted = |event: &Value| [name, "stopped", "terminated"].iter().any(|name| event["event"] == *name);
            if let Some(event) = self.events.iter().position(is_wanted).and_then(|index| self.events.remove(index)) {
                assert_eq!(event["event"], name, "{event} {:?}", self.output);
                return event["body"].clone();
            }
            assert_eq!(self.receive(), None);
        }
    }

    /// The output events of a category so far.
    pub fn outputs(&self, category: &str) -> impl Iterator<Item = &Value> {
        self.output.iter().filter(move |body| body["category"] == category)
    }

    pub fn printed(&self, category: &str) -> String {
        let texts = self.outputs(category).map(|body| body["output"].as_str().unwrap());
        texts.filter(|text| !text.ends_with("from beside the program\n")).collect()
    }

    pub fn await_printed(&mut self, category: &str, text: &str) {
        while !self.printed(category).contains(text) {
            assert_eq!(self.receive(), None);
        }
    }

    pub fn break_at(&mut self, path: impl AsRef<Path>, breakpoints: Value) -> Value {
        self.ask("setBreakpoints", json!({"source": {"path": path.as_ref()}, "breakpoints": breakpoints}))["breakpoints"].take()
    }

    pub fn frames(&mut self) -> Value {
        self.ask("stackTrace", json!({"threadId": 1}))["stackFrames"].take()
    }

    /// The reason for the next stop, and its line.
    #[track_caller]
    pub fn stop(&mut self) -> (String, u32) {
        let reason = self.event("stopped")["reason"].as_str().unwrap().to_owned();
        (reason, self.frames()[0]["line"].as_u64().unwrap() as u32)
    }

    #[track_caller]
    pub fn go(&mut self, command: &str) -> (String, u32) {
        self.ask(command, json!({"threadId": 1}));
        self.stop()
    }

    /// The line that a step ends on.
    #[track_caller]
    pub fn step(&mut self, command: &str) -> u32 {
        let (reason, line) = self.go(command);
        assert_eq!(reason, "step");
        line
    }

    /// The program's return code.
    #[track_caller]
    pub fn run_to_end(&mut self, command: &str) -> Value {
        self.ask(command, json!({"threadId": 1}));
        let code = self.event("exited")["exitCode"].take();
        self.event("terminated");
        code
    }

    #[track_caller]
    pub fn evaluate(&mut self, context: &str, expression: &str) -> Value {
        self.ask("evaluate", json!({"expression": expression, "context": context}))["result"].take()
    }

    pub fn inside(&mut self, parent: &Value) -> Value {
        self.ask("variables", json!({"variablesReference": parent["variablesReference"]}))["variables"].take()
    }

    /// A scope of a frame, counted from 1, or a variable somewhere inside it.
    #[track_caller]
    pub fn find(&mut self, frame: u32, way: &[&str]) -> Value {
        let mut found = Value::Null;
        for name in way {
            let list = match found {
                Value::Null => self.ask("scopes", json!({"frameId": frame}))["scopes"].take(),
                _ => self.inside(&found),
            };
            let member = list.as_array().unwrap().iter().find(|member| member["name"] == *name);
            found = member.cloned().unwrap_or_else(|| panic!("there is no {name} in {list}"));
        }
        found
    }

    #[track_caller]
    pub fn value(&mut self, way: &[&str]) -> Value {
        self.find(1, way)["value"].take()
    }

    /// Returns the value as it is then shown.
    #[track_caller]
    pub fn set(&mut self, way: &[&str], value: &str) -> Value {
        let (name, parent) = way.split_last().unwrap();
        let reference = self.find(1, parent)["variablesReference"].take();
        self.ask("setVariable", json!({"variablesReference": reference, "name": name, "value": value}))["value"].take()
    }

    /// Ends the input, and returns the exit status.
    pub fn hang_up(&mut self) -> Option<i32> {
        self.input = None;
        self.child.wait().unwrap().code()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.input = None;
        if std::thread::panicking() {
            let _ = self.child.kill();
        }
        let _ = self.child.wait();
    }
}

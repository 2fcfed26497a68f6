//! Attaching an editor to another Syracuse, by passing messages between them.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::editor::Editor;
use super::wire::{Connection, Request, Socket};
use crate::error::{Error, Result, refuse};

/// How long the other Syracuse has to answer at first.
const PATIENCE: Duration = Duration::from_secs(10);
const TICK: Duration = Duration::from_millis(2);

pub struct Relay {
    remote: Connection,
    /// Requests that have been passed on and not yet answered.
    unanswered: Vec<Request>,
    has_terminated: bool,
}

impl Relay {
    /// Connects on the loopback address, repeats what the editor has said so far, and passes on its `attach`.
    pub fn connect(editor: &Editor, attach: &Request, port: u16) -> Result<Self> {
        let socket = Socket::connect(port).map_err(|error| {
            let remedy = format!("start Syracuse with --dap {port}, or choose Debug > Listen for an editor");
            Error::refused(format_args!("port {port} cannot be reached: {}; {remedy}", error.kind()))
        })?;
        let mut relay =
            Self { remote: Connection::wary(Box::new(socket)), unanswered: Vec::new(), has_terminated: false };
        // The editor has had the answers to these.
        let deadline = Instant::now() + PATIENCE;
        for request in &editor.preamble {
            relay.remote.pass_on(request);
            while relay.remote.next_message().is_none_or(|message| message["type"] != "response") {
                if relay.remote.has_ended() || Instant::now() > deadline {
                    refuse!("what is on port {port} does not answer: it is not Syracuse, or has an editor already");
                }
                relay.remote.wait(TICK);
            }
        }
        relay.pass_on(attach.clone());
        Ok(relay)
    }

    fn pass_on(&mut self, request: Request) {
        self.remote.pass_on(&request);
        self.unanswered.push(request);
    }

    /// Passes on what has come from either side, or waits a moment. Returns false once the editor has gone.
    pub fn turn(&mut self, editor: &mut Editor) -> bool {
        if let Some(request) = editor.connection.next_request() {
            self.pass_on(request);
        } else if editor.connection.has_ended() {
            return false;
        }
        if let Some(message) = self.remote.next_message() {
            self.pass_back(editor, message)
        } else if self.remote.has_ended() {
            editor.wait(TICK);
            self.answer_alone(editor)
        } else {
            self.remote.wait(TICK);
            true
        }
    }

    fn pass_back(&mut self, editor: &mut Editor, message: Value) -> bool {
        let answered = self.unanswered.iter().position(|request| message["request_seq"] == request.seq);
        let answered = answered.map(|index| self.unanswered.remove(index));
        let has_left = answered.is_some_and(|request| request.command == "disconnect") && message["success"] == true;
        self.has_terminated |= message["event"] == "terminated";
        if message["event"] != "initialized" {
            editor.connection.send(message);
        }
        !has_left
    }

    /// The other Syracuse has gone.
    fn answer_alone(&mut self, editor: &mut Editor) -> bool {
        if !std::mem::replace(&mut self.has_terminated, true) {
            editor.connection.event("terminated", json!({}));
        }
        for request in self.unanswered.drain(..) {
            if request.command == "disconnect" {
                editor.connection.answer(&request, json!({}));
                return false;
            }
            editor.refuse(&request, "the Syracuse that was attached to has gone");
        }
        true
    }
}

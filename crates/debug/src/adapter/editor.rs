//! One editor, from its first message to its last.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;

use super::context::{Context, report_build};
use super::state::{Phase, Plan, State};
use super::target::{BuildReport, Target};
use super::wire::{Connection, Link, Listener, Request};
use super::{following, requests};

/// Bounds one turn, however much an editor sends.
const MOST_AT_ONCE: usize = 64;
/// An editor makes a few requests before it attaches, and one for each file that has breakpoints.
const MOST_REMEMBERED: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditorStatus {
    /// There is none, and one may attach.
    Waiting,
    Attached,
    /// It has asked for the emulator to end, or has gone from a machine that it launched.
    Ended,
}

/// How an editor wants its session to begin. The request is yet to be answered.
pub enum Opening {
    Launch(Request),
    Attach(Request),
    /// It has gone without one.
    Left,
}

pub struct Editor {
    pub(super) connection: Connection,
    pub(super) state: State,
    /// What it asked for before it had a machine, which another Syracuse needs to hear if it attaches to one.
    pub(super) preamble: Vec<Request>,
}

impl Editor {
    pub fn new(link: Box<dyn Link>) -> Self {
        Self::on(Connection::new(link))
    }

    /// One that has just connected, if one has.
    pub fn accept(listener: &Listener) -> Option<Self> {
        Some(Self::on(Connection::wary(Box::new(listener.accept()?))))
    }

    fn on(connection: Connection) -> Self {
        Self { connection, state: State::default(), preamble: Vec::new() }
    }

    /// Returns when it has sent something, or after `patience`.
    pub fn wait(&mut self, patience: Duration) {
        self.connection.wait(patience);
    }

    /// Whether [`begin`](Self::begin) has given it a machine.
    pub fn has_begun(&self) -> bool {
        self.state.progress.phase != Phase::Opening
    }

    /// Answers whatever has arrived, until there is something that needs a machine to be found.
    pub fn opening(&mut self) -> Option<Opening> {
        for _ in 0..MOST_AT_ONCE {
            let Some(request) = self.connection.next_request() else { break };
            match request.command.as_str() {
                "launch" if self.state.client.is_initialised => return Some(Opening::Launch(request)),
                "attach" if self.state.client.is_initialised => return Some(Opening::Attach(request)),
                "disconnect" => {
                    self.connection.answer(&request, json!({}));
                    return Some(Opening::Left);
                }
                "terminate" => {
                    self.connection.answer(&request, json!({}));
                    self.connection.event("terminated", json!({}));
                }
                _ => self.answer_without_machine(request),
            }
        }
        self.connection.has_ended().then_some(Opening::Left)
    }

    fn answer_without_machine(&mut self, request: Request) {
        if self.preamble.len() == MOST_REMEMBERED {
            return self.refuse(&request, "too many requests have come before 'launch' or 'attach'");
        }
        self.connection.hold_events();
        match requests::perform_without_machine(&mut self.connection, &mut self.state, &request) {
            Ok(body) => {
                self.connection.answer(&request, body);
                self.preamble.push(request);
            }
            Err(error) => self.refuse(&request, &error.to_string()),
        }
    }

    pub fn refuse(&mut self, request: &Request, cause: &str) {
        self.connection.refuse(request, cause);
    }

    /// Reads a path or a URI that the editor has given.
    pub fn path(&mut self, text: &str) -> PathBuf {
        self.state.client.read_path(text)
    }

    pub fn report_build(&mut self, report: &BuildReport) {
        report_build(&mut self.connection, &self.state.client, report);
    }

    /// Answers the opening request. From now on it is [`serve`](Self::serve)d with this target.
    pub fn begin(&mut self, request: &Request, plan: Plan, target: &dyn Target) {
        self.preamble.clear();
        self.state.plan = plan;
        self.state.progress = self.state.progress.for_new_machine(target.generation());
        self.connection.answer(request, json!({}));
    }

    /// Says that the command which was running the machine has failed. Returns whether it was one of the plan's.
    pub fn note_failure(&mut self, cause: String) -> bool {
        let progress = &mut self.state.progress;
        progress.line_failure = progress.running_line.is_some().then_some(cause);
        progress.line_failure.is_some()
    }

    /// Answers whatever has arrived, and says what the machine has done. Call it between slices of running, and while
    /// the machine is paused, until the editor is no longer attached.
    pub fn serve(&mut self, target: &mut dyn Target) -> EditorStatus {
        let context = &mut Context { connection: &mut self.connection, state: &mut self.state, target };
        following::follow(context);
        for _ in 0..MOST_AT_ONCE {
            let Some(request) = context.connection.next_request() else { break };
            context.connection.hold_events();
            match requests::perform(context, &request) {
                Ok(body) => context.connection.answer(&request, body),
                Err(error) => context.connection.refuse(&request, &error.to_string()),
            }
            if context.state.progress.has_left || context.state.progress.is_ending {
                break;
            }
            following::follow(context);
        }
        if !context.state.progress.has_left && (context.state.progress.is_ending || context.connection.has_ended()) {
            requests::leave(context, false);
        }
        match &self.state.progress {
            progress if progress.is_ending => EditorStatus::Ended,
            progress if progress.has_left => EditorStatus::Waiting,
            _ => EditorStatus::Attached,
        }
    }
}

/// The window may be closed under the editor.
impl Drop for Editor {
    fn drop(&mut self) {
        let progress = &self.state.progress;
        if !progress.has_left && !matches!(progress.phase, Phase::Opening | Phase::Terminated) {
            self.connection.event("terminated", json!({}));
        }
    }
}

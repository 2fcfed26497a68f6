//! The window's end of the emulation thread.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use syracuse_machine::Key;
use syracuse_session::{Error, Message, ScriptLine, Session};

use super::messages::{EmulatorCommand, EmulatorReport, JobResult};
use super::shared::Shared;
use super::status::Status;
use super::worker::Worker;
use crate::window::host::audio::HostSpeaker;
use crate::window::host::threads;
use crate::window::input::gamepad;
use crate::window::input::keys::Switch;

/// Stops the thread when dropped, so that even a panic in the window ends with the session flushed.
struct Thread {
    commands: Sender<EmulatorCommand>,
    handle: Option<JoinHandle<()>>,
}

impl Drop for Thread {
    fn drop(&mut self) {
        let _ = self.commands.send(EmulatorCommand::Quit);
        let _ = self.handle.take().map(JoinHandle::join);
    }
}

/// Whether the host's sound device and gamepads are used. Tests do without.
#[derive(Clone, Copy, PartialEq)]
pub enum Devices {
    Host,
    #[cfg(test)]
    None,
}

pub struct Emulator {
    thread: Thread,
    shared: Arc<Shared>,
    reports: Receiver<EmulatorReport>,
}

impl Emulator {
    /// Runs the session, after the script if there is one. `ctx` is asked to repaint whenever there is news.
    pub fn start(session: Session, script: Vec<ScriptLine>, ctx: egui::Context, devices: Devices) -> Self {
        let (commands, inbox) = mpsc::channel();
        let (outbox, reports) = mpsc::channel();
        let shared = Arc::new(Shared::new(session));
        let speaker = (devices == Devices::Host).then(HostSpeaker::new);
        if devices == Devices::Host {
            let commands = commands.clone();
            threads::spawn("gamepads", move || {
                gamepad::watch(|id, event| commands.send(EmulatorCommand::Pad(id, event)).is_ok())
            });
        }
        let worker = Worker::new(shared.clone(), outbox, ctx, speaker.unwrap_or_else(HostSpeaker::silent), script);
        let handle = threads::spawn("emulation", move || worker.run(&inbox));
        Self { thread: Thread { commands, handle: Some(handle) }, shared, reports }
    }

    pub fn send(&self, command: EmulatorCommand) {
        let _ = self.thread.commands.send(command);
    }

    pub fn switch(&self, switches: impl IntoIterator<Item = Switch>) {
        switches.into_iter().for_each(|switch| self.send(EmulatorCommand::Switch(switch)));
    }

    pub fn tap(&self, key: Key) {
        self.switch([Switch::Key(key, true), Switch::Key(key, false)]);
    }

    /// A mouse may report a thousand times a second, so only a slice's first movement wakes the thread.
    pub fn move_mouse(&self, counts: egui::Vec2) {
        if self.shared.add_mouse_counts(counts) {
            self.send(EmulatorCommand::Wake);
        }
    }

    /// `failure` is the heading that an error gets, such as "The state could not be loaded".
    pub fn job(&self, failure: &'static str, job: impl FnOnce(&mut Session) -> JobResult + Send + 'static) {
        self.send(EmulatorCommand::Job(failure, Box::new(job)));
    }

    /// A job that cannot fail and has nothing to say.
    pub fn act(&self, act: impl FnOnce(&mut Session) + Send + 'static) {
        self.job("", |session| {
            act(session);
            Ok(None)
        });
    }

    pub fn next_report(&self) -> Option<EmulatorReport> {
        self.reports.try_recv().ok()
    }

    pub fn status(&self) -> Status {
        self.shared.status().clone()
    }

    pub fn shared(&self) -> Arc<Shared> {
        self.shared.clone()
    }

    /// Stops the thread and saves everything. The warnings and failures that nobody has heard go into `unread`.
    pub fn close(self, unread: &mut Vec<String>) -> Result<(), Error> {
        drop(self.thread);
        let mut hear = |report| {
            if let EmulatorReport::Failed(_, text)
            | EmulatorReport::Message(Message::Warning(text) | Message::Unsaved(text)) = report
            {
                unread.push(text);
            }
        };
        self.reports.try_iter().for_each(&mut hear);
        let Some(shared) = Arc::into_inner(self.shared) else { return Ok(()) };
        let session = shared.into_session();
        session.close_and(|message| hear(EmulatorReport::Message(message)))
    }
}

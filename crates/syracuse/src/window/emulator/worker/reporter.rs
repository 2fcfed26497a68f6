//! Sending news to the window.

use std::sync::mpsc::Sender;
use std::time::Duration;

use syracuse_session::{Message, Session};

use crate::window::emulator::messages::{Details, EmulatorReport};
use crate::window::remark::Remark;

pub struct Reporter {
    reports: Sender<EmulatorReport>,
    ctx: egui::Context,
}

impl Reporter {
    pub fn new(reports: Sender<EmulatorReport>, ctx: egui::Context) -> Self {
        Self { reports, ctx }
    }

    pub fn send(&self, report: EmulatorReport) {
        let _ = self.reports.send(report);
        self.ctx.request_repaint();
    }

    pub fn note(&self, text: String) {
        self.send(EmulatorReport::Remark(Remark::done(text)));
    }

    pub fn warn(&self, text: String) {
        self.send(EmulatorReport::Message(Message::Warning(text)));
    }

    pub fn fail(&self, heading: &'static str, text: String) {
        self.send(EmulatorReport::Failed(heading, text));
    }

    pub fn send_details(&self, session: &Session) {
        self.send(EmulatorReport::Details(Box::new(Details::of(session))));
    }

    pub fn pass_on_messages(&self, session: &mut Session) {
        let messages = session.take_messages();
        // A warning may tell of a disc that has moved to another file.
        if messages.iter().any(|message| matches!(message, Message::Warning(_))) {
            self.send_details(session);
        }
        for message in messages {
            self.send(EmulatorReport::Message(message));
        }
    }

    /// Has the window painted once.
    pub fn status_has_changed(&self) {
        // With no delay at all, egui would paint twice.
        self.ctx.request_repaint_after(Duration::from_nanos(1));
    }
}

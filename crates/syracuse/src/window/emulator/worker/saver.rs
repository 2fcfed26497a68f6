//! Saving a state in a slot, on a thread of its own, without a gap in the sound.

use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use syracuse_session::{Error, Session};

use super::reporter::Reporter;
use crate::window::emulator::messages::NOT_SAVED;
use crate::window::host::threads;

/// A host that cannot get ahead of the clock in this time saves a state without doing so.
const PATIENCE: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct SlotSaver {
    /// The slot in which a state is to be saved once the sound has a lead, and when that was asked for.
    wanted: Option<(u8, Instant)>,
    /// A state on its way to a slot, whose number this is.
    writing: Option<(u8, JoinHandle<Result<(), Error>>)>,
}

impl SlotSaver {
    pub fn ask(&mut self, slot: u8) {
        self.wanted = Some((slot, Instant::now()));
    }

    pub fn is_waiting(&self) -> bool {
        self.wanted.is_some()
    }

    pub fn is_overdue(&self, now: Instant) -> bool {
        self.wanted.is_some_and(|(_, asked)| now - asked > PATIENCE)
    }

    pub fn has_written(&self) -> bool {
        self.writing.as_ref().is_some_and(|(_, writing)| writing.is_finished())
    }

    /// Copies the state that was asked for, if any was, and starts to write it.
    pub fn start(&mut self, session: &mut Session, reporter: &Reporter) {
        let Some((slot, _)) = self.wanted.take() else { return };
        match session.slot_saver(slot) {
            Ok(save) => self.writing = Some((slot, threads::spawn("saving", save))),
            Err(error) => reporter.fail(NOT_SAVED, error.to_string()),
        }
    }

    /// Waits until what was asked for has been written, and says how it went.
    pub fn finish(&mut self, session: &mut Session, reporter: &Reporter) {
        self.start(session, reporter);
        let Some((slot, writing)) = self.writing.take() else { return };
        match writing.join() {
            Ok(Ok(())) => reporter.note(format!("State saved in slot {slot}")),
            Ok(Err(error)) => reporter.fail(NOT_SAVED, error.to_string()),
            Err(_) => reporter.fail(NOT_SAVED, format!("Slot {slot} is as it was. Try again.")),
        }
        reporter.send_details(session);
    }
}

//! Loading states and resetting, and going back on either.

use std::path::PathBuf;

use super::App;
use crate::window::remark::{Offer, Remark};

const NOT_LOADED: &str = "The state could not be loaded";

fn undoable(text: String) -> Option<Remark> {
    Some(Remark::done(text).offering(Offer::UndoLoad))
}

impl App {
    /// `done` is what to say afterwards.
    pub fn load_slot(&mut self, number: u8, done: String) {
        self.views.invited = false;
        self.emulator.job(NOT_LOADED, move |session| {
            if session.slots().iter().all(|saved| saved.number != number) {
                return Ok(Some(Remark::warning(format!("Slot {number} is empty"))));
            }
            session.load_slot(number).map(|()| undoable(done))
        });
    }

    pub(super) fn load_state(&mut self, path: PathBuf) {
        self.views.invited = false;
        let name = path.file_name().unwrap_or_default().display().to_string();
        self.emulator
            .job(NOT_LOADED, move |session| session.load_state(&path).map(|()| undoable(format!("Loaded {name}"))));
    }

    pub(super) fn reset(&self) {
        self.emulator.job("The machine could not be reset", |session| {
            session.timeline_mut().stop_typing();
            session.reset_undoably()?;
            session.debugger_mut().resume();
            Ok(undoable("The machine has been reset".to_owned()))
        });
    }

    pub(super) fn undo_load(&self) {
        self.emulator.job("The load could not be undone", |session| match session.can_undo_load() {
            true => session.undo_load().map(|()| undoable("The machine is back as it was".to_owned())),
            false => Ok(Some(Remark::warning("No state has been loaded, so there is nothing to undo"))),
        });
    }
}

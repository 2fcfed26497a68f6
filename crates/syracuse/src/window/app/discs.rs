//! Changing floppies while the machine runs.

use std::path::PathBuf;

use syracuse_session::{FileKind, Session, holds_a_program, identify};

use super::App;
use crate::window::emulator::Outcome;
use crate::window::remark::{Offer, Remark};

pub const NOT_INSERTED: &str = "The disc could not be inserted";

fn in_first_drive(session: &Session) -> Option<usize> {
    session.discs().iter().position(|disc| disc.drive == Some(0))
}

impl App {
    pub fn is_playing_a_title(&self) -> bool {
        self.own_title().is_some() && !self.status.gauges.has_halted && !self.views.library.is_open
    }

    /// A title that asks for another disc must not lose its game for getting one, nor the desktop its work for getting a
    /// disc to save it on.
    fn would_insert(&self, files: &[PathBuf]) -> bool {
        let is_desktop = self.own_title().is_none() && self.details.rom.path.is_some() && !self.views.library.is_open;
        (self.is_playing_a_title() || (is_desktop && !files.iter().any(|file| holds_a_program(file))))
            && files.iter().all(|file| matches!(identify(file), Ok(FileKind::Floppy)))
    }

    pub fn take_dropped(&mut self, mut files: Vec<PathBuf>) {
        if !self.would_insert(&files) {
            return self.open_files(files);
        }
        files.sort();
        self.emulator.job(NOT_INSERTED, move |session| {
            let put_back = in_first_drive(session);
            let remark = match session.insert_files(0, &files) {
                Ok(index) => Remark::done(format!("{} is in drive 0", session.discs()[index].name)),
                Err(error) => Remark::warning(error.to_string()),
            };
            Ok(Some(remark.offering(Offer::Start { files, put_back })))
        });
    }

    pub(super) fn start_instead(&mut self, files: Vec<PathBuf>, put_back: Option<usize>) {
        // The title that is left should resume with its own disc.
        self.emulator.act(move |session| match put_back {
            Some(index) => _ = session.insert(0, index),
            None => session.eject(0),
        });
        self.open_files(files);
    }

    pub(super) fn next_disc(&self) {
        self.emulator.job(NOT_INSERTED, insert_next_disc);
    }
}

fn insert_next_disc(session: &mut Session) -> Outcome {
    let (discs, present) = (session.discs(), in_first_drive(session));
    let after = present.map_or(0, |at| at + 1);
    let Some(next) = (after..discs.len()).chain(0..after).find(|&index| Some(index) != present) else {
        return Ok(Some(Remark::warning("There is no other disc. Insert one from the Discs menu.")));
    };
    session.insert(0, next).map(|()| Some(Remark::done(format!("{} is in drive 0", discs[next].name))))
}

//! What the window has done to the session, on the emulation thread, and what is then said of it.

use std::path::PathBuf;

use syracuse_debug::adapter::USUAL_PORT;
use syracuse_machine::{Engine, Input, Key, Time};
use syracuse_session::Session;

use super::handle::Emulator;
use super::messages::{JobResult, NOT_SAVED};
use crate::window::remark::{Offer, Remark};

const NOT_LOADED: &str = "The state could not be loaded";
const NOT_INSERTED: &str = "The disc could not be inserted";
const GDB_PORT: u16 = 3333;
/// The system looks for Shift or Ctrl well into its start.
const HELD_AFTER_BREAK: Time = Time::from_secs(4);

/// Running and stopping.
impl Emulator {
    pub fn pause(&self) {
        self.act(|session| session.debugger_mut().pause());
    }

    pub fn resume(&self) {
        self.act(|session| session.debugger_mut().resume());
    }

    pub fn toggle_pause(&self) {
        self.act(|session| match session.debugger_mut() {
            debugger if debugger.is_running() => debugger.pause(),
            debugger => debugger.resume(),
        });
    }

    /// Goes on after a crash, or after a call that the built-in system lacks.
    pub fn carry_on(&self) {
        self.act(Session::carry_on);
    }

    pub fn advance_one_frame(&self) {
        self.job("The machine could not advance", |session| {
            session.debugger_mut().pause();
            session.command("run 1f").map(|_| None)
        });
    }

    pub fn rewind(&self, span: Time) {
        self.act(move |session| _ = session.rewind(span));
    }

    pub fn reset(&self) {
        self.job("The machine could not be reset", |session| {
            session.timeline_mut().stop_typing();
            session.reset_undoably()?;
            session.debugger_mut().resume();
            Ok(undoable("The machine has been reset"))
        });
    }

    pub fn reload(&self) {
        self.job("The program could not be reloaded", |session| {
            session.reload()?;
            Ok(Some(Remark::done("Reloaded")))
        });
    }

    pub fn set_watching(&self, is_watching: bool) {
        self.act(move |session| session.set_watching(is_watching));
    }

    pub fn set_engine(&self, engine: Engine) {
        self.act(move |session| session.set_engine(engine));
    }

    pub fn toggle_gdb(&self) {
        self.job("GDB cannot be listened for", |session| {
            if session.gdb_status().is_some() {
                return Ok((!session.stop_serving_gdb()).then(|| Remark::warning("GDB is connected: detach it first")));
            }
            let port = session.listen_for_gdb(GDB_PORT).or_else(|_| session.listen_for_gdb(0))?;
            Ok(Some(Remark::done(format!("GDB can connect with: target remote 127.0.0.1:{port}"))))
        });
    }

    pub fn toggle_editor(&self) {
        self.job("An editor cannot be listened for", |session| {
            if session.editor_status().is_some() {
                let has_stopped = session.stop_serving_editor();
                return Ok((!has_stopped).then(|| Remark::warning("An editor is attached: disconnect it first")));
            }
            let port = session.listen_for_editor(USUAL_PORT).or_else(|_| session.listen_for_editor(0))?;
            Ok(Some(Remark::done(format!("An editor can attach to port {port}"))))
        });
    }
}

/// States and recordings.
impl Emulator {
    /// `done` is what to say afterwards.
    pub fn load_slot(&self, number: u8, done: String) {
        self.job(NOT_LOADED, move |session| {
            if session.slots().iter().all(|saved| saved.number != number) {
                return Ok(Some(Remark::warning(format!("Slot {number} is empty"))));
            }
            session.load_slot(number).map(|()| undoable(done))
        });
    }

    pub fn load_state(&self, path: PathBuf) {
        let name = path.file_name().unwrap_or_default().display().to_string();
        self.job(NOT_LOADED, move |session| session.load_state(&path).map(|()| undoable(format!("Loaded {name}"))));
    }

    pub fn undo_load(&self) {
        self.job("The load could not be undone", |session| match session.can_undo_load() {
            true => session.undo_load().map(|()| undoable("The machine is back as it was")),
            false => Ok(Some(Remark::warning("No state has been loaded, so there is nothing to undo"))),
        });
    }

    pub fn save_state(&self, path: PathBuf) {
        self.job(NOT_SAVED, move |session| {
            session.save_state(&path)?;
            Ok(Some(Remark::done(format!("State saved as {}", path.display()))))
        });
    }

    pub fn record_input(&self, path: PathBuf) {
        self.job("The recording could not be started", move |session| session.record_input(&path).map(|()| None));
    }

    pub fn stop_recording_input(&self) {
        self.job("The recording could not be saved", |session| {
            session.timeline_mut().stop_recording()?;
            Ok(Some(Remark::done("Recording saved")))
        });
    }

    pub fn stop_replaying(&self) {
        self.act(|session| session.timeline_mut().stop_replaying());
    }
}

/// Discs. One that the session already has is named by its index.
impl Emulator {
    pub fn insert(&self, drive: u8, disc: usize) {
        self.job(NOT_INSERTED, move |session| session.insert(drive, disc).map(|()| None));
    }

    pub fn insert_file(&self, drive: u8, path: PathBuf) {
        self.job(NOT_INSERTED, move |session| session.insert_file(drive, &path).map(|()| None));
    }

    /// Puts the first of them in drive 0, and offers to start them as a title instead.
    pub fn insert_dropped(&self, files: Vec<PathBuf>) {
        self.job(NOT_INSERTED, move |session| {
            let put_back = in_first_drive(session);
            let remark = match session.insert_files(0, &files) {
                Ok(index) => Remark::done(format!("{} is in drive 0", session.discs()[index].name)),
                Err(error) => Remark::warning(error.to_string()),
            };
            Ok(Some(remark.offering(Offer::Start { files, put_back })))
        });
    }

    /// Leaves drive 0 with this disc, or with none, as it was before [`Self::insert_dropped`].
    pub fn put_back(&self, disc: Option<usize>) {
        self.act(move |session| match disc {
            Some(index) => _ = session.insert(0, index),
            None => session.eject(0),
        });
    }

    pub fn insert_next_disc(&self) {
        self.job(NOT_INSERTED, insert_next_disc);
    }

    pub fn eject(&self, drive: u8) {
        self.act(move |session| session.eject(drive));
    }

    pub fn set_write_protected(&self, disc: usize, is_protected: bool) {
        self.act(move |session| session.set_write_protected(disc, is_protected));
    }

    pub fn save_changes_in(&self, folder: PathBuf) {
        self.job("The changes could not be saved there", move |session| {
            session.save_changes_in(&folder)?;
            Ok(Some(Remark::done(format!("The changes are saved in {}", folder.display()))))
        });
    }
}

/// Typing for the user.
impl Emulator {
    pub fn type_text(&self, text: String) {
        self.job("The text could not be typed", move |session| {
            session.timeline_mut().type_text(&text)?;
            Ok(None)
        });
    }

    pub fn press_break_with(&self, modifier: Key) {
        self.act(move |session| {
            let now = session.machine().now();
            for (after, key, down) in [
                (Time::ZERO, modifier, true),
                (Time::from_millis(100), Key::BREAK, true),
                (Time::from_millis(200), Key::BREAK, false),
                (HELD_AFTER_BREAK, modifier, false),
            ] {
                session.timeline_mut().schedule(now + after, Input::Key { key, down });
            }
        });
    }
}

fn undoable(text: impl Into<String>) -> Option<Remark> {
    Some(Remark::done(text).offering(Offer::UndoLoad))
}

fn in_first_drive(session: &Session) -> Option<usize> {
    session.discs().iter().position(|disc| disc.drive == Some(0))
}

fn insert_next_disc(session: &mut Session) -> JobResult {
    let discs = session.discs();
    let present = in_first_drive(session);
    let after = present.map_or(0, |at| at + 1);
    let Some(next) = (after..discs.len()).chain(0..after).find(|&index| Some(index) != present) else {
        return Ok(Some(Remark::warning("There is no other disc. Insert one from the Discs menu.")));
    };
    session.insert(0, next).map(|()| Some(Remark::done(format!("{} is in drive 0", discs[next].name))))
}

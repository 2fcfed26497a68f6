//! Machines that were left and then not resumed, and the one that a loaded state took the place of.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use syracuse_debug::State;
use syracuse_machine::Time;

use crate::error::{Error, Result};
use crate::identify::read_state;
use crate::{Profile, Session, Slot, store};

/// A run shorter than this was perhaps a slip, and is the first to make room.
const BRIEF: Time = Time::from_secs(120);
/// A second load this soon after a first is the same slip, and the way back still leads to before both.
const SECOND_THOUGHTS: Time = Time::from_secs(3);

pub(crate) struct BeforeLoad {
    state: State,
    left: SystemTime,
    had_halted: bool,
    /// The debugger's count of jumps, and the machine's time, just after the load.
    loaded: (u64, Time),
}

impl Session {
    /// Puts a state in an empty slot, or in place of the oldest brief run, or of the oldest. Returns which.
    fn keep_as_earlier(&self, profile: &Profile, state: &[u8], left: SystemTime) -> Result<u8> {
        let places = Slot::EARLIER.map(|number| (number, profile.slot_path(&self.title, number)));
        let holds_it = |(_, path): &&(u8, PathBuf)| {
            let is_as_long = fs::metadata(path).is_ok_and(|file| file.len() == state.len() as u64);
            is_as_long && fs::read(path).is_ok_and(|kept| kept == state)
        };
        if let Some((number, _)) = places.iter().find(holds_it) {
            return Ok(*number);
        }
        let worth = |(_, path): &&(u8, PathBuf)| {
            let is_long = read_state(path).is_ok_and(|state| state.time() >= BRIEF);
            (is_long, fs::metadata(path).and_then(|file| file.modified()).ok())
        };
        let empty = places.iter().find(|(_, path)| !path.exists());
        let (number, path) = empty.or_else(|| places.iter().min_by_key(worth)).expect("there are several places");
        store::write_with_folder(path, state).map_err(|error| Error::writing(path, &error))?;
        let _ = File::options().write(true).open(path).and_then(|file| file.set_modified(left));
        Ok(*number)
    }

    /// Keeps within reach any state that was there to be resumed, and returns its slot.
    pub(crate) fn keep_unresumed(&self, profile: &Profile) -> Result<Option<u8>> {
        let path = profile.resume_path(&self.title);
        let Ok(state) = fs::read(&path) else { return Ok(None) };
        let left = fs::metadata(&path).and_then(|file| file.modified()).unwrap_or_else(|_| SystemTime::now());
        self.keep_as_earlier(profile, &state, left).map(Some)
    }

    /// Lets the way back from a load outlast the session.
    pub(crate) fn keep_before_load(&self, profile: &Profile) -> Result<()> {
        let Some(before) = self.before_load.as_ref().filter(|before| !before.had_halted) else { return Ok(()) };
        self.keep_as_earlier(profile, &before.state.to_bytes(), before.left).map(drop)
    }

    pub(crate) fn load_undoably(&mut self, path: &Path, state: &State) -> Result<()> {
        let (jumps, now, had_halted) = (self.debugger.jumps(), self.machine().now(), self.has_halted);
        let is_fresh = |before: &BeforeLoad| before.loaded.0 == jumps && now < before.loaded.1 + SECOND_THOUGHTS;
        let present = if self.before_load.as_ref().is_some_and(is_fresh) { None } else { Some(self.state()) };
        self.adopt_state(path, state)?;
        let loaded = (self.debugger.jumps(), self.machine().now());
        match (present, &mut self.before_load) {
            (Some(state), _) => {
                self.before_load = Some(BeforeLoad { state, left: SystemTime::now(), had_halted, loaded })
            }
            (None, before) => before.iter_mut().for_each(|before| before.loaded = loaded),
        }
        Ok(())
    }

    pub fn can_undo_load(&self) -> bool {
        self.before_load.is_some()
    }

    /// Goes back to the machine as it was before the last load. That is a load too, so a second call comes forward again.
    pub fn undo_load(&mut self) -> Result<()> {
        let before = self.before_load.take().ok_or_else(|| Error::Other("no state has been loaded".into()))?;
        let undone = self.load_undoably(Path::new("the machine before the load"), &before.state);
        match (&undone, &mut self.before_load) {
            // What was undone must not stand in for this machine if another state is loaded at once.
            (Ok(()), Some(undone)) => undone.loaded.0 = 0,
            _ => self.before_load = Some(before),
        }
        undone
    }
}

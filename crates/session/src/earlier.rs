//! Machines that were left and then not resumed, and the one that a loaded state took the place of.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use syracuse_machine::{Input, Time};
use syracuse_timeline::State;

use crate::error::{Error, Result};
use crate::identify::read_state;
use crate::{Message, Profile, Session, Slot, store};

/// A run shorter than this was perhaps a slip, and is the first to make room.
const BRIEF: Time = Time::from_secs(120);
/// A second load this soon after a first is the same slip, and the way back still leads to before both.
const SECOND_THOUGHTS: Time = Time::from_secs(3);

pub(crate) struct BeforeLoad {
    state: State,
    left: SystemTime,
    had_halted: bool,
    /// It ran only briefly after the load before.
    is_a_try: bool,
    /// `None` once the load has been undone, since what was undone must not stand in for the machine that came back.
    loaded: Option<Loaded>,
}

/// The moment just after a load.
#[derive(Clone, Copy)]
struct Loaded {
    jumps: u64,
    time: Time,
}

impl Session {
    /// Puts a state in an empty slot, or in place of the oldest brief run, or of the oldest. Returns which.
    fn keep_among(&self, slots: &[u8], profile: &Profile, state: &[u8], left: SystemTime) -> Result<u8> {
        let places: Vec<_> = slots.iter().map(|&number| (number, profile.slot_path(&self.title, number))).collect();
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
        self.keep_among(&Slot::EARLIER, profile, &state, left).map(Some)
    }

    /// Lets the way back from a load outlast the next load, or the session.
    pub(crate) fn keep_before_load(&self, profile: &Profile) -> Result<()> {
        let Some(before) = self.before_load.as_ref().filter(|before| !before.had_halted) else { return Ok(()) };
        let slots = if before.is_a_try { &Slot::TRIES[..] } else { &Slot::EARLIER };
        self.keep_among(slots, profile, &before.state.to_bytes(), before.left).map(drop)
    }

    /// Whether the machine has run for `span` since the load that `before` is the way back from, if there is one.
    fn has_run_since(&self, before: Option<&BeforeLoad>, span: Time) -> bool {
        let loaded = before.and_then(|before| before.loaded).filter(|loaded| loaded.jumps == self.timeline.jumps());
        loaded.is_none_or(|loaded| self.machine().now() >= loaded.time + span)
    }

    /// Presses the reset button, and keeps the way back as for a load.
    pub fn reset_undoably(&mut self) -> Result<()> {
        self.undoably(|session| {
            session.input(Input::Reset);
            Ok(())
        })
    }

    /// Does something that puts an end to the machine as it is.
    pub(crate) fn undoably(&mut self, load: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let is_new = self.has_run_since(self.before_load.as_ref(), SECOND_THOUGHTS);
        let is_a_try = !self.has_run_since(self.before_load.as_ref(), BRIEF);
        let had_halted = self.has_halted;
        let present = is_new.then(|| self.state());
        load(self)?;
        if let Some(state) = present {
            self.let_go_of_before_load();
            let left = SystemTime::now();
            self.before_load = Some(BeforeLoad { state, left, had_halted, is_a_try, loaded: None });
        }
        let loaded = Loaded { jumps: self.timeline.jumps(), time: self.machine().now() };
        self.before_load.iter_mut().for_each(|before| before.loaded = Some(loaded));
        Ok(())
    }

    fn let_go_of_before_load(&mut self) {
        if let Some(Err(error)) = self.options.profile.as_ref().map(|profile| self.keep_before_load(profile)) {
            self.media.messages.push(Message::Warning(error.to_string()));
        }
    }

    pub fn can_undo_load(&self) -> bool {
        self.before_load.is_some()
    }

    /// Goes back to the machine as it was before the last load. That is a load too, so a second call comes forward again.
    pub fn undo_load(&mut self) -> Result<()> {
        let before = self.before_load.take().ok_or_else(|| Error::Other("no state has been loaded".into()))?;
        let is_a_try = !self.has_run_since(Some(&before), BRIEF);
        let undone =
            self.undoably(|session| session.adopt_state(Path::new("the machine before the load"), &before.state));
        match (&undone, &mut self.before_load) {
            (Ok(()), Some(undone)) => {
                undone.loaded = None;
                undone.is_a_try = is_a_try;
            }
            _ => self.before_load = Some(before),
        }
        undone
    }
}

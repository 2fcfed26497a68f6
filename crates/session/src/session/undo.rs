//! The way back to the machine that a loaded state, or a reset, took the place of.

use std::path::Path;
use std::time::SystemTime;

use syracuse_machine::Time;
use syracuse_timeline::State;

use super::Session;
use crate::report::{Error, Message, Result};
use crate::settings::Profile;
use crate::states::{BRIEF, Slot, keep_among};

/// A second load this soon after a first is taken to be correcting it, so undoing goes back to before both.
const SECOND_THOUGHTS: Time = Time::from_secs(3);

pub(super) struct BeforeLoad {
    state: State,
    left: SystemTime,
    had_halted: bool,
    /// It ran only briefly after the load before.
    is_a_try: bool,
    /// `None` once the load has been undone, so that the next load, however soon, keeps the machine that came back.
    loaded: Option<Loaded>,
}

/// The moment just after a load.
#[derive(Clone, Copy)]
struct Loaded {
    jumps: u64,
    time: Time,
}

impl Session {
    /// Saves in a slot the machine from before the last load, so that it outlasts the next load, or the session.
    pub(super) fn keep_before_load(&self, profile: &Profile) -> Result<()> {
        let Some(before) = self.before_load.as_ref().filter(|before| !before.had_halted) else { return Ok(()) };
        let slots = if before.is_a_try { &Slot::TRIES[..] } else { &Slot::EARLIER };
        keep_among(profile, &self.title, slots, &before.state.to_bytes(), before.left).map(drop)
    }

    /// Whether the machine has run for `span` since the load that `before` is the way back from, if there is one.
    fn has_run_since(&self, before: Option<&BeforeLoad>, span: Time) -> bool {
        let loaded = before.and_then(|before| before.loaded).filter(|loaded| loaded.jumps == self.timeline.jumps());
        loaded.is_none_or(|loaded| self.machine().now() >= loaded.time + span)
    }

    /// Presses the reset button, and keeps the way back as for a load.
    pub fn reset_undoably(&mut self) -> Result<()> {
        self.undoably(Self::reset)
    }

    /// Does a load or a reset, keeping the machine as it is now for [`undo_load`](Self::undo_load).
    pub(super) fn undoably(&mut self, load: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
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
            self.discs.messages.push(Message::Warning(error.to_string()));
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

//! Saving and loading states, and making and playing recordings.

use std::io::Write;

use syracuse_machine::Machine;

use super::Timeline;
use crate::error::{Error, Result};
use crate::journal::Journal;
use crate::state::{Labels, Recorder, Recording, State};

impl Timeline {
    pub fn save_state(&self, labels: Labels) -> State {
        let scheduled = self.scheduled.iter().cloned().collect();
        State::new(&self.machine, labels, self.journal.cursor.held_keys, scheduled)
    }

    /// Swaps the machine for the state's, which must have had the same ROM. A recording starts to play.
    ///
    /// After an error, nothing has changed.
    pub fn load_state(&mut self, state: &State) -> Result<()> {
        self.replace_machine(state.restore(&self.machine)?);
        self.take_up_input(state);
        Ok(())
    }

    /// As [`load_state`](Self::load_state), with the ROM, firmware and podules of `template`.
    pub fn load_state_on(&mut self, state: &State, template: &Machine) -> Result<()> {
        self.replace_machine(state.restore(template)?);
        self.take_up_input(state);
        Ok(())
    }

    /// A new timeline that starts from a state, with the ROM, firmware and podules of `template`.
    pub fn from_state(state: &State, template: &Machine) -> Result<Self> {
        let mut timeline = Self::new(state.restore(template)?);
        timeline.take_up_input(state);
        timeline.jumps = 1;
        Ok(timeline)
    }

    /// Gives a state's machine the keys that it was holding, and the input that was still to come.
    fn take_up_input(&mut self, state: &State) {
        match state.recording.clone() {
            Some(Recording { changes, answers, ending }) => {
                self.journal = Journal::new(state.held_keys, changes, answers);
                self.journal.catch_up(&mut self.machine);
                self.replay = Some(ending).filter(|ending| !ending.position.is_reached(&self.machine));
            }
            None => {
                self.journal = Journal::new(state.held_keys, Vec::new(), Vec::new());
                state.scheduled.iter().for_each(|(time, input)| self.schedule(*time, input.clone()));
            }
        }
    }

    /// Records to `file` everything that enters the machine from now on. The history starts again here.
    pub fn start_recording(&mut self, name: String, file: Box<dyn Write + Send>, labels: Labels) -> Result<()> {
        self.stop_recording()?;
        // Input that is still to come goes into the journal when its time comes, so the state leaves it out.
        let state = State::new(&self.machine, labels, self.journal.cursor.held_keys, Vec::new());
        let recorder = Recorder::start(name, file, &state, &self.journal, &self.machine)?;
        self.forget_future();
        self.history.clear();
        self.journal.forget_before(self.journal.cursor);
        self.recorder = Some(recorder);
        Ok(())
    }

    /// The name that the recording which is being made was given.
    pub fn recording_name(&self) -> Option<&str> {
        self.recorder.as_ref().map(|recorder| recorder.name.as_str())
    }

    /// Adds to the recording if that is due. Call it often, while the machine is paused too.
    ///
    /// What cannot be written is tried again by later calls, and only the first failure in a row is an error.
    pub fn keep_recording_saved(&mut self) -> Result<()> {
        match &mut self.recorder {
            Some(recorder) => recorder.keep_saved(&self.journal, &self.machine),
            None => self.unfinished_recording.take().map_or(Ok(()), Err),
        }
    }

    /// Completes the recording, if one is being made.
    pub fn stop_recording(&mut self) -> Result<()> {
        self.recorder.take().map_or(Ok(()), |recorder| recorder.stop(&self.journal, &self.machine))
    }

    pub fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    /// Whether a recording is playing, during which [`input`](Self::input) is ignored.
    pub fn is_replaying(&self) -> bool {
        self.replay.is_some()
    }

    /// Takes over from a recording where it has got to.
    pub fn stop_replaying(&mut self) {
        if self.is_replaying() {
            self.forget_future();
        }
    }

    /// Ends a replay that has reached its recording's end, and fails if the machine is not as it was recorded.
    pub fn check_end_of_replay(&mut self) -> Result<()> {
        let Some(ending) = self.replay.take_if(|ending| ending.position.is_reached(&self.machine)) else {
            return Ok(());
        };
        self.note_fork();
        if ending.matches(&self.machine) { Ok(()) } else { Err(Error::ReplayStrayed) }
    }
}

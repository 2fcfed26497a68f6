//! Input recordings: a state, then the journal of the run that followed it.
//!
//! The journal goes into the file in stretches as the run goes on, so a kill loses only the last moments. The file is
//! never rewritten: after a rewind, the next stretch says how much of the journal before it still stands.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use syracuse_machine::{Limit, Machine, Time};

use crate::container::{self, Layout};
use crate::debugger::Debugger;
use crate::error::{Error, Result, refuse};
use crate::files::{self, Files, Output, Stream};
use crate::journal::{Answer, Change, Count, Journal, Position};
use crate::state::Labels;
use crate::task::{Goal, Task};
use crate::text::sha256;

/// The host's time between stretches, which leaves room for the owner to be late and still save every second.
const SAVE_INTERVAL: Duration = Duration::from_millis(400);
/// The machine's time between stretches, which is the shorter when it runs faster than life.
const SAVE_SPAN: Time = Time::from_millis(500);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Recording {
    pub changes: Vec<(Position, Change)>,
    pub answers: Vec<Answer>,
    pub ending: Ending,
}

/// Enough of a machine to tell whether a replay arrived at the same one.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Ending {
    pub position: Position,
    registers: [u32; 15],
    /// Only where a recording was stopped, since it is too dear for every stretch.
    ram_sha256: Option<String>,
}

/// One addition to the file.
#[derive(Serialize, Deserialize)]
struct Stretch {
    /// How much of the journal so far comes before this.
    follows: Count,
    changes: Vec<(Position, Change)>,
    answers: Vec<Answer>,
    ending: Ending,
}

impl Ending {
    fn in_passing(machine: &Machine) -> Self {
        let registers = std::array::from_fn(|number| machine.cpu().reg(number as _));
        Self { position: Position::of(machine), registers, ram_sha256: None }
    }

    fn at_stop(machine: &Machine) -> Self {
        Self { ram_sha256: Some(sha256(machine.ram())), ..Self::in_passing(machine) }
    }

    pub(crate) fn is_stop(&self) -> bool {
        self.ram_sha256.is_some()
    }

    fn matches(&self, machine: &Machine) -> bool {
        let here = Self::in_passing(machine);
        let has_same_ram = self.ram_sha256.as_ref().is_none_or(|hash| *hash == sha256(machine.ram()));
        self.position == here.position && self.registers == here.registers && has_same_ram
    }
}

impl Recording {
    pub(crate) fn from_stretches<'a>(blocks: impl Iterator<Item = &'a [u8]>) -> Result<Self> {
        let mut changes = Vec::new();
        let mut answers = Vec::new();
        let mut ending = None;
        for block in blocks {
            let stretch: Stretch = container::unpack(block)?;
            if stretch.follows.changes > changes.len() || stretch.follows.answers > answers.len() {
                return Err(container::damaged("a part of it is missing"));
            }
            changes.truncate(stretch.follows.changes);
            changes.extend(stretch.changes);
            answers.truncate(stretch.follows.answers);
            answers.extend(stretch.answers);
            ending = Some(stretch.ending);
        }
        Ok(Self { changes, answers, ending: ending.ok_or_else(container::cut_short)? })
    }
}

pub(crate) struct Recorder {
    path: PathBuf,
    file: Box<dyn Stream>,
    /// What the file has yet to take. It stays here while the host's disc is full.
    backlog: Vec<u8>,
    is_failing: bool,
    /// Where the journal stood when the recording started.
    start: Count,
    /// How far the stretches so far agree with the journal.
    saved: Count,
    /// Where the last stretch ended.
    saved_position: Position,
    /// The last stretch ends in a future that has been forgotten.
    is_outdated: bool,
    saved_at: Instant,
}

impl Recorder {
    /// Notes that the journal has forgotten all that came after `count`.
    pub(crate) fn forget_after(&mut self, count: Count, position: Position) {
        let standing = self.saved.earlier(count);
        self.is_outdated |= standing != self.saved || position < self.saved_position;
        self.saved = standing;
    }

    fn is_due(&self, count: Count, position: Position) -> bool {
        let has_gone_back = self.is_outdated || position < self.saved_position;
        let has_news = count != self.saved || position != self.saved_position || !self.backlog.is_empty();
        let has_run_far = position.time >= self.saved_position.time + SAVE_SPAN;
        has_gone_back || has_run_far || (has_news && self.saved_at.elapsed() >= SAVE_INTERVAL)
    }

    /// Brings the file up to the journal's cursor.
    fn add_stretch(&mut self, journal: &Journal, ending: Ending) -> Result<()> {
        let from = self.saved.earlier(journal.count());
        let (changes, answers) = journal.since(from);
        self.saved = journal.count();
        self.saved_position = ending.position;
        self.saved_at = Instant::now();
        self.is_outdated = false;
        let stretch = Stretch { follows: from.beyond(self.start), changes, answers, ending };
        container::append_block(&mut self.backlog, &stretch);
        self.write_backlog().map_err(|cause| Error::writing(&self.path, cause))
    }

    /// Unlike `write_all`, this knows after a failure how far it got.
    fn write_backlog(&mut self) -> io::Result<()> {
        while !self.backlog.is_empty() {
            match self.file.write(&self.backlog) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(written) => drop(self.backlog.drain(..written)),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        self.file.flush()
    }
}

impl Debugger {
    /// Records everything that enters the machine from now on. The history starts again here.
    pub fn start_recording(&mut self, path: &Path, labels: Labels, files: &dyn Files) -> Result<()> {
        if self.recorder.as_ref().is_some_and(|recorder| recorder.path == path) {
            self.stop_recording()?;
        }
        let file = files::create(files, path, Output::Recording)?;
        self.stop_recording()?;

        let mut backlog = container::header(Layout::ManyBlocks);
        container::append_block(&mut backlog, &self.save_state(labels).without_scheduled_input());
        let mut recorder = Recorder {
            path: path.to_owned(),
            file,
            backlog,
            is_failing: false,
            start: self.journal.count(),
            saved: self.journal.count(),
            saved_position: self.position(),
            is_outdated: false,
            saved_at: Instant::now(),
        };
        recorder.add_stretch(&self.journal, Ending::in_passing(&self.machine))?;

        self.forget_future();
        self.history.clear();
        self.journal.forget_before(self.journal.cursor);
        self.recorder = Some(recorder);
        Ok(())
    }

    /// Adds to the recording's file if that is due. Call it often, while the machine is paused too.
    ///
    /// What cannot be written is tried again by later calls, and only the first failure in a row is an error.
    pub fn keep_recording_saved(&mut self) -> Result<()> {
        let position = self.position();
        let Some(recorder) = &mut self.recorder else { return Ok(()) };
        if !recorder.is_due(self.journal.count(), position) {
            return Ok(());
        }
        let result = recorder.add_stretch(&self.journal, Ending::in_passing(&self.machine));
        let was_failing = std::mem::replace(&mut recorder.is_failing, result.is_err());
        if was_failing { Ok(()) } else { result }
    }

    /// Completes the recording, if one is being made.
    pub fn stop_recording(&mut self) -> Result<()> {
        let Some(mut recorder) = self.recorder.take() else { return Ok(()) };
        recorder.add_stretch(&self.journal, Ending::at_stop(&self.machine))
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

    pub(crate) fn play_to_end(&mut self) -> Result<()> {
        if !self.is_replaying() {
            refuse!("no recording is playing: open one, or use 'load-state FILE', first");
        }
        self.task = Some(Task::new(Goal::EndOfRecording, Limit::NONE));
        Ok(())
    }

    /// Says whether no recording is playing any more, and fails if one has just ended anywhere but where it should.
    pub(crate) fn check_end_of_recording(&mut self) -> Result<bool> {
        let Some(ending) = self.replay.take_if(|ending| ending.position.time <= self.machine.now()) else {
            return Ok(self.replay.is_none());
        };
        self.note_turn();
        if !ending.matches(&self.machine) {
            return Err(Error::failed(
                "the replay did not end as the recording did: play it with the version of Syracuse that made it",
            ));
        }
        Ok(true)
    }
}

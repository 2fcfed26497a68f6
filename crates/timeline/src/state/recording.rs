//! Input recordings: a state, then the journal of the run that followed it.
//!
//! The journal goes into the file in stretches as the run goes on, so a kill loses only the last moments. The file is
//! never rewritten: after a rewind, the next stretch says how much of the journal before it still stands.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use syracuse_machine::{Machine, Time};

use super::container::{self, Layout, sha256};
use crate::error::{Error, Result};
use crate::journal::{Answer, Change, Count, Journal, Position};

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

    pub(crate) fn matches(&self, machine: &Machine) -> bool {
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
                return Err(Error::Damaged("a part of it is missing"));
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
    /// What messages call the file.
    pub name: String,
    file: Box<dyn Write + Send>,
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
    /// Writes the state that the recording starts from, and a first, empty stretch.
    pub(crate) fn start(
        name: String,
        file: Box<dyn Write + Send>,
        state: &impl Serialize,
        journal: &Journal,
        machine: &Machine,
    ) -> Result<Self> {
        let mut backlog = container::header(Layout::ManyBlocks);
        container::append_block(&mut backlog, state);
        let mut recorder = Self {
            name,
            file,
            backlog,
            is_failing: false,
            start: journal.count(),
            saved: journal.count(),
            saved_position: Position::of(machine),
            is_outdated: false,
            saved_at: Instant::now(),
        };
        recorder.add_stretch(journal, Ending::in_passing(machine))?;
        Ok(recorder)
    }

    /// Adds a stretch if one is due. Only the first failure in a row is an error.
    pub(crate) fn keep_saved(&mut self, journal: &Journal, machine: &Machine) -> Result<()> {
        if !self.is_due(journal.count(), Position::of(machine)) {
            return Ok(());
        }
        let result = self.add_stretch(journal, Ending::in_passing(machine));
        let was_failing = std::mem::replace(&mut self.is_failing, result.is_err());
        if was_failing { Ok(()) } else { result }
    }

    pub(crate) fn stop(mut self, journal: &Journal, machine: &Machine) -> Result<()> {
        self.add_stretch(journal, Ending::at_stop(machine))
    }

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
        self.write_backlog()
            .map_err(|cause| Error::RecordingNotWritten { name: self.name.clone(), cause: cause.to_string() })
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

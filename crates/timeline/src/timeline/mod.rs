//! The owner of the machine, through which everything reaches it.

mod discs;
mod input;
mod running;
mod states;
mod travel;
mod typing;

use std::collections::VecDeque;
use std::sync::Arc;

use syracuse_machine::{Input, Key, Machine, Notice, Stops, Time};
use syracuse_media::floppy::Floppy;

use self::running::Switches;
pub use self::travel::{Search, Store};
use crate::error::Error;
use crate::history::History;
use crate::journal::{Journal, Position};
use crate::state::{Ending, Recorder};

/// A *line* of history is one run of the machine. Input that is given in the past *forks* a new line from there, and
/// the future of the old one is forgotten.
pub struct Timeline {
    machine: Machine,
    journal: Journal,
    history: History,
    /// The furthest that this line of history has run.
    frontier: Position,
    /// The floppies that were in the drives at the last fork, until the owner has taken note.
    fork: Option<Vec<Floppy>>,
    /// Where the started program ended on this line, and its return code.
    exit: Option<(Position, i32)>,
    jumps: u64,
    pokes: u64,

    /// Inputs that are still to come, soonest first.
    scheduled: VecDeque<(Time, Input)>,
    /// When each key that was typed in the history came up again, earliest first.
    typed_releases: VecDeque<(Time, Key)>,
    pasting_until: Time,
    has_had_input: bool,
    reset_cycles_power: bool,
    rom_after_reset: Option<Arc<[u8]>>,

    recorder: Option<Recorder>,
    /// Why a recording could not be completed when its machine was replaced, until that has been reported.
    unfinished_recording: Option<Error>,
    /// Where the recording that is playing should end.
    replay: Option<Ending>,

    /// What the machine was last told to stop at.
    stops: Option<Stops>,
    switches: Switches,
    audio: Vec<[i16; 2]>,
    captured_audio: Vec<[i16; 2]>,
    notices: Vec<Notice>,
}

impl Timeline {
    pub fn new(machine: Machine) -> Self {
        let mut timeline = Self {
            frontier: Position::of(&machine),
            machine,
            journal: Journal::default(),
            history: History::new(),
            fork: None,
            exit: None,
            jumps: 0,
            pokes: 0,
            scheduled: VecDeque::new(),
            typed_releases: VecDeque::new(),
            pasting_until: Time::ZERO,
            has_had_input: false,
            reset_cycles_power: false,
            rom_after_reset: None,
            recorder: None,
            unfinished_recording: None,
            replay: None,
            stops: None,
            switches: Switches::default(),
            audio: Vec::new(),
            captured_audio: Vec::new(),
            notices: Vec::new(),
        };
        timeline.apply_switches();
        timeline
    }

    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    pub fn position(&self) -> Position {
        Position::of(&self.machine)
    }

    /// The started program's, if it has ended by now.
    pub fn return_code(&self) -> Option<i32> {
        self.exit.filter(|(end, _)| *end <= self.position()).map(|(_, code)| code)
    }

    /// Starts afresh with another machine. An input recording ends here.
    pub fn replace_machine(&mut self, machine: Machine) {
        if let Err(error) = self.stop_recording() {
            self.unfinished_recording = Some(error);
        }
        self.frontier = Position::of(&machine);
        self.machine = machine;
        self.journal = Journal::default();
        self.history.clear();
        self.fork = None;
        self.exit = None;
        self.scheduled.clear();
        self.typed_releases.clear();
        self.pasting_until = Time::ZERO;
        self.replay = None;
        self.rom_after_reset = None;
        self.stops = None;
        self.apply_switches();
        self.jumps += 1;
    }

    /// A number that changes whenever the machine is swapped for an earlier or another one, floppies and all.
    pub fn jumps(&self) -> u64 {
        self.jumps
    }

    /// Whether the machine has been given a key, a click or a disc, or has been swapped for another.
    pub fn has_been_used(&self) -> bool {
        self.has_had_input || self.jumps > 0
    }
}

/// A last resort: [`Timeline::stop_recording`] can report what went wrong.
impl Drop for Timeline {
    fn drop(&mut self) {
        _ = self.stop_recording();
    }
}

//! A host whose discs follow the machine back in time.

use syracuse_machine::{Host, Input, Limit, NoHost, Request, Stop, Stops, Time};
use syracuse_media::floppy::Floppy;

use crate::debugger::Debugger;

/// The machine's calls on its host are numbered from 0, since it was switched on or its state was loaded. A machine
/// that has gone back and taken another turn uses the same numbers again.
pub trait Rewindable: Host {
    /// The next call has this number. Any that had it or a later one were on a line of history that has been left.
    fn expect_call(&mut self, _number: usize) {}

    /// The journal has answered a call, with success. The host has had it before, unless a recording is playing.
    fn repeat(&mut self, _number: usize, _request: &Request<'_>) {}

    /// The first call that the host can still take back. The history does not reach back past it.
    fn earliest_call(&self) -> usize {
        0
    }
}

impl Rewindable for NoHost {}

const DRIVES: u8 = 4;

impl Debugger {
    /// Whether the machine is going over its own past, or playing a recording.
    pub fn is_repeating(&self) -> bool {
        self.position() < self.frontier || self.is_replaying()
    }

    /// The latest time that this line of history has reached.
    pub fn furthest(&self) -> Time {
        self.frontier.time
    }

    /// How many calls the machine has made on its host.
    pub fn calls_so_far(&self) -> usize {
        self.journal.count().answers
    }

    /// As [`calls_so_far`](Self::calls_so_far), with those of the future that it came back from.
    pub fn calls_in_line(&self) -> usize {
        self.journal.calls_in_line()
    }

    /// How often it has been switched off and on.
    pub fn power_cycles(&self) -> u32 {
        self.journal.cursor.power_cycles
    }

    /// Says whether the reset button is to switch the machine off and on, as it must while the system's memory of a
    /// disc is wrong: RISC OS keeps its maps and directories through an ordinary reset.
    pub fn set_reset_cycles_power(&mut self, cycles_power: bool) {
        self.reset_cycles_power = cycles_power;
    }

    /// Notes that the machine has stopped repeating, and is on a line of its own from here.
    pub(crate) fn note_turn(&mut self) {
        let in_drives = (0..DRIVES).filter_map(|drive| self.machine.board().floppy(drive));
        self.turn = Some(in_drives.cloned().collect());
    }

    /// If the machine has set off on a new line of history since the last call, the floppies that it then held.
    pub fn take_turn(&mut self) -> Option<Vec<Floppy>> {
        self.turn.take()
    }

    /// The floppies that the recording which is playing has yet to insert.
    pub fn floppies_to_come(&self) -> Vec<Floppy> {
        let inserted = |input: &Input| match input {
            Input::InsertFloppy { disc, .. } => Some(Floppy::clone(disc)),
            _ => None,
        };
        self.journal.inputs_to_come().filter_map(inserted).collect()
    }

    /// Runs until a time, or a halt, with no regard to the task or to breakpoints.
    pub fn run_unwatched(&mut self, host: &mut dyn Rewindable, until: Time) {
        self.arm(Stops::default());
        while self.machine.now() < until {
            let stop = self.run_piece(host, Limit::time(until));
            // Neither a sound file that is full nor a replay that has strayed is a reason to stop here.
            let _ = self.check_end_of_recording();
            if matches!(stop, Ok(Stop::Halted)) {
                break;
            }
        }
    }
}

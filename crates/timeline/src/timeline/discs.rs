//! What the owner of the discs needs to know, to keep them in step with a machine that can go back in time.

use syracuse_machine::{Input, Time};
use syracuse_media::floppy::Floppy;

use super::Timeline;

const DRIVES: u8 = 4;

impl Timeline {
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
    pub(super) fn note_fork(&mut self) {
        let in_drives = (0..DRIVES).filter_map(|drive| self.machine.board().floppy(drive));
        self.fork = Some(in_drives.cloned().collect());
    }

    /// If the machine has set off on a new line of history since the last call, the floppies that it then held.
    pub fn take_fork(&mut self) -> Option<Vec<Floppy>> {
        self.fork.take()
    }

    /// The floppies that the recording which is playing has yet to insert.
    pub fn floppies_to_come(&self) -> Vec<Floppy> {
        let inserted = |input: &Input| match input {
            Input::InsertFloppy { disc, .. } => Some(Floppy::clone(disc)),
            _ => None,
        };
        self.journal.inputs_to_come().filter_map(inserted).collect()
    }
}

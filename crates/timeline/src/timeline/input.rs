//! Changes from outside the machine. Each goes into the journal, so that rewinds and recordings have it too.

use std::sync::Arc;

use syracuse_machine::{Input, Key, Time};

use super::Timeline;
use crate::journal::Change;
use crate::register::Register;

impl Timeline {
    /// Takes effect now, unless a recording is playing. In the past, it starts a new line of history.
    pub fn input(&mut self, input: Input) {
        if self.is_replaying() {
            return;
        }
        let input = if matches!(input, Input::Reset) && self.reset_cycles_power { Input::PowerCycle } else { input };
        if matches!(input, Input::Reset | Input::PowerCycle) {
            self.bring_in_rom();
            self.exit = None;
        }
        // Modifier keys do not count, since they come with the host's own shortcuts too.
        let is_ordinary_key = matches!(&input, Input::Key { key, .. } if !key.is_modifier());
        self.has_had_input |= is_ordinary_key || matches!(input, Input::InsertFloppy { .. });
        self.change(Change::Input(input));
    }

    /// Names the ROM image that the next reset is to bring in, if this machine then has another. That is how a machine
    /// from an older state comes to run today's built-in system. A recording's own resets are left as they are.
    pub fn set_rom_after_reset(&mut self, image: Arc<[u8]>) {
        self.rom_after_reset = Some(image);
    }

    fn bring_in_rom(&mut self) {
        if let Some(image) = self.rom_after_reset.clone().filter(|image| image[..] != self.machine.rom()[..]) {
            self.change(Change::Input(Input::ReplaceRom(image.to_vec().into())));
        }
    }

    /// Takes effect when the machine reaches `at`.
    pub fn schedule(&mut self, at: Time, input: Input) {
        self.scheduled.insert(self.scheduled.partition_point(|(time, _)| *time <= at), (at, input));
    }

    /// The keys and mouse buttons that the machine believes are down.
    pub fn held_keys(&self) -> Vec<Key> {
        (0..128).filter(|code| self.journal.cursor.held_keys >> code & 1 != 0).map(Key).collect()
    }

    /// Writes to RAM, taking over from any recording that is playing.
    pub fn poke(&mut self, address: u32, bytes: Vec<u8>) {
        self.pokes += 1;
        self.change(Change::Poke { address, bytes });
    }

    /// A number that changes with each [`poke`](Self::poke).
    pub fn pokes(&self) -> u64 {
        self.pokes
    }

    /// Sets a register, taking over from any recording that is playing.
    pub fn set_register(&mut self, register: Register, value: u32) {
        self.change(Change::Set { register, value });
    }

    fn change(&mut self, change: Change) {
        self.forget_future();
        self.journal.make(change, &mut self.machine);
    }

    pub(super) fn forget_future(&mut self) {
        if self.is_repeating() {
            self.note_fork();
            self.abandon_typing();
        }
        self.frontier = self.position();
        self.exit.take_if(|(end, _)| *end > self.frontier);
        self.replay = None;
        self.journal.forget_future();
        if let Some(recorder) = &mut self.recorder {
            recorder.forget_after(self.journal.count(), self.frontier);
        }
        self.history.forget_after(self.frontier);
    }
}

//! Deciding which shipped description, if any, is that of the program in memory.
//!
//! A program is first known by every byte of its code. From then on it is still itself with the words that the user has
//! patched, and with a few others, which a recording or the program itself may change.

use std::collections::BTreeSet;

use syracuse_machine::{Machine, Time};

use super::description::Description;
use super::shipped;

const MOST_CHANGED_WORDS: usize = 16;
/// A longer write is taken for the loading of something else.
const LONGEST_PATCH: usize = 1024;
/// How often memory is looked at while the machine runs.
const GLANCE_INTERVAL: Time = Time::from_millis(250);

#[derive(Clone, Default)]
pub(super) struct Recognition {
    /// The one that the user asked for by name.
    chosen: Option<&'static Description>,
    /// That of the file which the machine was started with. It serves until its program has come and gone.
    expected: Option<&'static Description>,
    /// The instruction count when a program was first found since the last reset.
    first_found: Option<u64>,
    last_found: Option<Sighting>,
    /// The addresses of the words that the user has written.
    patched: BTreeSet<u32>,
    /// What the latest look at memory gave.
    found_or_awaited: Option<&'static Description>,
    looked_at: Time,
}

#[derive(Clone)]
struct Sighting {
    description: &'static Description,
    /// Each stretch of its code, with its address.
    code: Vec<(u32, Vec<u8>)>,
}

impl Recognition {
    pub fn description(&self) -> Option<&'static Description> {
        self.chosen.or(self.found_or_awaited)
    }

    pub fn choose(&mut self, description: Option<&'static Description>) {
        self.chosen = description;
    }

    /// Starts afresh with a program that is yet to be loaded.
    pub fn expect(&mut self, file: &[u8]) {
        let expected = shipped::of_file(file);
        *self = Self { chosen: self.chosen, expected, found_or_awaited: expected, ..Self::default() };
    }

    pub fn note_patch(&mut self, address: u32, length: usize) {
        if length <= LONGEST_PATCH {
            self.patched.extend((address & !3..address.saturating_add(length as u32)).step_by(4));
        }
    }

    pub fn is_due(&self, machine: &Machine) -> bool {
        let now = machine.now();
        now < self.looked_at || now - self.looked_at >= GLANCE_INTERVAL || machine.memc().rom_overlay()
    }

    pub fn look(&mut self, machine: &Machine) {
        self.looked_at = machine.now();
        // Just after a reset, the expected program is on its way again.
        if machine.memc().rom_overlay() {
            self.first_found = None;
        }
        let now = machine.instructions();
        let found = self.find(machine);
        if found.is_some() {
            self.first_found = Some(self.first_found.map_or(now, |first| first.min(now)));
        }
        let is_awaited = self.first_found.is_none_or(|first| now < first);
        self.found_or_awaited = found.or(self.expected.filter(|_| is_awaited));
    }

    fn find(&mut self, machine: &Machine) -> Option<&'static Description> {
        if !self.last_found.as_ref().is_some_and(|sighting| sighting.is_still_there(machine, &self.patched)) {
            let sight =
                |description: &'static Description| Some(Sighting { description, code: description.code_in(machine)? });
            self.last_found = Some(shipped::candidates_in(machine).find_map(sight)?);
        }
        self.last_found.as_ref().map(|sighting| sighting.description)
    }
}

impl Sighting {
    fn is_still_there(&self, machine: &Machine, patched: &BTreeSet<u32>) -> bool {
        let mut changed = 0;
        let mut now = Vec::new();
        for (start, then) in &self.code {
            now.resize(then.len(), 0);
            if !machine.peek_bytes(*start, &mut now) {
                return false;
            }
            if now != *then {
                let words = (*start..).step_by(4).zip(now.chunks(4).zip(then.chunks(4)));
                changed += words.filter(|(address, (now, then))| now != then && !patched.contains(address)).count();
            }
        }
        changed <= MOST_CHANGED_WORDS
    }
}

//! Which code has been translated, and forgetting it when memory or its mapping changes.
//!
//! Runs of translated code reach each other only through one table of entries, by logical address and privilege,
//! so nothing is ever patched: a run is retired by clearing its entries.

use std::collections::{HashMap, HashSet};

use syracuse_arm::Cpu;

use super::runtime::{Exit, Runtime};
use super::translate::{Source, Translation, translate};
use crate::hardware::Hardware;
use crate::hardware::memory::{ADDRESS_SPACE, PAGE, Use};

/// A word that has been rewritten this many times while translated is left to the interpreter.
const VOLATILE: u8 = 3;
/// More words than this changed at once are a new program, not one that modifies itself.
const BULK_WRITE: usize = 64;
/// A run this short goes on over code that is already translated, rather than pay for a jump to it.
const OVERLAP: usize = 24;
const WORDS: usize = ADDRESS_SPACE as usize / 4;

/// What code is translated for.
#[derive(Clone, Copy)]
pub(super) struct CodeAddress {
    pub address: u32,
    privileged: bool,
}

impl CodeAddress {
    #[inline(always)]
    pub fn of(cpu: &Cpu) -> Self {
        Self { address: cpu.pc(), privileged: cpu.is_privileged() }
    }
}

/// Consecutive instructions from one page.
struct Run {
    address: u32,
    privileged: bool,
    /// Where the first instruction is in the store.
    offset: u32,
    /// For each instruction, its entry if it starts a block, else zero.
    entries: Vec<u32>,
    /// How many words past the last instruction are prefetched when a store executes.
    guards: u32,
    /// The page is mapped where it was when the run was translated.
    installed: bool,
}

impl Run {
    fn holds(&self, place: CodeAddress) -> bool {
        place.privileged == self.privileged && place.address.wrapping_sub(self.address) < 4 * self.entries.len() as u32
    }

    fn covers(&self, offset: u32) -> bool {
        (self.offset..self.offset + 4 * self.entries.len() as u32).contains(&offset)
    }

    /// Runs can overlap, so each takes only empty slots, and empties only its own.
    fn set_installed(&mut self, table: &mut [u32], installed: bool) {
        if std::mem::replace(&mut self.installed, installed) != installed {
            for (slot, entry) in table[slot(self.address, self.privileged)..].iter_mut().zip(&self.entries) {
                if *slot == if installed { 0 } else { *entry } {
                    *slot = if installed { *entry } else { 0 };
                }
            }
        }
    }

    fn mark(&self, hardware: &mut Hardware, marked: bool) {
        hardware.memory.mark(self.offset as usize, self.entries.len() + self.guards as usize, marked);
    }
}

#[inline(always)]
fn slot(address: u32, privileged: bool) -> usize {
    usize::from(privileged) * WORDS + address as usize / 4 % WORDS
}

pub(super) struct Library {
    runtime: Runtime,
    /// Zero where there is no code. Only the parts that are used take up host memory.
    table: Box<[u32]>,
    /// By logical page. Those of a task that is swapped out are kept for its return.
    runs: HashMap<u32, Vec<Run>>,
    /// The logical pages that have had runs from each page of the store.
    aliases: HashMap<u32, Vec<u32>>,
    /// By offset into the store.
    rewrites: HashMap<u32, u8>,
    /// The offsets of loops that look idle but are not.
    busy_loops: HashSet<u32>,
    /// The host would not let the buffer be changed, so nothing is translated.
    is_broken: bool,
}

impl Library {
    pub fn new(cpu: &mut Cpu, hardware: &mut Hardware) -> Option<Self> {
        hardware.memory.clear_marks();
        hardware.memory.changes = Default::default();
        Some(Self {
            runtime: Runtime::new(cpu, hardware)?,
            table: vec![0; 2 * WORDS].into(),
            runs: HashMap::new(),
            aliases: HashMap::new(),
            rewrites: HashMap::new(),
            busy_loops: HashSet::new(),
            is_broken: false,
        })
    }

    #[inline(always)]
    pub fn entry(&self, place: CodeAddress) -> u32 {
        self.table[slot(place.address, place.privileged)]
    }

    #[inline(always)]
    pub fn enter(&mut self, entry: u32, cpu: &mut Cpu, hardware: &mut Hardware) -> Exit {
        self.runtime.enter(entry, &self.table, cpu, hardware)
    }

    /// Makes runs that between them hold all of `places` that can be translated.
    #[inline(never)]
    pub fn translate(&mut self, hardware: &mut Hardware, places: &[CodeAddress], uses_device: &dyn Fn(u32) -> bool) {
        let mut fresh: Vec<Run> = Vec::new();
        for place in places {
            if self.is_broken || self.entry(*place) != 0 || fresh.iter().rev().any(|run| run.holds(*place)) {
                continue;
            }
            let Some((run, code)) = self.translate_run(hardware, *place, uses_device) else { continue };
            if !self.runtime.stage(&code) {
                return self.clear(hardware);
            }
            fresh.push(run);
        }
        if !fresh.is_empty() && !self.runtime.commit() {
            return self.clear(hardware);
        }
        for mut run in fresh {
            run.set_installed(&mut self.table, true);
            run.mark(hardware, true);
            let aliases = self.aliases.entry(run.offset / PAGE).or_default();
            if !aliases.contains(&(run.address / PAGE)) {
                aliases.push(run.address / PAGE);
            }
            self.runs.entry(run.address / PAGE).or_default().push(run);
        }
    }

    fn translate_run(
        &self,
        hardware: &Hardware,
        CodeAddress { address, privileged }: CodeAddress,
        uses_device: &dyn Fn(u32) -> bool,
    ) -> Option<(Run, Vec<u8>)> {
        let (offset, words) = hardware.memory.code_from(address, privileged)?;
        let offset = offset as u32;
        let wanted = |index: usize| {
            let ahead = 4 * index as u32;
            (index < OVERLAP || self.table[slot(address + ahead, privileged)] == 0)
                && !hardware.probes.breaks_at(address + ahead)
                && self.rewrites.get(&(offset + ahead)).is_none_or(|count| *count < VOLATILE)
        };
        let is_busy = |index: usize| self.busy_loops.contains(&(offset + 4 * index as u32));
        let source = Source { address, privileged, words, wanted: &wanted, is_busy: &is_busy, uses_device };
        let Translation { code, entries, guards } = translate(&source, hardware, self.runtime.layout())?;
        Some((Run { address, privileged, offset, entries, guards, installed: false }, code))
    }

    /// Has the loop at `top` translated again, as an ordinary one.
    pub fn note_busy_loop(&mut self, hardware: &mut Hardware, top: CodeAddress) {
        if let Some(offset) = hardware.memory.translate(top.address, Use::Fetch, top.privileged) {
            self.busy_loops.insert(offset as u32);
            self.forget(hardware, &[offset as u32], true);
        }
    }

    #[inline(never)]
    pub fn take_changes(&mut self, hardware: &mut Hardware) {
        let mut changes = std::mem::take(&mut hardware.memory.changes);
        if changes.setup {
            return self.clear(hardware);
        }
        let bulk = changes.rewritten.len() > BULK_WRITE;
        changes.rewritten.sort_unstable();
        for words in changes.rewritten.chunk_by(|a, b| a / PAGE == b / PAGE) {
            self.forget(hardware, words, bulk);
        }
        if changes.all_remapped {
            self.runs.values_mut().for_each(|runs| reinstall(runs, &mut self.table, hardware));
        }
        for page in &changes.remapped {
            if let Some(runs) = self.runs.get_mut(page) {
                reinstall(runs, &mut self.table, hardware);
            }
        }
        // The lists go back empty, so that they need not be allocated again.
        changes.rewritten.clear();
        changes.remapped.clear();
        hardware.memory.changes.rewritten = changes.rewritten;
        hardware.memory.changes.remapped = changes.remapped;
    }

    /// Retires the runs that hold any of `words`, which are in one page.
    fn forget(&mut self, hardware: &mut Hardware, words: &[u32], bulk: bool) {
        let aliases = self.aliases.get(&(words[0] / PAGE)).map_or(&[][..], Vec::as_slice);
        for page in aliases {
            let Some(runs) = self.runs.get_mut(page) else { continue };
            runs.retain_mut(|run| {
                let Some(word) = words.iter().find(|word| run.covers(**word)) else { return true };
                let count = self.rewrites.entry(*word).or_default();
                *count = if bulk { 0 } else { count.saturating_add(1) };
                run.set_installed(&mut self.table, false);
                run.mark(hardware, false);
                false
            });
        }
        // Runs can share words, through another logical address or as guards.
        aliases.iter().filter_map(|page| self.runs.get(page)).flatten().for_each(|run| run.mark(hardware, true));
    }

    fn clear(&mut self, hardware: &mut Hardware) {
        for mut run in self.runs.drain().flat_map(|(_, runs)| runs) {
            run.set_installed(&mut self.table, false);
            run.mark(hardware, false);
        }
        self.aliases.clear();
        self.rewrites.clear();
        self.busy_loops.clear();
        self.is_broken = !self.runtime.clear(hardware);
    }
}

/// Makes the table show those of a logical page's runs that came from the memory now mapped there.
fn reinstall(runs: &mut [Run], table: &mut [u32], hardware: &Hardware) {
    let is_mapped =
        |run: &Run| hardware.memory.translate(run.address, Use::Fetch, run.privileged) == Some(run.offset as usize);
    runs.iter_mut().filter(|run| !is_mapped(run)).for_each(|run| run.set_installed(table, false));
    runs.iter_mut().filter(|run| is_mapped(run)).for_each(|run| run.set_installed(table, true));
}

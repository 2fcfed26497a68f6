//! The fast engine on x86-64: hot code is translated, and all else is left to the interpreter.
//!
//! A block of translated code starts only if the countdown will let its last instruction start; otherwise the
//! interpreter runs up to the deadline. Whatever is unusual (an abort, a watched page, a write to code) makes it leave
//! just before that instruction, having changed nothing. It does not keep the pipeline: it is entered only when the
//! pipeline agrees with memory, and it never writes to a word that would have been prefetched.
#![expect(clippy::useless_conversion, reason = "dynasm converts every register number that is not a literal")]

mod alu;
mod blocks;
mod bus;
mod calls;
mod conditions;
mod devices;
mod emitter;
mod guards;
mod jumps;
mod library;
mod routines;
mod runtime;
mod timing;
mod transfer;
mod translate;

use syracuse_arm::{Cpu, Pipeline, psr};

use super::interpreter::idle::{Verdict, pass_loop};
use super::interpreter::portable;
use super::interpreter::reference::has_ended;
use crate::Limit;
use crate::hardware::Hardware;
use library::{CodeAddress, Library};
use runtime::Exit;

/// An instruction joins the queue for translation when it has been interpreted this many times.
const WARM: u8 = 20;
/// The whole queue is translated when one has been interpreted this many times, since changing the protection of
/// the code buffer costs more than translating a run.
const HOT: u8 = 40;
const LONGEST_QUEUE: usize = 1024;
/// Addresses share counters, which at worst translates something early.
const COUNTERS: usize = 1 << 16;

pub(crate) struct Native {
    library: Library,
    heat: Box<[u8; COUNTERS]>,
    /// By counter, whether the instruction reached a device when it was last interpreted.
    used_device: Box<[bool; COUNTERS]>,
    queue: Vec<CodeAddress>,
    /// The interpreter finished the last slice, from the start of a block.
    was_cut_short: bool,
}

impl Native {
    /// `None` where the host refuses memory that can be executed.
    pub fn new(cpu: &mut Cpu, hardware: &mut Hardware) -> Option<Self> {
        Some(Self {
            library: Library::new(cpu, hardware)?,
            heat: vec![0; COUNTERS].try_into().ok()?,
            used_device: vec![false; COUNTERS].try_into().ok()?,
            queue: Vec::new(),
            was_cut_short: false,
        })
    }

    /// As [`portable::run_slice`].
    #[inline(never)]
    pub fn run_slice(&mut self, cpu: &mut Cpu, hardware: &mut Hardware, limit: &Limit) {
        // The last slice may have ended inside a block, and the rest of that is not worth a run of its own.
        let mut is_resuming = std::mem::take(&mut self.was_cut_short);
        loop {
            let entry = self.find(cpu, hardware, !is_resuming);
            is_resuming &= entry == 0;
            if entry != 0 && !cpu.accepts(hardware.interrupts) && prefetched(cpu, hardware) == *cpu.pipeline_mut() {
                let exit = self.library.enter(entry, cpu, hardware);
                if matches!(exit, Exit::Jump | Exit::Idle) {
                    refill_pipeline(cpu, hardware);
                } else {
                    *cpu.pipeline_mut() = prefetched(cpu, hardware);
                }
                cpu.interrupt(hardware, hardware.interrupts & hardware.interrupts_sampled);
                if has_ended(cpu, hardware) {
                    return;
                }
                match exit {
                    Exit::Unusual => portable::step(cpu, hardware),
                    Exit::Short => {
                        self.was_cut_short = true;
                        return portable::run_slice(cpu, hardware, limit);
                    }
                    Exit::Idle => self.pass_loop(cpu, hardware, limit),
                    Exit::Jump | Exit::Next => continue,
                }
            } else {
                let place = CodeAddress::of(cpu);
                hardware.has_used_device = false;
                portable::step(cpu, hardware);
                self.used_device[counter(place.address)] = hardware.has_used_device;
                is_resuming &= cpu.pc() == place.address + 4;
            }
            if has_ended(cpu, hardware) {
                return;
            }
        }
    }

    #[inline(never)]
    fn pass_loop(&mut self, cpu: &mut Cpu, hardware: &mut Hardware, limit: &Limit) {
        let top = CodeAddress::of(cpu);
        match pass_loop(cpu, hardware, limit) {
            Verdict::Idle if !has_ended(cpu, hardware) => portable::run_slice(cpu, hardware, limit),
            Verdict::Busy => self.library.note_busy_loop(hardware, top),
            _ => {}
        }
    }

    /// The next instruction's entry in the library, which is zero unless there is code for it.
    #[inline(always)]
    fn find(&mut self, cpu: &Cpu, hardware: &mut Hardware, warms: bool) -> u32 {
        let place = CodeAddress::of(cpu);
        if hardware.memory.changes.any() {
            self.library.take_changes(hardware);
        }
        let entry = self.library.entry(place);
        if entry == 0 && warms {
            let heat = &mut self.heat[counter(place.address)];
            *heat += 1;
            if matches!(*heat, WARM | HOT) {
                self.enqueue(place, hardware);
            }
        }
        entry
    }

    #[inline(never)]
    fn enqueue(&mut self, place: CodeAddress, hardware: &mut Hardware) {
        self.queue.push(place);
        if self.heat[counter(place.address)] == HOT || self.queue.len() == LONGEST_QUEUE {
            self.library.translate(hardware, &self.queue, &|address| self.used_device[counter(address)]);
            self.queue.drain(..).for_each(|place| self.heat[counter(place.address)] = 0);
        }
    }
}

#[inline(always)]
fn counter(address: u32) -> usize {
    address as usize / 4 % COUNTERS
}

/// Finishes a jump, at its cost.
#[inline(never)]
fn refill_pipeline(cpu: &mut Cpu, hardware: &mut Hardware) {
    cpu.set_pc(cpu.pc());
    cpu.fill_pipeline(hardware);
}

/// What the pipeline would hold if it were filled now.
#[inline(always)]
fn prefetched(cpu: &Cpu, hardware: &Hardware) -> Pipeline {
    match hardware.memory.code_from(cpu.pc(), cpu.is_privileged()) {
        Some((_, [a, b, c, ..])) => {
            let word = |bytes: &[u8; 4]| Some(u32::from_le_bytes(*bytes));
            [word(a), word(b), word(c)].into()
        }
        _ => prefetched_slowly(cpu, hardware).into(),
    }
}

#[cold]
fn prefetched_slowly(cpu: &Cpu, hardware: &Hardware) -> [Option<u32>; 3] {
    [0, 4, 8].map(|ahead| hardware.instruction_at((cpu.pc() + ahead) & psr::PC, cpu.is_privileged()))
}

//! The calls that led to PC, across SWIs, interrupts and changes of mode.
//!
//! Each frame's caller comes from the compiler's tables if there are any, else from a [`forecast`] of its return, else
//! from a [`search`] of its stack.

mod chunks;
mod effort;
mod forecast;
mod frame;
mod known;
mod search;
mod site;
mod walk;

use std::collections::HashSet;

use syracuse_arm::Mode;
use syracuse_arm::psr::PC as PC_MASK;
use syracuse_machine::{Caller, Machine};
use syracuse_riscos::swi;

use self::effort::Effort;
pub use self::frame::{CallFrame, EnteredBy, Link};
use self::known::{Flags, Known, Origin, Value};
use self::site::{Reach, Site, instruction, reach};
use super::flow::{end_of_text, is_write_s, sets_mode};
use super::system::vector;
use crate::dwarf::Scope;
use crate::symbols::Symbols;

const MOST_FRAMES: usize = 10_000;
/// What a routine need not preserve.
const SCRATCH_REGISTERS: [usize; 5] = [0, 1, 2, 3, 12];
/// A compiler stacks the return address among this many words at the top of its frame.
const SAVED_REGISTERS: u32 = 20;

struct Unwinder<'a> {
    machine: &'a Machine,
    symbols: &'a Symbols,
    firmware_callers: Vec<Caller>,
    effort: Effort,
    /// The places from which no return has been found. Endless recursion has the same one in every frame.
    dead_ends: HashSet<u32>,
}

/// A frame's caller.
struct Unwound {
    site: Site,
    /// As it will be when the caller goes on.
    known: Known,
    /// The return address.
    link: Value,
}

/// The routines that led here, innermost first. There is always one.
pub fn call_frames(machine: &Machine, symbols: &Symbols) -> Vec<CallFrame> {
    innermost_frames(machine, symbols, MOST_FRAMES)
}

/// As [`call_frames`], but it gives up after about this many.
pub(crate) fn innermost_frames(machine: &Machine, symbols: &Symbols, most: usize) -> Vec<CallFrame> {
    let firmware_callers = machine.firmware_callers();
    let mut unwinder =
        Unwinder { machine, symbols, firmware_callers, effort: Effort::default(), dead_ends: HashSet::new() };
    let mut known = Known::of(machine);
    let mut frame = unwinder.frame(known.pc, &known, Link::Pc);
    frame.registers[15] = Some(known.pc | machine.cpu().psr());
    let mut frames = Vec::new();
    let mut seen = HashSet::new();
    while frames.len() < most
        && let Some(caller) = unwinder.caller(&frame, &known)
        && !unwinder.effort.is_spent()
        && seen.insert((caller.known.pc, caller.known.mode, caller.known.word(13), caller.known.word(14)))
    {
        frames.push(CallFrame {
            entered_by: caller.site.entered_by,
            routine: frame.routine.or(caller.site.routine),
            ..frame
        });
        (frame, known) = unwinder.outer_frame(caller);
    }
    frames.push(frame);
    join_system_frames(frames, symbols)
}

/// Whether the instruction before the address is a call, so that it could be a return address.
pub(crate) fn follows_call(machine: &Machine, address: u32) -> bool {
    Site::before(machine, address).is_some()
}

/// Makes one frame of the system's own calls, unless there is no program to be more interested in.
fn join_system_frames(frames: Vec<CallFrame>, symbols: &Symbols) -> Vec<CallFrame> {
    if frames.iter().all(|frame| frame.is_in_system(symbols) && frame.link != Link::System) {
        return frames;
    }
    let mut joined: Vec<CallFrame> = Vec::new();
    for frame in frames {
        let is_inner_part = |last: &&mut CallFrame| last.entered_by == EnteredBy::Call && last.is_in_system(symbols);
        match joined.last_mut().filter(is_inner_part) {
            Some(last) if frame.is_in_system(symbols) => {
                (last.entered_by, last.routine) = (frame.entered_by, frame.routine)
            }
            _ => joined.push(frame),
        }
    }
    joined
}

impl Unwinder<'_> {
    /// The call that the firmware will go on with, if guest code returns to this address.
    fn held_by_firmware(&self, address: u32) -> Option<&Caller> {
        self.firmware_callers.iter().find(|caller| caller.returns_to.contains(&address))
    }

    fn frame(&self, pc: u32, known: &Known, link: Link) -> CallFrame {
        let routine = self.symbols.debug_info().and_then(|info| info.function_at(pc)).map(|function| function.entry);
        CallFrame { pc, registers: known.registers(), routine, entered_by: EnteredBy::Call, link }
    }

    fn outer_frame(&self, Unwound { site, mut known, link }: Unwound) -> (CallFrame, Known) {
        match site.entered_by {
            EnteredBy::Call => known.set(14, None),
            EnteredBy::Swi(_) | EnteredBy::Exception => known.set_in(Mode::Supervisor, 14, None),
            EnteredBy::Interrupt => {}
        }
        if matches!(site.entered_by, EnteredBy::Swi(number) if number & !swi::X == swi::OS_EnterOS) {
            known.mode = Mode::Supervisor;
        }
        let link = match link.origin {
            Origin::Memory(address) => Link::Memory(address),
            Origin::Firmware => Link::System,
            _ => Link::R14,
        };
        let mut frame = self.frame(site.address, &known, link);
        if matches!(site.entered_by, EnteredBy::Call | EnteredBy::Swi(_)) {
            known.flags = Flags::ANY;
            SCRATCH_REGISTERS.into_iter().for_each(|number| frame.registers[number] = None);
        }
        (frame, known)
    }

    fn caller(&mut self, frame: &CallFrame, known: &Known) -> Option<Unwound> {
        if self.held_by_firmware(known.pc).is_some_and(|caller| !caller.will_return) {
            return None;
        }
        self.caller_at_vector(known)
            .or_else(|| self.caller_by_tables(frame, known))
            .or_else(|| self.caller_by_forecast(known))
            .or_else(|| search::caller(self, known))
    }

    fn caller_by_forecast(&mut self, known: &Known) -> Option<Unwound> {
        if self.dead_ends.contains(&known.pc) {
            return None;
        }
        let found = forecast::caller(self, known);
        if found.is_none() {
            self.dead_ends.insert(known.pc);
        }
        found
    }

    /// Whether what was called from the site can get to the address.
    fn leads_to(&self, site: &Site, goal: u32) -> Reach {
        site.routine.map_or(Reach::Perhaps, |routine| reach(self.machine, routine, goal, &self.effort))
    }

    /// An exception has just been taken, so R14 is as the processor left it.
    fn caller_at_vector(&self, known: &Known) -> Option<Unwound> {
        let link = known.get(14)?;
        let (entered_by, distance, resumes_after) = match (known.pc, known.mode) {
            (vector::SWI, Mode::Supervisor) => {
                let word = instruction(self.machine, link.word.wrapping_sub(4) & PC_MASK)?;
                (EnteredBy::Swi(word & 0x00FF_FFFF), 4, 4)
            }
            (vector::UNDEFINED, Mode::Supervisor) => (EnteredBy::Exception, 4, 4),
            (vector::PREFETCH_ABORT, Mode::Supervisor) => (EnteredBy::Exception, 4, 0),
            (vector::DATA_ABORT | vector::ADDRESS_EXCEPTION, Mode::Supervisor) => (EnteredBy::Exception, 8, 0),
            // The IRQ vector may run on into the next, having changed the mode.
            (vector::FIQ, _) if instruction(self.machine, vector::IRQ).is_some_and(sets_mode) => return None,
            (vector::IRQ, Mode::Irq) | (vector::FIQ, Mode::Fiq) => (EnteredBy::Interrupt, 4, 0),
            _ => return None,
        };
        let site = Site::new(link.word.wrapping_sub(distance) & PC_MASK, entered_by);
        let mut known = known.clone();
        known.restore(link.word);
        known.pc = site.address + resumes_after;
        if resumes_after > 0 && instruction(self.machine, site.address).is_some_and(is_write_s) {
            known.pc = end_of_text(self.machine, known.pc);
        }
        Some(Unwound { site, known, link })
    }

    fn caller_by_tables(&self, frame: &CallFrame, known: &Known) -> Option<Unwound> {
        let scope = Scope { machine: self.machine, pc: frame.pc, registers: frame.registers };
        let registers = self.symbols.debug_info()?.caller(&scope)?;
        let (r15, top, bottom) = (registers[15]?, registers[13]?, known.word(13)?);
        let site = Site::before(self.machine, r15 & PC_MASK).filter(|site| site.entered_by == EnteredBy::Call)?;
        let mut slots =
            (1..=SAVED_REGISTERS).map_while(|words| top.checked_sub(4 * words).filter(|slot| *slot >= bottom));
        let origin =
            slots.find(|slot| instruction(self.machine, *slot) == Some(r15)).map_or(Origin::Register, Origin::Memory);
        let mut known = known.clone();
        known.pc = r15 & PC_MASK;
        for (number, word) in (0..).zip(registers) {
            known.set(number, word.map(|word| Value::new(word, Origin::Register)));
        }
        Some(Unwound { site, known, link: Value::new(r15, origin) })
    }
}

//! Everything that can stop the machine: addresses, memory, SWIs, exceptions, chip registers and the raster.

use syracuse_arm::Exception;
use syracuse_arm::psr::PC as PC_MASK;
use syracuse_machine::{Chip, ChipWrite, Machine, Stop, Stops, Watch};

use crate::error::{Result, refuse};
use crate::inspect::{Expression, register_name};
use crate::symbols::Symbols;

/// What stands for the command of a breakpoint that GDB has set.
pub(crate) const SET_BY_GDB: &str = "(set by GDB)";

pub(crate) const EXCEPTIONS: [(&str, Exception); 8] = [
    ("reset", Exception::Reset),
    ("undefined", Exception::Undefined),
    ("swi", Exception::Swi),
    ("prefetch", Exception::PrefetchAbort),
    ("data", Exception::DataAbort),
    ("address", Exception::Address),
    ("irq", Exception::Irq),
    ("fiq", Exception::Fiq),
];

#[derive(Clone, Debug)]
pub struct Breakpoint {
    pub number: u32,
    pub enabled: bool,
    /// How often it has been met with its condition true.
    pub hits: u64,
    /// The command that set it.
    pub command: String,
    pub(crate) trigger: Trigger,
    pub(crate) options: BreakpointOptions,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BreakpointOptions {
    pub condition: Option<Expression>,
    /// Hits before this one are only counted.
    pub first_hit: u64,
    /// Printed in place of stopping: text, each piece followed by a value.
    pub log: Option<Vec<(String, Option<Expression>)>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Trigger {
    Address(u32),
    Access(Watch),
    /// A write that leaves the memory different from `seen`.
    Change {
        start: u32,
        seen: Vec<u8>,
    },
    Swi(Option<u32>),
    /// A bit for each kind, by the number of its vector.
    Exceptions(u8),
    Chip(Chip, Option<u32>),
    RasterLine(u32),
}

pub(crate) struct Hit {
    pub number: u32,
    pub message: String,
    pub only_logs: bool,
    /// The address accessed, for a watchpoint.
    pub watched: Option<u32>,
}

#[derive(Default)]
pub(crate) struct Breakpoints {
    pub all: Vec<Breakpoint>,
    last_number: u32,
    /// The last one to stop the machine.
    pub last_hit: Option<Hit>,
}

impl Breakpoint {
    pub(crate) fn is_from_gdb(&self) -> bool {
        self.command == SET_BY_GDB
    }

    /// The instruction that it waits for, if it is of that kind.
    pub fn address(&self) -> Option<u32> {
        if let Trigger::Address(address) = self.trigger { Some(address) } else { None }
    }
}

impl Breakpoints {
    pub(crate) fn add(&mut self, command: String, trigger: Trigger, options: BreakpointOptions) -> u32 {
        self.last_number += 1;
        self.all.push(Breakpoint { number: self.last_number, enabled: true, hits: 0, command, trigger, options });
        self.last_number
    }

    pub(crate) fn numbered(&mut self, number: u32) -> Result<&mut Breakpoint> {
        match self.all.iter_mut().find(|breakpoint| breakpoint.number == number) {
            Some(breakpoint) => Ok(breakpoint),
            None => refuse!("there is no breakpoint {number}: 'breakpoints' lists them"),
        }
    }

    pub(crate) fn remove(&mut self, unwanted: impl Fn(&Breakpoint) -> bool) {
        self.all.retain(|breakpoint| !unwanted(breakpoint));
    }

    /// Notes what watched memory holds, after it has been altered by anything but running.
    pub(crate) fn look_again(&mut self, machine: &Machine) {
        for breakpoint in &mut self.all {
            if let Trigger::Change { start, seen } = &mut breakpoint.trigger {
                machine.peek_bytes(*start, seen);
            }
        }
    }

    /// What the machine must stop at for every breakpoint to be checked.
    pub(crate) fn stops(&self, machine: &Machine) -> Stops {
        let mut stops = Stops::default();
        let mut raster_lines = Vec::new();
        for breakpoint in self.all.iter().filter(|breakpoint| breakpoint.enabled) {
            match &breakpoint.trigger {
                Trigger::Address(address) => stops.breakpoints.push(*address),
                Trigger::Access(watch) => stops.watches.push(*watch),
                Trigger::Change { start, seen } => {
                    stops.watches.push(Watch { start: *start, length: seen.len() as u32, read: false, write: true });
                }
                Trigger::Swi(_) => stops.exceptions |= 1 << Exception::Swi as u8,
                Trigger::Exceptions(kinds) => stops.exceptions |= kinds,
                Trigger::Chip(..) => stops.chip_writes = true,
                Trigger::RasterLine(line) => raster_lines.push(*line),
            }
        }
        // The machine takes one line at a time: the next that the beam will come to.
        stops.raster_line = raster_lines.into_iter().min_by_key(|line| (*line <= machine.beam().1, *line));
        stops
    }

    /// The breakpoints that are met, conditions and all, where the machine has stopped.
    pub(crate) fn hits(&mut self, stop: &Stop, has_moved: bool, machine: &Machine, symbols: &Symbols) -> Vec<Hit> {
        let mut hits = Vec::new();
        for Breakpoint { number, trigger, options, .. } in self.all.iter_mut().filter(|breakpoint| breakpoint.enabled) {
            let mut stops = std::iter::once(stop).chain(machine.further_stops());
            let Some(stop) = stops.find(|stop| trigger.is_met(stop, has_moved, machine)) else { continue };
            let described = || trigger.describe(*number, stop, machine, symbols);
            let (message, only_logs) =
                match (options.condition.as_ref().map(|test| test.evaluate(machine)), &options.log) {
                    (Some(Ok(0)), _) => continue,
                    (Some(Err(error)), _) => (format!("{}; its condition failed: {error}", described()), false),
                    (_, Some(pieces)) => (log_line(pieces, machine), true),
                    (_, None) => (described(), false),
                };
            let watched = match (&*trigger, stop) {
                (Trigger::Access(Watch { start, .. }) | Trigger::Change { start, .. }, Stop::Watch { address, .. }) => {
                    Some(*address.max(start))
                }
                _ => None,
            };
            hits.push(Hit { number: *number, message, only_logs, watched });
        }
        hits
    }
}

fn log_line(pieces: &[(String, Option<Expression>)], machine: &Machine) -> String {
    let shown = |value: &Expression| value.evaluate(machine).map_or("?".to_owned(), |value| format!("&{value:08X}"));
    pieces.iter().map(|(text, value)| format!("{text}{}", value.as_ref().map(shown).unwrap_or_default())).collect()
}

/// The address and number of the SWI that the processor has just taken.
fn swi_taken(machine: &Machine) -> (u32, u32) {
    let address = machine.cpu().banked_reg(syracuse_arm::Mode::Supervisor, 14).wrapping_sub(4) & PC_MASK;
    (address, machine.peek(address).unwrap_or(0) & 0xFF_FFFF)
}

impl Trigger {
    fn is_met(&mut self, stop: &Stop, has_moved: bool, machine: &Machine) -> bool {
        match (self, stop) {
            (Self::Address(address), _) => has_moved && machine.cpu().pc() == *address,
            (Self::Access(watch), Stop::Watch { address, write, .. }) => {
                let overlaps = address | 3 >= watch.start && address & !3 < watch.start + watch.length;
                overlaps && if *write { watch.write } else { watch.read }
            }
            (Self::Change { start, seen }, Stop::Watch { write: true, .. }) => {
                let mut now = seen.clone();
                machine.peek_bytes(*start, &mut now);
                std::mem::replace(seen, now) != *seen
            }
            (Self::Swi(wanted), Stop::Exception(Exception::Swi)) => {
                wanted.is_none_or(|wanted| (wanted ^ swi_taken(machine).1) & !syracuse_riscos::swi::X == 0)
            }
            (Self::Exceptions(kinds), Stop::Exception(kind)) => *kinds >> *kind as u8 & 1 != 0,
            (Self::Chip(wanted, only), Stop::ChipWrite(ChipWrite { chip, register, .. })) => {
                wanted == chip && only.is_none_or(|only| only == *register)
            }
            (Self::RasterLine(line), Stop::RasterLine) => machine.beam().1 == *line,
            _ => false,
        }
    }

    fn describe(&self, number: u32, stop: &Stop, machine: &Machine, symbols: &Symbols) -> String {
        let here = symbols.place(machine.cpu().pc());
        match (self, stop) {
            (Self::Access(_) | Self::Change { .. }, Stop::Watch { address, write, old, new, pc }) => {
                let (address, pc) = (symbols.place(*address), symbols.place(*pc));
                match write {
                    true => format!("Watchpoint {number}: {address} written at {pc}, &{old:08X} to &{new:08X}"),
                    false => format!("Watchpoint {number}: {address} read at {pc}, &{new:08X}"),
                }
            }
            (Self::Swi(_), _) => {
                let (address, swi) = swi_taken(machine);
                let name = syracuse_riscos::swi::name(swi).unwrap_or_else(|| format!("&{swi:X}"));
                format!("Breakpoint {number}: SWI {name} from {}", symbols.place(address))
            }
            (Self::Exceptions(_), Stop::Exception(kind)) => {
                let link = symbols.place(machine.cpu().reg(14) & PC_MASK);
                format!("Breakpoint {number}: {} exception, R14 is {link}", EXCEPTIONS[*kind as usize].0)
            }
            (Self::Chip(..), Stop::ChipWrite(ChipWrite { chip, register, value })) => {
                let register = register_name(*chip, *register);
                format!("Breakpoint {number}: {register} set to &{value:X}, before {here}")
            }
            (Self::RasterLine(line), _) => format!("Breakpoint {number}: raster line {line}, at {here}"),
            _ => format!("Breakpoint {number} at {here}"),
        }
    }
}

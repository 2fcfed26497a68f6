//! What a breakpoint waits for.

use syracuse_arm::Exception;
use syracuse_arm::psr::PC as PC_MASK;
use syracuse_basic::inspect::Inspector;
use syracuse_machine::{Chip, ChipWrite, Machine, Stop, Stops, Watch};

use crate::basic::{self, BasicStop};
use crate::inspect::register_name;
use crate::symbols::Symbols;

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

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Trigger {
    Address(u32),
    /// Each copy of a source line's code.
    Line(Vec<u32>),
    Basic(BasicStop),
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

/// The address and number of the SWI that the processor has just taken.
fn swi_taken(machine: &Machine) -> (u32, u32) {
    let address = machine.cpu().banked_reg(syracuse_arm::Mode::Supervisor, 14).wrapping_sub(4) & PC_MASK;
    (address, machine.peek(address).unwrap_or(0) & 0xFF_FFFF)
}

/// What has just made a watched access: the instruction at `pc`, or a line of BASIC.
pub(super) fn accessor(pc: u32, machine: &Machine, symbols: &Symbols) -> String {
    let basic = machine.pause().and_then(|_| Inspector::of(machine));
    let line = basic.and_then(|basic| basic::describe_line(&basic, basic.last_statement()));
    line.unwrap_or_else(|| symbols.place(pc))
}

impl Trigger {
    pub(super) fn addresses(&self) -> &[u32] {
        match self {
            Self::Address(address) => std::slice::from_ref(address),
            Self::Line(addresses) => addresses,
            _ => &[],
        }
    }

    /// Whether BASIC is running, and has no such line or routine.
    pub(crate) fn is_astray(&self, machine: &Machine) -> bool {
        let Self::Basic(stop) = self else { return false };
        Inspector::of(machine).is_some_and(|basic| basic.is_in_control() && stop.is_astray(&basic))
    }

    /// Has a watchpoint cover other memory.
    pub(super) fn move_to(&mut self, address: u32, length: u32, machine: &Machine) {
        match self {
            Self::Access(watch) => (watch.start, watch.length) = (address, length),
            Self::Change { start, seen } => {
                (*start, *seen) = (address, vec![0; length as usize]);
                machine.peek_bytes(address, seen);
            }
            _ => {}
        }
    }

    pub(crate) fn add_to(&self, stops: &mut Stops, machine: &Machine) {
        match self {
            Self::Address(_) | Self::Line(_) => stops.breakpoints.extend(self.addresses()),
            Self::Basic(stop) => stop.add_to(stops, machine),
            Self::Access(watch) => stops.watches.push(*watch),
            Self::Change { start, seen } => {
                stops.watches.push(Watch { start: *start, length: seen.len() as u32, read: false, write: true });
            }
            Self::Swi(_) => stops.exceptions |= 1 << Exception::Swi as u8,
            Self::Exceptions(kinds) => stops.exceptions |= kinds,
            Self::Chip(..) => stops.chip_writes = true,
            // The machine takes one line at a time: the next that the beam will come to.
            Self::RasterLine(line) => {
                let lines = stops.raster_line.into_iter().chain([*line]);
                stops.raster_line = lines.min_by_key(|line| (*line <= machine.beam().1, *line));
            }
        }
    }

    pub(crate) fn is_met(&mut self, stop: &Stop, has_moved: bool, machine: &Machine) -> bool {
        match (self, stop) {
            (trigger @ (Self::Address(_) | Self::Line(_)), _) => {
                has_moved && machine.pause().is_none() && trigger.addresses().contains(&machine.cpu().pc())
            }
            (Self::Basic(stop), _) => has_moved && stop.is_met(machine),
            (Self::Access(watch), Stop::Watch { address, length, write, .. }) => {
                watch.covers(*address, *length, *write)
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

    pub(super) fn describe(&self, number: u32, stop: &Stop, machine: &Machine, symbols: &Symbols) -> String {
        let here = symbols.place(machine.cpu().pc());
        match (self, stop) {
            (Self::Access(_) | Self::Change { .. }, Stop::Watch { address, write, old, new, pc, .. }) => {
                let (address, pc) = (symbols.place(*address), accessor(*pc, machine, symbols));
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
            (Self::Basic(_), _) => format!("Breakpoint {number}{}", BasicStop::describe(machine)),
            (Self::Line(_), _) => {
                let line = symbols.place_containing(machine.cpu().pc()).map(|place| symbols.describe_line(place));
                format!("Breakpoint {number} at {here}, {}", line.unwrap_or_default())
            }
            _ => format!("Breakpoint {number} at {here}"),
        }
    }
}

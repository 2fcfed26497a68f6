//! One open call, and how it is shown.

use syracuse_machine::Machine;

use crate::inspect::flow::Return;
use crate::inspect::system::{ROM, is_system, swi_title};
use crate::symbols::Symbols;

/// A routine that has yet to return. All that the system does for one SWI or interrupt is one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallFrame {
    /// PC in the innermost frame. In the others it is the call, or the instruction that an interrupt came before.
    pub pc: u32,
    /// R0 to R15, where they are known. In an outer frame R15 is the address that it goes on from, with its mode.
    pub registers: [Option<u32>; 16],
    /// Where it starts, if that is known.
    pub routine: Option<u32>,
    pub entered_by: EnteredBy,
    /// Where the address that it goes on from is kept.
    pub link: Link,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EnteredBy {
    Call,
    /// With its number.
    Swi(u32),
    Interrupt,
    /// An abort, or an instruction that the processor does not know.
    Exception,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// It is the innermost frame.
    Pc,
    R14,
    Memory(u32),
    /// The built-in system has it.
    System,
}

impl CallFrame {
    /// Whether it is the operating system's code, for which there are no symbols.
    pub fn is_in_system(&self, symbols: &Symbols) -> bool {
        is_system(self.pc) && (self.pc < ROM || symbols.describe(self.pc).is_none())
    }

    /// What to call it: `MainLoop`, `SWI OS_Byte`, or at worst an address.
    pub fn name(&self, symbols: &Symbols) -> String {
        let compiled = symbols.debug_info().and_then(|info| info.function_at(self.pc));
        let named = match compiled {
            _ if self.is_in_system(symbols) => Some(self.system_name()),
            Some(function) => Some(function.name.clone()),
            None => self.label(symbols),
        };
        named.unwrap_or_else(|| format!("&{:08X}", self.routine.unwrap_or(self.pc)))
    }

    fn label(&self, symbols: &Symbols) -> Option<String> {
        let own = self.routine.filter(|start| *start <= self.pc).and_then(|start| symbols.label(start));
        let nearest = || Some(symbols.describe(self.pc)?.split("+&").next()?.to_owned());
        own.map(str::to_owned).or_else(nearest)
    }

    fn system_name(&self) -> String {
        match self.entered_by {
            EnteredBy::Swi(number) => swi_title(number),
            EnteredBy::Interrupt => "(interrupt)".to_owned(),
            EnteredBy::Exception => "(exception)".to_owned(),
            EnteredBy::Call => "(system)".to_owned(),
        }
    }

    /// Its line in `stack`.
    pub fn describe(&self, symbols: &Symbols) -> String {
        let mut parts = vec![match self.is_in_system(symbols) {
            true => format!("&{:08X} {}", self.pc, self.system_name()),
            false => symbols.place(self.pc),
        }];
        parts.extend(match self.link {
            Link::Pc => None,
            Link::R14 => Some("(return address in R14)".to_owned()),
            Link::Memory(address) => Some(format!("(return address in &{address:08X})")),
            Link::System => Some("(return address in the system)".to_owned()),
        });
        parts.extend(symbols.place_containing(self.pc).map(|place| symbols.describe_line(place)));
        parts.join("  ")
    }

    /// How to tell that the processor has come back to this outer frame.
    pub(crate) fn way_back(&self, machine: &Machine) -> Option<Return> {
        Some(Return::to_frame(self.registers[15]?, self.registers[13]?, machine))
    }
}

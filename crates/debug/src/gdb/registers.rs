//! The processor as GDB sees it: a 32-bit ARM, whose CPSR holds the flags and mode that R15 really has.
//!
//! GDB takes a return address to be all of its word, so `lr` is shown without the flags while it holds one. The
//! banked registers, which include the present mode's, are always shown as they are.

use std::num::NonZeroUsize;

use gdbstub::arch::{Arch, RegId, Registers};
use gdbstub::target::ext::base::single_register_access::SingleRegisterAccess;
use gdbstub::target::{TargetError, TargetResult};
use syracuse_arm::psr::{FLAGS, MODE, PC as PC_MASK};
use syracuse_machine::Machine;
use syracuse_timeline::Register;

use super::debuggee::Debuggee;
use crate::inspect::follows_call;

/// The interrupt masks are bits 27 and 26 of R15, and 7 and 6 of a CPSR.
const MASKS: u32 = 0x0C00_0000;
const MASKS_SHIFT: u32 = 20;
const LINK: Register = Register::Current(14);
/// The first banked register of each mode.
const FIRST_BANKED: [u8; 4] = [8, 8, 13, 13];

pub enum Arm26 {}

impl Arch for Arm26 {
    type Usize = u32;
    type Registers = CoreRegisters;
    type BreakpointKind = usize;
    type RegId = Numbered;

    fn target_description_xml() -> Option<&'static str> {
        Some(include_str!("target.xml"))
    }
}

/// In the order of `target.xml`.
fn all_registers() -> impl Iterator<Item = Register> {
    let banked = (0..)
        .zip(FIRST_BANKED)
        .flat_map(|(mode, first)| (first..15).map(move |number| Register::Banked { mode, number }));
    (0..15).map(Register::Current).chain([Register::Pc, Register::Psr]).chain(banked)
}

#[derive(Debug)]
pub struct Numbered(Register);

impl RegId for Numbered {
    fn from_raw_id(id: usize) -> Option<(Self, Option<NonZeroUsize>)> {
        Some((Self(all_registers().nth(id)?), NonZeroUsize::new(4)))
    }
}

/// R0 to R14, PC and CPSR. GDB asks for the rest one by one, so that it never writes two names for one register at once.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CoreRegisters([u32; 17]);

impl CoreRegisters {
    pub(super) fn of(machine: &Machine) -> Self {
        let mut values = all_registers().map(|register| shown(register, machine));
        Self(std::array::from_fn(|_| values.next().unwrap_or(0)))
    }
}

impl Registers for CoreRegisters {
    type ProgramCounter = u32;

    fn pc(&self) -> u32 {
        self.0[15]
    }

    fn gdb_serialize(&self, write_byte: impl FnMut(Option<u8>)) {
        self.0.iter().flat_map(|word| word.to_le_bytes()).map(Some).for_each(write_byte);
    }

    fn gdb_deserialize(&mut self, bytes: &[u8]) -> Result<(), ()> {
        let (words, []) = bytes.as_chunks() else { return Err(()) };
        self.0 = <[[u8; 4]; 17]>::try_from(words).map_err(drop)?.map(u32::from_le_bytes);
        Ok(())
    }
}

fn shown(register: Register, machine: &Machine) -> u32 {
    let value = register.read(machine.cpu());
    match register {
        Register::Psr => value & (FLAGS | MODE) | (value & MASKS) >> MASKS_SHIFT,
        LINK if follows_call(machine, value & PC_MASK) => value & PC_MASK,
        _ => value,
    }
}

impl Debuggee {
    /// Sets those that differ from what GDB is shown, so that writing back what it has read changes nothing.
    pub(super) fn set_registers(&mut self, values: impl IntoIterator<Item = (Register, u32)>) {
        let is_changed = |(register, value): &(Register, u32)| shown(*register, self.timeline.machine()) != *value;
        let changed: Vec<_> = values.into_iter().filter(is_changed).collect();
        for (register, value) in changed {
            if register == LINK {
                self.written_link = Some(value);
            }
            let psr = value & (FLAGS | MODE) | value << MASKS_SHIFT & MASKS;
            self.timeline.set_register(register, if register == Register::Psr { psr } else { value });
        }
    }

    /// To call a function, GDB points `lr` at a breakpoint. It gets the flags and mode that BL would have given it, so
    /// that a function which restores them does not change the mode.
    pub(super) fn complete_link(&mut self) {
        let cpu = self.timeline.machine().cpu();
        let Some(link) = self.written_link.take().filter(|link| *link == cpu.reg(14)) else { return };
        if self.debugger.breakpoints().iter().any(|known| known.is_from_gdb() && known.address() == Some(link)) {
            self.timeline.set_register(LINK, link | cpu.psr());
        }
    }

    pub(super) fn set_core_registers(&mut self, CoreRegisters(words): &CoreRegisters) {
        self.set_registers(all_registers().zip(*words));
    }
}

impl SingleRegisterAccess<()> for Debuggee {
    fn read_register(&mut self, (): (), Numbered(register): Numbered, bytes: &mut [u8]) -> TargetResult<usize, Self> {
        *bytes.first_chunk_mut().ok_or(TargetError::NonFatal)? = shown(register, self.timeline.machine()).to_le_bytes();
        Ok(4)
    }

    fn write_register(&mut self, (): (), Numbered(register): Numbered, bytes: &[u8]) -> TargetResult<(), Self> {
        let value = u32::from_le_bytes(bytes.try_into().map_err(|_| TargetError::NonFatal)?);
        self.set_registers([(register, value)]);
        Ok(())
    }
}

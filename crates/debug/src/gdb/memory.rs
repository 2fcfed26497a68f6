//! Memory as GDB sees it. The return addresses of open calls are shown without their flags, as `lr` is.

use std::ops::Range;

use gdbstub::target::ext::base::single_register_access::SingleRegisterAccessOps;
use gdbstub::target::ext::base::singlethread::{SingleThreadBase, SingleThreadResumeOps};
use gdbstub::target::{TargetError, TargetResult};
use syracuse_arm::psr::PC as PC_MASK;

use super::debuggee::Debuggee;
use super::registers::CoreRegisters;
use crate::inspect::{EnteredBy, Link, call_frames, read_bytes};

impl Debuggee {
    /// The stacked return addresses among `length` bytes from `start`: each one's address, and its word.
    fn return_addresses(&self, start: u32, length: usize) -> Vec<(u32, u32)> {
        let machine = self.timeline.machine();
        let wanted = start.max(machine.cpu().reg(13)) & !3..start.saturating_add(length as u32);
        if wanted.is_empty() {
            return Vec::new();
        }
        let frames = call_frames(machine, self.debugger.symbols());
        let calls = frames.iter().zip(&frames[1..]).filter(|(callee, _)| callee.entered_by == EnteredBy::Call);
        let slot = |link| match link {
            Link::Memory(address) if wanted.contains(&address) => Some((address, machine.peek(address)?)),
            _ => None,
        };
        calls.filter_map(|(_, caller)| slot(caller.link)).collect()
    }
}

/// Where the word at `address` lies among `length` bytes from `start`, and which of its own bytes those are.
fn overlap(address: u32, start: u32, length: usize) -> (Range<usize>, Range<usize>) {
    let (first, skipped) = (address.saturating_sub(start) as usize, start.saturating_sub(address) as usize);
    let count = (4 - skipped).min(length - first);
    (first..first + count, skipped..skipped + count)
}

impl SingleThreadBase for Debuggee {
    fn read_registers(&mut self, registers: &mut CoreRegisters) -> TargetResult<(), Self> {
        *registers = CoreRegisters::of(self.timeline.machine());
        Ok(())
    }

    fn write_registers(&mut self, registers: &CoreRegisters) -> TargetResult<(), Self> {
        self.set_core_registers(registers);
        Ok(())
    }

    fn read_addrs(&mut self, start: u32, bytes: &mut [u8]) -> TargetResult<usize, Self> {
        let found = read_bytes(self.timeline.machine(), start, bytes.len()).map_err(|_| TargetError::NonFatal)?;
        bytes.copy_from_slice(&found);
        for (address, word) in self.return_addresses(start, bytes.len()) {
            let (among, own) = overlap(address, start, bytes.len());
            bytes[among].copy_from_slice(&(word & PC_MASK).to_le_bytes()[own]);
        }
        Ok(bytes.len())
    }

    fn write_addrs(&mut self, start: u32, bytes: &[u8]) -> TargetResult<(), Self> {
        // GDB tries the packet out with no bytes.
        if bytes.is_empty() {
            return Ok(());
        }
        // A return address that is written back as it was shown keeps its flags.
        let mut bytes = bytes.to_vec();
        for (address, word) in self.return_addresses(start, bytes.len()) {
            let (among, own) = overlap(address, start, bytes.len());
            if bytes[among.clone()] == (word & PC_MASK).to_le_bytes()[own.clone()] {
                bytes[among].copy_from_slice(&word.to_le_bytes()[own]);
            }
        }
        self.debugger.poke(&mut self.timeline, start, bytes).map_err(|_| TargetError::NonFatal)
    }

    fn support_single_register_access(&mut self) -> Option<SingleRegisterAccessOps<'_, (), Self>> {
        Some(self)
    }

    fn support_resume(&mut self) -> Option<SingleThreadResumeOps<'_, Self>> {
        Some(self)
    }
}

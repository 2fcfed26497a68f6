//! Places in the operating system, found by the published layout of a module's header.

use std::collections::HashMap;
use std::sync::Arc;

use syracuse_machine::Machine;
use syracuse_riscos::service;

use super::guest_text::GuestError;

const ROM_BASE: u32 = 0x0380_0000;
const MODULE_AREA: std::ops::Range<u32> = 0x0180_0000..0x01C0_0000;
/// In a header, the places of the offsets of the service call handler, the title and the help.
const SERVICE_FIELD: usize = 0x0C;
const TITLE_FIELD: usize = 0x10;
const HELP_FIELD: usize = 0x14;
/// More than the length of the module that gives Acorn's ROMs the host's files.
const HOST_MODULE_REACH: u32 = 0x4000;

#[derive(Default)]
pub(super) struct System {
    /// A ROM, and a service call handler in it.
    service_handler: Option<(Arc<[u8]>, Option<u32>)>,
    /// Whether each address that has been asked about is in that module.
    host_sites: HashMap<u32, bool>,
}

fn offset_at(module: &[u8], field: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*module.get(field..)?.first_chunk()?) as usize)
}

/// Where a module's header is in some memory. Its title is the name, and its help starts with that.
fn find_module(memory: &[u8], name: &[u8]) -> Option<usize> {
    let after_name = |start: usize, field: usize| {
        let offset = offset_at(memory, start + field).filter(|offset| (HELP_FIELD..memory.len()).contains(offset))?;
        memory.get(start + offset..)?.strip_prefix(name)?.first().copied()
    };
    (0..memory.len())
        .step_by(4)
        .find(|start| after_name(*start, TITLE_FIELD) == Some(0) && after_name(*start, HELP_FIELD).is_some())
}

impl System {
    /// An instruction that is reached whenever an error goes to a handler, and not back to a SWI's caller.
    ///
    /// RISC OS tells every module of such an error, so any module's service call handler will do.
    pub(super) fn error_entry(&mut self, machine: &Machine) -> Option<u32> {
        if machine.has_firmware() {
            return machine.firmware_error_handler();
        }
        let rom = machine.rom();
        self.service_handler.take_if(|(known, _)| !Arc::ptr_eq(known, rom));
        let find = || {
            let start = find_module(rom, b"FileSwitch")?;
            let offset = offset_at(rom, start + SERVICE_FIELD).filter(|offset| (1..rom.len()).contains(offset))?;
            Some(ROM_BASE + (start + offset) as u32)
        };
        self.service_handler.get_or_insert_with(|| (rom.clone(), find())).1
    }

    pub(super) fn raised_error(&mut self, machine: &Machine) -> Option<GuestError> {
        let cpu = machine.cpu();
        if self.error_entry(machine) != Some(cpu.pc()) {
            return None;
        }
        let announced = (cpu.reg(1) == service::ERROR).then_some(cpu.reg(0));
        machine.firmware_last_error().or(announced).map(|block| GuestError::at(machine, block))
    }

    /// HostFS is part of the system, though it runs from RAM.
    pub(super) fn is_in_host_module(&mut self, machine: &Machine, address: u32) -> bool {
        if machine.has_firmware() || !MODULE_AREA.contains(&address) {
            return false;
        }
        *self.host_sites.entry(address).or_insert_with(|| {
            let start = (address - HOST_MODULE_REACH).max(MODULE_AREA.start);
            let mut before = vec![0; (address - start) as usize];
            machine.peek_bytes(start, &mut before);
            let header = find_module(&before, b"HostFS").map(|offset| start + offset as u32);
            // A module is a block of the heap, which has its size before it.
            header.is_some_and(|header| machine.peek(header - 4).is_some_and(|size| address - header < size))
        })
    }

    pub(super) fn forget_modules(&mut self) {
        self.host_sites.clear();
    }
}

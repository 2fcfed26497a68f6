//! Catching SWIs as they are made, and again as they return.

use std::collections::BTreeSet;

use syracuse_arm::decode::{Instruction, decode};
use syracuse_arm::psr::{PC as PC_MASK, V};
use syracuse_machine::{Exception, Machine, Mode, Stop, Stops};
use syracuse_riscos::swi;

use super::guest_text::{GuestError, text_at};
use super::system::System;
use crate::instruments::piece::Piece;

const ROM: u32 = 0x0340_0000;
/// Calls that never return are forgotten when there are this many.
const MOST_OPEN: usize = 256;
const MOST_RETURN_ADDRESSES: usize = 2048;
const LONGEST_INLINE_TEXT: usize = 0x1000;

#[derive(Clone)]
pub(super) struct Call {
    /// With its X bit.
    pub number: u32,
    /// The address of the caller's instruction.
    pub site: u32,
    pub registers: [u32; 10],
    /// The system made it for its own purposes.
    pub is_inner: bool,
    /// The name of the file that it is about, as it was when the call was made.
    pub file_name: String,
    resumes_at: u32,
    mode: Mode,
    stack: u32,
}

pub(super) enum Event {
    Made(Call),
    Returned(Call),
    Failed(Call, GuestError),
}

#[derive(Default)]
pub(super) struct OpenCalls {
    /// Oldest first. Tasks take turns, so they need not return in order.
    calls: Vec<Call>,
    /// These are kept after their calls have returned, since each new breakpoint throws translated code away.
    return_addresses: BTreeSet<u32>,
    inner_entry: Option<u32>,
    /// The key of the call that an error which is raised now would belong to.
    latest_without_x: Option<(u32, u32)>,
    system: System,
}

impl Event {
    pub(super) fn call(&self) -> &Call {
        match self {
            Self::Made(call) | Self::Returned(call) | Self::Failed(call, _) => call,
        }
    }
}

impl Call {
    pub(super) fn swi(&self) -> u32 {
        self.number & !swi::X
    }

    pub(super) fn name(&self) -> String {
        swi::name(self.number).unwrap_or_else(|| format!("&{:X}", self.number))
    }

    /// The processor is at the start of whatever serves it.
    fn entered(machine: &Machine, number: u32) -> Self {
        let cpu = machine.cpu();
        let link = cpu.banked_reg(Mode::Supervisor, 14);
        let mode = Mode::of(link);
        let site = link.wrapping_sub(4) & PC_MASK;
        Self {
            number,
            site,
            registers: std::array::from_fn(|register| cpu.banked_reg(mode, register)),
            // In user mode the ROM runs BASIC and the C library, which work for the program.
            is_inner: site >= ROM && mode != Mode::User,
            file_name: String::new(),
            resumes_at: link & PC_MASK,
            mode,
            stack: cpu.banked_reg(mode, 13),
        }
    }

    fn by_instruction(machine: &Machine) -> Self {
        let mut call = Self::entered(machine, 0);
        call.number = machine.peek(call.site).unwrap_or(0) & 0xFF_FFFF;
        if call.swi() == swi::OS_WriteS {
            let text = text_at(machine, call.resumes_at, LONGEST_INLINE_TEXT, |byte| byte == 0).unwrap_or_default();
            call.resumes_at += (text.len() as u32 + 1).next_multiple_of(4);
        }
        call
    }

    /// The built-in system's BASIC and C library make their calls from inside a trap, which user mode has entered.
    fn by_firmware(machine: &Machine) -> Self {
        let mut call = Self::entered(machine, machine.cpu().reg(10));
        if let Some(caller) = machine.firmware_callers().first().filter(|caller| Mode::of(caller.mode) == Mode::User) {
            call.is_inner = false;
            let site = caller.registers[14].wrapping_sub(4) & PC_MASK;
            if matches!(machine.peek(site).map(decode), Some(Instruction::Branch { link: true, .. })) {
                call.site = site;
            }
        }
        call
    }

    fn has_returned(&self, machine: &Machine) -> bool {
        let cpu = machine.cpu();
        cpu.pc() == self.resumes_at && cpu.banked_reg(self.mode, 13) == self.stack
    }

    /// Tells it from the other calls that are open.
    fn key(&self) -> (u32, u32) {
        (self.resumes_at, self.stack)
    }
}

impl OpenCalls {
    pub(super) fn prepare(&mut self, machine: &Machine, stops: &mut Stops) {
        self.inner_entry = machine.inner_swi_entry();
        self.return_addresses.extend(self.system.error_entry(machine));
        stops.exceptions |= 1 << Exception::Swi as u8;
        stops.breakpoints.extend(self.inner_entry.iter().chain(&self.return_addresses));
    }

    pub(super) fn forget(&mut self) {
        self.calls.clear();
        self.system.forget_modules();
    }

    /// `choose` hands back the calls that are wanted.
    pub(super) fn observe(
        &mut self,
        machine: &Machine,
        piece: &Piece,
        choose: impl Fn(Call) -> Option<Call>,
    ) -> Vec<Event> {
        let mut events = Vec::new();
        if !piece.has_moved {
            return events;
        }
        if let Some(index) = self.calls.iter().rposition(|call| call.has_returned(machine)) {
            let call = self.calls.remove(index);
            events.push(match machine.cpu().psr() & V {
                0 => Event::Returned(call),
                _ => Event::Failed(call, GuestError::at(machine, machine.cpu().reg(0))),
            });
        }

        if let Some(error) = self.system.raised_error(machine)
            && let Some(key) = self.latest_without_x.take()
            && let Some(index) = self.calls.iter().position(|call| call.key() == key)
        {
            events.push(Event::Failed(self.calls.remove(index), error));
        }

        let mut stops = std::iter::once(piece.stop).chain(machine.further_stops());
        let mut call = if stops.any(|stop| *stop == Stop::Exception(Exception::Swi)) {
            Call::by_instruction(machine)
        } else if self.inner_entry == Some(machine.cpu().pc()) {
            Call::by_firmware(machine)
        } else {
            return events;
        };
        call.is_inner |= call.mode != Mode::User && self.system.is_in_host_module(machine, call.site);
        if call.number & swi::X == 0 && !call.is_inner {
            self.latest_without_x = Some(call.key()).filter(|_| call.swi() != swi::OS_GenerateError);
        }
        if let Some(call) = choose(call) {
            events.push(Event::Made(self.await_return(call)));
        }
        events
    }

    fn await_return(&mut self, call: Call) -> Call {
        // One from the same place has been jumped out of.
        self.calls.retain(|open| open.key() != call.key());
        if self.calls.len() == MOST_OPEN {
            self.calls.remove(0);
        }
        if self.return_addresses.len() >= MOST_RETURN_ADDRESSES {
            self.return_addresses = self.calls.iter().map(|open| open.resumes_at).collect();
        }
        self.return_addresses.insert(call.resumes_at);
        self.calls.push(call.clone());
        call
    }
}

//! What a machine offers to firmware and to cards. Their state is part of its snapshot.

use crate::{Computer, Cpu, Host, Machine, Notice, Time};

/// Services behind the trap instruction: `&E7F000F0` with a 12-bit number in bits 8 to 19, fetched from ROM.
pub trait Firmware: Send {
    /// The program counter is already at the next instruction.
    fn trap(&mut self, number: u32, machine: &mut Machine, host: &mut dyn Host);
    /// See [`Input::Wheel`](crate::Input::Wheel).
    fn turn_wheel(&mut self, _dx: i32, _dy: i32, _now: crate::Time) {}
    /// See [`Input::Console`](crate::Input::Console).
    fn take_input(&mut self, _bytes: &[u8]) {}
    /// For a debugger: the calls into the firmware that have yet to return, innermost first.
    fn callers(&self, _machine: &Machine) -> Vec<Caller> {
        Vec::new()
    }
    /// For a debugger: where the firmware's own SWIs enter it, with the number in R10 and the way back in R14.
    fn inner_swi_entry(&self, _machine: &Machine) -> Option<u32> {
        None
    }
    /// For a debugger: where the running program has asked for errors to be sent.
    fn error_handler(&self) -> Option<u32> {
        None
    }
    /// For a debugger: where it keeps the block of the last error that it sent to a handler.
    fn last_error(&self) -> Option<u32> {
        None
    }
    fn clone_box(&self) -> Box<dyn Firmware>;
    fn save(&self) -> Vec<u8>;
    fn load(&mut self, bytes: &[u8]) -> Result<(), String>;
}

/// A call from the firmware to guest code, which has yet to return.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caller {
    /// The traps by which the guest code may come back.
    pub returns_to: [u32; 2],
    /// R0 to R13 as the firmware was entered with them, then its R14, which it will return to.
    pub registers: [u32; 15],
    /// The mode that those belong to, as in R15.
    pub mode: u32,
    /// R13 and R14 of each mode, by its number, where the firmware will put them back.
    pub borrowed: [Option<[u32; 2]>; 4],
    /// If not, there is no caller: the firmware is running a command line of its own.
    pub will_return: bool,
}

impl Machine {
    /// See [`Firmware::error_handler`].
    pub fn firmware_error_handler(&self) -> Option<u32> {
        self.firmware.as_ref()?.error_handler()
    }

    /// See [`Firmware::last_error`].
    pub fn firmware_last_error(&self) -> Option<u32> {
        self.firmware.as_ref()?.last_error()
    }

    /// See [`Firmware::callers`].
    pub fn firmware_callers(&self) -> Vec<Caller> {
        self.firmware.as_ref().map_or_else(Vec::new, |firmware| firmware.callers(self))
    }

    /// See [`Firmware::inner_swi_entry`].
    pub fn inner_swi_entry(&self) -> Option<u32> {
        self.firmware.as_ref()?.inner_swi_entry(self)
    }
}

impl Clone for Box<dyn Firmware> {
    fn clone(&self) -> Self {
        self.clone_box()
    }
}

impl Computer for Machine {
    fn cpu(&self) -> &Cpu {
        Machine::cpu(self)
    }

    fn cpu_mut(&mut self) -> &mut Cpu {
        Machine::cpu_mut(self)
    }

    fn peek(&self, address: u32) -> Option<u32> {
        Machine::peek(self, address)
    }

    fn peek_bytes(&self, address: u32, bytes: &mut [u8]) -> bool {
        Machine::peek_bytes(self, address, bytes)
    }

    fn poke_bytes(&mut self, address: u32, bytes: &[u8]) -> bool {
        Machine::poke_bytes(self, address, bytes)
    }

    fn charge(&mut self, span: Time) {
        Machine::charge(self, span);
    }

    fn notify(&mut self, notice: Notice) {
        Machine::notify(self, notice);
    }

    fn now(&self) -> Time {
        Machine::now(self)
    }

    fn clock(&self) -> i64 {
        Machine::clock(self)
    }
}

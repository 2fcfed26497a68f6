//! What a machine offers to firmware and to cards. Their state is part of its snapshot.

use crate::{Computer, Cpu, Host, Machine, Time};

/// Services behind the trap instruction: `&E7F000F0` with a 12-bit number in bits 8 to 19, fetched from ROM.
pub trait Firmware: Send {
    /// The program counter is already at the next instruction.
    fn trap(&mut self, number: u32, machine: &mut Machine, host: &mut dyn Host);
    /// See [`Input::Wheel`](crate::Input::Wheel).
    fn turn_wheel(&mut self, _dx: i32, _dy: i32, _now: crate::Time) {}
    fn clone_box(&self) -> Box<dyn Firmware>;
    fn save(&self) -> Vec<u8>;
    fn load(&mut self, bytes: &[u8]) -> Result<(), String>;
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

    fn clock(&self) -> i64 {
        Machine::clock(self)
    }
}

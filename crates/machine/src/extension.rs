//! What other crates can plug into a machine. Their state is part of its snapshot.

use crate::{Host, Machine, Time};

/// Services behind the trap instruction: `&E7F000F0` with a 12-bit number in bits 8 to 19, fetched from ROM.
pub trait Firmware: Send {
    /// The program counter is already at the next instruction.
    fn trap(&mut self, number: u32, machine: &mut Machine, host: &mut dyn Host);
    fn clone_box(&self) -> Box<dyn Firmware>;
    fn save(&self) -> Vec<u8>;
    fn load(&mut self, bytes: &[u8]) -> Result<(), String>;
}

/// An expansion card. Offsets are into its 16K of IOC space, at any cycle speed.
pub trait Podule: Send {
    fn read(&self, offset: u32, now: Time) -> u16;
    /// Returns true to have [`Self::serve`] called when the instruction ends.
    fn write(&mut self, offset: u32, value: u16) -> bool;
    fn serve(&mut self, machine: &mut Machine, host: &mut dyn Host);
    /// See [`Input::Wheel`](crate::Input::Wheel).
    fn turn_wheel(&mut self, _dx: i32, _dy: i32, _now: Time) {}
    fn irq(&self) -> bool;
    fn reset(&mut self);
    fn clone_box(&self) -> Box<dyn Podule>;
    fn save(&self) -> Vec<u8>;
    fn load(&mut self, bytes: &[u8]) -> Result<(), String>;
}

impl Clone for Box<dyn Firmware> {
    fn clone(&self) -> Self {
        self.clone_box()
    }
}

impl Clone for Box<dyn Podule> {
    fn clone(&self) -> Self {
        self.clone_box()
    }
}

/// Work that an instruction has asked for, which needs the whole machine.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Service {
    Trap(u32),
    Podule(usize),
}

pub(crate) fn trap_number(word: u32) -> Option<u32> {
    (word & 0xFFF0_00FF == 0xE7F0_00F0).then_some(word >> 8 & 0xFFF)
}

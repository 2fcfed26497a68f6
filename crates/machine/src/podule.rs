//! Expansion cards, which other crates provide. Their state is part of a machine's snapshot.

use crate::{Cpu, Host, Notice, Time};

/// What a card may do to the machine that it is in, while it serves a request. Each is `Machine`'s method of that name.
pub trait Computer {
    fn cpu(&self) -> &Cpu;
    fn cpu_mut(&mut self) -> &mut Cpu;
    fn peek(&self, address: u32) -> Option<u32>;
    fn peek_bytes(&self, address: u32, bytes: &mut [u8]) -> bool;
    fn poke_bytes(&mut self, address: u32, bytes: &[u8]) -> bool;
    fn charge(&mut self, span: Time);
    fn notify(&mut self, notice: Notice);
    fn now(&self) -> Time;
    fn clock(&self) -> i64;
}

/// An expansion card. Offsets are into its 16K of IOC space, at any cycle speed.
pub trait Podule: Send {
    fn read(&self, offset: u32, now: Time) -> u16;
    /// Returns true to have [`Self::serve`] called when the instruction ends.
    fn write(&mut self, offset: u32, value: u16) -> bool;
    fn serve(&mut self, computer: &mut dyn Computer, host: &mut dyn Host);
    /// See [`Input::Wheel`](crate::Input::Wheel).
    fn turn_wheel(&mut self, _dx: i32, _dy: i32, _now: Time) {}
    /// See [`Input::Console`](crate::Input::Console).
    fn take_input(&mut self, _bytes: &[u8]) {}
    /// Whether [`Self::hear_call`] is wanted for a SWI. The answer must not change while the card is fitted.
    fn hears_call(&self, _number: u32) -> bool {
        false
    }
    /// The processor has just made that SWI. Hearing of it takes no time.
    fn hear_call(&mut self, _number: u32, _computer: &mut dyn Computer) {}
    fn irq(&self) -> bool;
    fn reset(&mut self);
    fn clone_box(&self) -> Box<dyn Podule>;
    fn save(&self) -> Vec<u8>;
    fn load(&mut self, bytes: &[u8]) -> Result<(), String>;
}

impl Clone for Box<dyn Podule> {
    fn clone(&self) -> Self {
        self.clone_box()
    }
}

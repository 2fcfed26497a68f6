//! One buffer: a ring in the guest's memory, of which one byte is always unused.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Gate, Os, Routine, registers};

/// No buffer is bigger than the address space.
const LARGEST: u32 = 1 << 26;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Buffer {
    pub start: u32,
    size: u32,
    /// The offsets at which the next byte goes in, and comes out.
    insertion: u32,
    removal: u32,
    pub flags: u32,
    /// An upcall tells of the room going below this, and of its coming back.
    pub threshold: u32,
    pub device: Option<Device>,
}

/// The routines that Buffer_LinkDevice was given, each of which may be zero.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Device {
    pub wake_up: u32,
    pub owner_change: u32,
    pub r8: u32,
    pub r12: u32,
}

impl Device {
    pub fn gate(self, os: &Os, address: u32, handle: u32) -> Gate {
        let mut r = registers(&[handle]);
        r[8] = self.r8;
        os.gate(Routine { address, r12: self.r12 }, r)
    }
}

impl Buffer {
    pub fn new(start: u32, size: u32, flags: u32) -> Self {
        Self { start, size, insertion: 0, removal: 0, flags, threshold: 0, device: None }
    }

    pub fn is_valid(&self) -> bool {
        (1..=LARGEST).contains(&self.size) && self.insertion < self.size && self.removal < self.size
    }

    pub fn count(&self) -> u32 {
        (self.insertion + self.size - self.removal) % self.size
    }

    pub fn room(&self) -> u32 {
        self.size - 1 - self.count()
    }

    /// Takes the place for the next byte, and gives its address.
    pub fn push(&mut self) -> u32 {
        let address = self.start.wrapping_add(self.insertion);
        self.insertion = (self.insertion + 1) % self.size;
        address
    }

    /// Gives up the place of the oldest byte, and gives its address.
    pub fn pop(&mut self) -> u32 {
        let address = self.start.wrapping_add(self.removal);
        self.removal = (self.removal + 1) % self.size;
        address
    }

    pub fn purge(&mut self) {
        self.insertion = 0;
        self.removal = 0;
    }

    /// As Buffer_GetInfo does.
    pub fn describe(&self) -> [u32; 7] {
        let end = self.start.wrapping_add(self.size);
        [self.flags, self.start, end, self.insertion, self.removal, self.room(), self.count()]
    }
}

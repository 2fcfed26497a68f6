//! The calls that generated code makes back into Rust.

use syracuse_arm::Cycle;

use super::runtime::COUNT_BITS;
use crate::hardware::Hardware;
use crate::hardware::memory::ADDRESS_SPACE;

/// A call back into Rust, with an address in edi and a number in ecx. It keeps every register but those two.
#[derive(Clone, Copy)]
pub(super) enum Call {
    /// With the cache on, a cycle that may meet an irregular request for the bus. The number is its length.
    MemoryCycle,
    /// Times a transfer of that many words.
    ReadBlock,
    WriteBlock,
    /// Loads a word, or if the number is 1 a byte, into the first spare word.
    ReadDevice,
    /// Stores that many spare words.
    WriteDevice,
    /// Stores the number's low byte.
    WriteDeviceByte,
}

impl Call {
    pub const ALL: [Self; 6] = [
        Self::MemoryCycle,
        Self::ReadBlock,
        Self::WriteBlock,
        Self::ReadDevice,
        Self::WriteDevice,
        Self::WriteDeviceByte,
    ];

    pub fn helper(self) -> Helper {
        match self {
            Self::MemoryCycle => memory_cycle,
            Self::ReadBlock => read_block,
            Self::WriteBlock => write_block,
            Self::ReadDevice => read_device,
            Self::WriteDevice => write_device,
            Self::WriteDeviceByte => write_device_byte,
        }
    }
}

/// Generated code passes the hardware that `Runtime::enter` holds, and which nothing else uses until that returns.
pub(super) type Helper = extern "sysv64" fn(address: u32, hardware: &mut Hardware, budget: i64, number: u32) -> i64;

/// Lends the hardware to `work` with its countdown up to date, and takes what it spends from the budget. No call
/// moves or frees the memory that generated code points into.
#[inline(always)]
fn timed(hardware: &mut Hardware, budget: i64, work: impl FnOnce(&mut Hardware)) -> i64 {
    let before = (budget >> COUNT_BITS) + 1;
    hardware.chips.clock.countdown = before;
    work(hardware);
    budget - ((before - hardware.chips.clock.countdown) << COUNT_BITS)
}

extern "sysv64" fn memory_cycle(_: u32, hardware: &mut Hardware, budget: i64, ticks: u32) -> i64 {
    timed(hardware, budget, |bus| bus.memory_cycle(ticks))
}

extern "sysv64" fn read_block(address: u32, hardware: &mut Hardware, budget: i64, words: u32) -> i64 {
    timed(hardware, budget, |bus| {
        bus.time_read(address, Cycle::NonSequential);
        (1..words).for_each(|n| bus.time_read((address + 4 * n) % ADDRESS_SPACE, Cycle::Sequential));
    })
}

extern "sysv64" fn write_block(address: u32, hardware: &mut Hardware, budget: i64, words: u32) -> i64 {
    timed(hardware, budget, |bus| bus.time_cached_write(address, Cycle::NonSequential, words))
}

/// As [`timed`]. An interrupt that `work` raises ends the slice, and is sampled after the next instruction.
#[inline(always)]
fn with_device(hardware: &mut Hardware, budget: i64, work: impl FnOnce(&mut Hardware)) -> i64 {
    timed(hardware, budget, |bus| {
        bus.interrupts_sampled = bus.interrupts;
        work(bus);
        if bus.interrupts & !bus.interrupts_sampled != 0 {
            bus.chips.clock.end_slice();
        }
    })
}

extern "sysv64" fn read_device(address: u32, hardware: &mut Hardware, budget: i64, byte: u32) -> i64 {
    with_device(hardware, budget, |bus| {
        let value = bus.load_from_device(address, if byte != 0 { 1 } else { 4 }).rotate_right(address % 4 * 8);
        bus.memory.set_spare(if byte != 0 { value & 0xFF } else { value });
    })
}

extern "sysv64" fn write_device_byte(address: u32, hardware: &mut Hardware, budget: i64, value: u32) -> i64 {
    let data = u32::from_ne_bytes([value as u8; 4]);
    with_device(hardware, budget, |bus| bus.store_to_device(address, Cycle::NonSequential, 1, data))
}

extern "sysv64" fn write_device(address: u32, hardware: &mut Hardware, budget: i64, words: u32) -> i64 {
    with_device(hardware, budget, |bus| {
        for n in 0..words {
            let cycle = if n == 0 { Cycle::NonSequential } else { Cycle::Sequential };
            bus.store_to_device(address + 4 * n, cycle, 4, bus.memory.word(bus.memory.parts.spare + 4 * n as usize));
        }
    })
}

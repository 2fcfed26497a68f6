//! Instructions that call on firmware or a card.

/// Work that an instruction has asked for, which needs the whole machine.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Service {
    Trap(u32),
    Podule(usize),
}

pub(crate) fn trap_number(word: u32) -> Option<u32> {
    (word & 0xFFF0_00FF == 0xE7F0_00F0).then_some(word >> 8 & 0xFFF)
}

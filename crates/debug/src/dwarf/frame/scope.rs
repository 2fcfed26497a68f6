//! What a frame is.

use syracuse_machine::Machine;

/// R0 to R15 in one frame. A register whose value there is not known is `None`.
pub type Registers = [Option<u32>; 16];

/// One frame of a stopped machine.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub machine: &'a Machine,
    /// The instruction about to execute or, in an outer frame, the call. It holds no flags.
    pub pc: u32,
    pub registers: Registers,
}

impl Scope<'_> {
    /// The bytes of a value that starts in a register, and goes on in the next ones if it is larger.
    pub(crate) fn register_bytes(&self, first: usize) -> impl Iterator<Item = Option<u8>> {
        let bytes_of = |word: &Option<u32>| word.map_or([None; 4], |word| word.to_le_bytes().map(Some));
        self.registers.iter().skip(first).flat_map(bytes_of)
    }
}

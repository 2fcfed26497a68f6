//! Where a variable is kept, and where a function keeps its caller's registers.

use std::ops::Range;

/// A program for DWARF's stack machine.
#[derive(Clone, Debug)]
pub struct Expression {
    pub bytes: Vec<u8>,
    pub encoding: gimli::Encoding,
    /// Where its unit starts in `.debug_info`. It names types by their distance from there.
    pub unit_offset: usize,
}

#[derive(Clone, Debug)]
pub enum Location {
    /// The compiler did without it.
    Nowhere,
    Address(u32),
    /// It never changes, and is not kept in the machine at all.
    Constant(Vec<u8>),
    Everywhere(Expression),
    /// It moves as the function runs.
    ByAddress(Vec<(Range<u32>, Expression)>),
}

/// How to find the caller's frame from some of a function's instructions.
#[derive(Debug)]
pub struct FrameRule {
    /// This register and `offset` add up to the *frame address*: the stack pointer as it was at the call.
    pub register: usize,
    pub offset: i32,
    pub return_register: usize,
    /// The caller's registers that are no longer where it left them.
    pub saved: Vec<(usize, Saved)>,
}

#[derive(Clone, Copy, Debug)]
pub enum Saved {
    /// In memory, this far from the frame address.
    At(i32),
    /// Its value is the frame address and this.
    Is(i32),
    InRegister(usize),
    Lost,
}

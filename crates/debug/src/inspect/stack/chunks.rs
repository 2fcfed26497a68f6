//! The built-in C library's stack, which is a list of chunks.
//!
//! The first function in a chunk returns to a trap, and its real return address is in the chunk's header.

use syracuse_machine::Machine;

use super::known::{Known, Origin, Value};
use super::site::instruction;

/// How far the stack limit is from the start of its chunk.
const LIMIT: u32 = 560;
const MARK: u32 = 0xF606_90FF;
// The header's words.
const PREVIOUS: u32 = 8;
const SIZE: u32 = 12;
const RETURN_ADDRESS: u32 = 28;
/// The registers that hold the stack limit and the stack pointer, in APCS-R and in APCS-A.
const STANDARDS: [(u8, u8); 2] = [(10, 13), (13, 12)];

/// For a trap that is about to execute: if it is that one, does what it will.
pub(super) fn leave_chunk(machine: &Machine, known: &mut Known) {
    for (limit, pointer) in STANDARDS {
        let Some(chunk) = known.word(limit).and_then(|limit| limit.checked_sub(LIMIT)) else { continue };
        let field = |offset| instruction(machine, chunk + offset);
        let has_left =
            known.word(pointer).zip(field(SIZE)).is_some_and(|(stack, size)| stack.wrapping_sub(chunk) > size);
        if field(0) == Some(MARK) && has_left {
            let origin = Origin::Memory(chunk + RETURN_ADDRESS);
            known.set(14, field(RETURN_ADDRESS).map(|link| Value::new(link, origin)));
            known
                .set(limit, field(PREVIOUS).map(|previous| Value::new(previous.wrapping_add(LIMIT), Origin::Register)));
        }
    }
}

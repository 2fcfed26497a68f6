//! The two interpreters, and the passing of idle loops.

pub mod idle;
pub mod portable;
pub mod reference;

use syracuse_arm::decode::{Condition, Instruction, decode};

/// Whether execution never goes on to the following word.
pub(crate) fn always_jumps(word: u32) -> bool {
    Condition::of(word) == Condition::Al
        && match decode(word) {
            Instruction::Branch { .. } | Instruction::Swi { .. } => true,
            Instruction::Alu(alu) => alu.rd == 15 && !alu.op.is_comparison(),
            Instruction::Transfer(transfer) => transfer.load && transfer.rd == 15,
            Instruction::BlockTransfer(block) => block.load && block.registers >> 15 != 0,
            _ => false,
        }
}

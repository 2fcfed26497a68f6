//! Instructions and the status register, as people read them.

use syracuse_arm::decode::{Alu, Condition, Instruction, Operand, decode};
use syracuse_arm::psr::PC as PC_MASK;
use syracuse_machine::Machine;
use syracuse_timeline::Register;

use super::memory::ADDRESS_SPACE;
use crate::symbols::Symbols;

#[derive(Clone, Debug)]
pub struct CodeLine {
    pub address: u32,
    pub word: u32,
    pub text: String,
    /// What it takes if its condition passes, in S, N and I cycles.
    pub cycles: String,
    /// Where a branch goes.
    pub target: Option<u32>,
    /// Whether its condition passes with the flags as they are now.
    pub passes: bool,
}

pub(crate) fn disassemble(word: u32, address: u32, symbols: &Symbols) -> String {
    syracuse_asm::disassemble_with(word, address, &|target| symbols.label(target).map(str::to_owned))
}

pub(super) fn branch_target(word: u32, address: u32) -> Option<u32> {
    let Instruction::Branch { offset, .. } = decode(word) else { return None };
    Some(address.wrapping_add(8).wrapping_add_signed(offset) & PC_MASK)
}

/// The ARM2's cycle counts, as `syracuse-arm` makes them.
fn cycles(word: u32) -> String {
    let (sequential, non_sequential, internal, writes_pc) = match decode(word) {
        Instruction::Alu(Alu { op, rd, operand, .. }) => {
            (1, 0, u32::from(matches!(operand, Operand::ShiftedByRegister { .. })), rd == 15 && !op.is_comparison())
        }
        Instruction::Multiply(_) => return "1S+1..16I".to_owned(),
        Instruction::Swap(_) => (1, 2, 1, false),
        Instruction::Transfer(transfer) if transfer.load => (1, 1, 1, transfer.rd == 15),
        Instruction::Transfer(_) => (0, 2, 0, false),
        Instruction::BlockTransfer(block) if block.load => {
            (block.registers.count_ones(), 1, 1, block.registers >> 15 != 0)
        }
        Instruction::BlockTransfer(block) => (block.registers.count_ones().saturating_sub(1), 2, 0, false),
        Instruction::Branch { .. } | Instruction::Swi { .. } => (1, 0, 0, true),
        Instruction::Undefined => (1, 0, 1, true),
        _ => return String::new(),
    };
    let refill = u32::from(writes_pc);
    let kinds = [(sequential + refill, 'S'), (non_sequential + refill, 'N'), (internal, 'I')];
    kinds.iter().filter(|kind| kind.0 > 0).map(|(count, kind)| format!("{count}{kind}")).collect::<Vec<_>>().join("+")
}

/// The instruction at an address, unless nothing is mapped there.
pub(crate) fn code_line(machine: &Machine, symbols: &Symbols, address: u32) -> Option<CodeLine> {
    let word = machine.peek(address).filter(|_| u64::from(address) < ADDRESS_SPACE)?;
    Some(CodeLine {
        address,
        word,
        text: disassemble(word, address, symbols),
        cycles: cycles(word),
        target: branch_target(word, address),
        passes: Condition::of(word).passes(machine.cpu().psr()),
    })
}

/// The flags, in capitals where set, and the mode: `nZCvif usr`.
pub(crate) fn describe_psr(psr: u32) -> String {
    let flag = |(index, name): (usize, char)| if psr << index >> 31 == 1 { name } else { name.to_ascii_lowercase() };
    format!("{} {}", "NZCVIF".chars().enumerate().map(flag).collect::<String>(), Register::MODES[psr as usize & 3])
}

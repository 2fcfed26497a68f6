//! What one instruction did to the flow of control, worked out from the processor before and after it.

use syracuse_arm::Mode;
use syracuse_arm::decode::{Alu, BlockTransfer, Instruction, Operand, Transfer, decode};
use syracuse_arm::psr::PC as PC_MASK;
use syracuse_machine::Machine;

/// Where a call or an interrupt comes back to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Return {
    pub address: u32,
    mode: u32,
    stack: u32,
}

impl Return {
    /// Whether the processor is back, and not just at the same address in a deeper call.
    pub(crate) fn is_reached(&self, machine: &Machine) -> bool {
        let cpu = machine.cpu();
        cpu.pc() == self.address && (cpu.psr() & 3 != self.mode || cpu.reg(13) >= self.stack)
    }
}

/// The processor just before an instruction.
#[derive(Clone, Copy)]
pub(crate) struct Before {
    pub pc: u32,
    pub word: u32,
    mode: u32,
    stack: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Flow {
    Next,
    Jump,
    Call(Return),
    Return,
}

pub(crate) struct Outcome {
    pub flow: Flow,
    /// Where the instruction led.
    pub pc: u32,
    /// Set if an interrupt was taken before anything ran there.
    pub interrupt: Option<Return>,
}

impl Before {
    pub(crate) fn of(machine: &Machine) -> Self {
        let cpu = machine.cpu();
        Self { pc: cpu.pc(), word: machine.peek(cpu.pc()).unwrap_or(0), mode: cpu.psr() & 3, stack: cpu.reg(13) }
    }

    pub(crate) fn outcome(&self, machine: &Machine) -> Outcome {
        let cpu = machine.cpu();
        let is_interrupted = matches!((cpu.pc(), cpu.psr() & 3), (0x18, 2) | (0x1C, 1));
        let r15 = if is_interrupted { cpu.reg(14).wrapping_sub(4) } else { cpu.pc() | cpu.psr() };
        let (pc, mode) = (r15 & PC_MASK, r15 & 3);
        let [stack, link] = [13, 14].map(|number| cpu.banked_reg(Mode::of(mode), number));
        let next = self.pc + 4;
        // Whatever leaves the next address in R14 is a call: BL, SWI, an emulated instruction, MOV lr,pc and a jump.
        let flow = if pc == next {
            Flow::Next
        } else if link & PC_MASK == next {
            Flow::Call(Return { address: self.resumes_at(machine), mode: self.mode, stack: self.stack })
        } else if is_return(self.word) {
            Flow::Return
        } else {
            Flow::Jump
        };
        Outcome { flow, pc, interrupt: is_interrupted.then_some(Return { address: pc, mode, stack }) }
    }

    /// OS_WriteS comes back after the text that follows it.
    fn resumes_at(&self, machine: &Machine) -> u32 {
        let next = self.pc + 4;
        if !matches!(decode(self.word), Instruction::Swi { number } if number & !syracuse_riscos::swi::X == syracuse_riscos::swi::OS_WriteS)
        {
            return next;
        }
        let ends_text = |address: &u32| machine.peek(*address).is_none_or(|word| word.to_le_bytes().contains(&0));
        (next..next + 0x1000).step_by(4).find(ends_text).map_or(next, |last| last + 4)
    }
}

/// Whether the instruction loads PC from R14 or from a stack.
fn is_return(word: u32) -> bool {
    match decode(word) {
        Instruction::Alu(Alu { op, rd: 15, rn, operand, .. }) if !op.is_comparison() => {
            (op.reads_rn() && rn == 14) || matches!(operand, Operand::Shifted { rm: 14, .. })
        }
        Instruction::BlockTransfer(BlockTransfer { load: true, registers, .. }) => registers >> 15 != 0,
        Instruction::Transfer(Transfer { load: true, rd: 15, rn, .. }) => rn == 13,
        _ => false,
    }
}

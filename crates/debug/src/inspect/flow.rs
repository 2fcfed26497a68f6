//! What one instruction did to the flow of control, worked out from the processor before and after it.

use syracuse_arm::Mode;
use syracuse_arm::decode::{Alu, BlockTransfer, Instruction, Operand, Transfer, decode};
use syracuse_arm::psr::PC as PC_MASK;
use syracuse_machine::Machine;
use syracuse_riscos::swi;

use super::system::{is_trap, vector};

/// The most text that is looked for after a call.
pub(crate) const LONGEST_TEXT: u32 = 0x1000;
/// A routine may take this much off its caller's stack.
const POPPED_BY_CALLEE: u32 = 0x400;
/// The size of the privileged modes' stacks.
const SYSTEM_STACK: u32 = 0x2000;
const LONGEST_EMULATED_RUN: usize = 256;

/// Where the processor is, and enough to tell one visit there from a deeper one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    pub pc: u32,
    pub mode: Mode,
    pub stack: u32,
    link: u32,
    /// R10, which C changes when it moves to another piece of stack.
    stack_limit: u32,
    /// R13 of the supervisor and IRQ modes.
    system_stacks: [u32; 2],
}

impl Spot {
    pub(crate) fn of(machine: &Machine) -> Self {
        Self::at(machine.cpu().pc() | machine.cpu().psr(), machine)
    }

    /// As it would be, were R15 loaded with this.
    fn at(r15: u32, machine: &Machine) -> Self {
        let (cpu, mode) = (machine.cpu(), Mode::of(r15));
        let [stack_limit, stack, link] = [10, 13, 14].map(|number| cpu.banked_reg(mode, number));
        let system_stacks = [Mode::Supervisor, Mode::Irq].map(|mode| cpu.banked_reg(mode, 13));
        Self { pc: r15 & PC_MASK, mode, stack, link, stack_limit, system_stacks }
    }

    /// Where an interrupt came, if the processor is at its vector.
    pub(crate) fn interrupted(machine: &Machine) -> Option<Self> {
        let cpu = machine.cpu();
        let is_at_vector = matches!((cpu.pc(), cpu.mode()), (vector::IRQ, Mode::Irq) | (vector::FIQ, Mode::Fiq));
        is_at_vector.then(|| Self::at(cpu.reg(14).wrapping_sub(4), machine))
    }

    /// The same, but one instruction earlier.
    pub(crate) fn one_before(self) -> Self {
        Self { pc: self.pc.wrapping_sub(4), ..self }
    }

    /// Whether both are the same visit, or visits from the same depth.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        (self.pc, self.mode, self.stack) == (other.pc, other.mode, other.stack)
    }
}

/// Where a call or an interrupt comes back to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Return {
    pub spot: Spot,
    /// The last address that it may come back to. An emulator of instructions does a whole run of them at once.
    last: u32,
    is_interrupt: bool,
}

impl Return {
    /// To an outer frame, which goes on with this R15 and R13.
    pub(crate) fn to_frame(r15: u32, stack: u32, machine: &Machine) -> Self {
        let spot = Spot { stack, ..Spot::at(r15, machine) };
        Self { spot, last: spot.pc, is_interrupt: false }
    }

    pub(crate) fn is_call_to(&self, address: u32) -> bool {
        !self.is_interrupt && self.spot.pc == address
    }

    pub(crate) fn addresses(&self) -> impl Iterator<Item = u32> + use<> {
        (self.spot.pc..=self.last).step_by(4)
    }

    /// Whether the processor is back, and not just at the same address in a deeper call.
    pub(crate) fn is_reached(&self, now: &Spot) -> bool {
        let then = &self.spot;
        if !(then.pc..=self.last).contains(&now.pc) {
            return false;
        }
        if now.mode != then.mode {
            // A call may change the mode. So may a handler on its way to the same code, but that uses a stack.
            let is_deeper =
                |n: usize| (1..SYSTEM_STACK).contains(&then.system_stacks[n].wrapping_sub(now.system_stacks[n]));
            return !self.is_interrupt && now.mode != Mode::Fiq && !is_deeper(0) && !is_deeper(1);
        }
        if self.is_interrupt {
            // The system's waiting loops use no stack, and its handlers run them too.
            return now.stack >= then.stack && (now.mode != Mode::Supervisor || now.link == then.link);
        }
        let popped = now.stack.checked_sub(then.stack);
        popped.is_some_and(|popped| popped <= POPPED_BY_CALLEE || now.stack_limit == then.stack_limit)
    }
}

/// The processor just before an instruction.
#[derive(Clone, Copy)]
pub(crate) struct Before {
    pub pc: u32,
    pub word: u32,
    pub spot: Spot,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Flow {
    Next,
    /// By B.
    Branch,
    /// By any other instruction that is not plainly a call or a return.
    Jump,
    /// A SWI and an emulated instruction count as calls.
    Call(Return),
    Return,
}

impl Flow {
    /// Whether it could be the end of a call.
    pub(crate) fn may_return(self) -> bool {
        matches!(self, Self::Jump | Self::Return)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interrupt {
    pub vector: u32,
    pub back: Return,
}

#[derive(Clone)]
pub(crate) struct Outcome {
    pub flow: Flow,
    /// Where the instruction led.
    pub spot: Spot,
    /// Those that were taken before anything ran there, first first.
    pub interrupts: Vec<Interrupt>,
}

impl Before {
    pub(crate) fn of(machine: &Machine) -> Self {
        let spot = Spot::of(machine);
        Self { pc: spot.pc, word: machine.peek(spot.pc).unwrap_or(0), spot }
    }

    pub(crate) fn is_trap(&self) -> bool {
        is_trap(self.word, self.pc)
    }

    pub(crate) fn outcome(&self, machine: &Machine) -> Outcome {
        let (spot, interrupts) = self.destination(machine);
        let next = self.pc + 4;
        // Whatever leaves the next address in R14 is a call: BL, SWI, an emulated instruction, MOV lr,pc and a jump.
        let flow = if spot.pc == next {
            Flow::Next
        } else if spot.link & PC_MASK == next && !self.is_trap() {
            Flow::Call(self.way_back(machine))
        } else if is_return(self.word) {
            Flow::Return
        } else if matches!(decode(self.word), Instruction::Branch { .. }) {
            Flow::Branch
        } else {
            Flow::Jump
        };
        Outcome { flow, spot, interrupts }
    }

    /// Looks past any interrupts that came after the instruction.
    fn destination(&self, machine: &Machine) -> (Spot, Vec<Interrupt>) {
        let resumed = |mode| Spot::at(machine.cpu().banked_reg(mode, 14).wrapping_sub(4), machine);
        let mut spot = Spot::of(machine);
        let mut interrupts = Vec::new();
        for (vector, mode) in [(vector::FIQ, Mode::Fiq), (vector::IRQ, Mode::Irq)] {
            if spot.pc == vector && spot.mode == mode && !self.leads_to_vector(&spot, &resumed(Mode::Fiq)) {
                spot = resumed(mode);
                interrupts.insert(0, Interrupt { vector, back: Return { spot, last: spot.pc, is_interrupt: true } });
            }
        }
        (spot, interrupts)
    }

    /// Whether it was the instruction itself that led to an interrupt's vector. `resumed` is as R14_fiq has it.
    fn leads_to_vector(&self, now: &Spot, resumed: &Spot) -> bool {
        // A handler that wants FIQ's registers changes the mode at the IRQ vector, and runs on.
        let runs_on = self.pc + 4 == now.pc && sets_mode(self.word) && resumed.pc != now.pc;
        // A fast interrupt that came at the IRQ vector goes back there.
        let returns = self.spot.mode == Mode::Fiq && now.mode == Mode::Irq && resumed == now;
        runs_on || returns
    }

    fn way_back(&self, machine: &Machine) -> Return {
        let next = self.pc + 4;
        let pc = if is_write_s(self.word) { end_of_text(machine, next) } else { next };
        let mut last = pc;
        if is_coprocessor(self.word) {
            let following = (next..).step_by(4).take(LONGEST_EMULATED_RUN);
            last +=
                4 * following.take_while(|address| machine.peek(*address).is_some_and(is_coprocessor)).count() as u32;
        }
        Return { spot: Spot { pc, ..self.spot }, last, is_interrupt: false }
    }
}

pub(super) fn is_write_s(word: u32) -> bool {
    matches!(decode(word), Instruction::Swi { number } if number & !swi::X == swi::OS_WriteS)
}

/// OS_WriteS comes back after the text that follows it.
pub(super) fn end_of_text(machine: &Machine, start: u32) -> u32 {
    let ends_text = |address: &u32| machine.peek(*address).is_none_or(|word| word.to_le_bytes().contains(&0));
    (start..start + LONGEST_TEXT).step_by(4).find(ends_text).map_or(start, |last| last + 4)
}

/// TEQP and its like.
pub(super) fn sets_mode(word: u32) -> bool {
    matches!(decode(word), Instruction::Alu(Alu { op, rd: 15, .. }) if op.is_comparison())
}

pub(crate) fn is_coprocessor(word: u32) -> bool {
    use Instruction::{CoprocessorOperation, CoprocessorRegister, CoprocessorTransfer};
    matches!(decode(word), CoprocessorOperation { .. } | CoprocessorRegister { .. } | CoprocessorTransfer { .. })
}

/// Whether the instruction loads PC from R14 or from a stack.
pub(super) fn is_return(word: u32) -> bool {
    match decode(word) {
        Instruction::Alu(Alu { op, rd: 15, rn, operand, .. }) if !op.is_comparison() => {
            (op.reads_rn() && rn == 14) || matches!(operand, Operand::Shifted { rm: 14, .. })
        }
        // Any register may be a stack pointer, and C's frames have theirs loaded again.
        Instruction::BlockTransfer(BlockTransfer { load: true, registers, rn, indexing, .. }) => {
            registers >> 15 != 0 && (rn == 13 || indexing.write_back || registers >> rn & 1 != 0)
        }
        Instruction::Transfer(Transfer { load: true, rd: 15, rn, .. }) => rn == 13,
        _ => false,
    }
}

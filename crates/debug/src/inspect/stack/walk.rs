//! One way through a routine, with what its instructions would do to the registers and the stack.

use syracuse_arm::Mode;
use syracuse_arm::decode::{Alu, AluOp, BlockTransfer, Instruction, Operand, Reg, Shift, Transfer, decode};
use syracuse_arm::psr::PC as PC_MASK;
use syracuse_machine::Machine;
use syracuse_riscos::swi;

use super::known::{Flags, Known, Origin, Value};
use super::site::{instruction, never_returns};
use crate::inspect::code::branch_target;
use crate::inspect::flow::{end_of_text, is_write_s};
use crate::inspect::system::is_trap;

/// Only the latest stores are remembered, so that a loop of them costs little.
const MOST_STORES: usize = 64;

#[derive(Clone)]
pub(super) struct Walk {
    pub known: Known,
    /// Latest last.
    stores: Vec<(u32, Option<Value>)>,
}

pub(super) enum Effect {
    /// The walk goes on here.
    Goes(u32),
    /// R15 is loaded from a register or memory.
    Jumps {
        target: Option<Value>,
        restores_psr: bool,
    },
    Ends,
}

impl Walk {
    pub(super) fn new(known: Known) -> Self {
        Self { known, stores: Vec::new() }
    }

    /// Does the instruction at PC, as if its condition passed. A call is taken to come back.
    pub(super) fn execute(&mut self, machine: &Machine, word: u32) -> Effect {
        let pc = self.known.pc;
        match decode(word) {
            _ if is_trap(word, pc) => return Effect::Jumps { target: self.known.get(14), restores_psr: true },
            _ if never_returns(word) => return Effect::Ends,
            Instruction::Undefined => return Effect::Ends,
            Instruction::Alu(alu) => return self.calculate(alu),
            Instruction::Transfer(transfer) => return self.transfer(machine, transfer),
            Instruction::BlockTransfer(block) => return self.transfer_block(machine, block),
            Instruction::Branch { link: false, .. } => {
                return branch_target(word, pc).map_or(Effect::Ends, Effect::Goes);
            }
            Instruction::Branch { link: true, .. } => self.pass_call(),
            Instruction::Swi { number } => self.pass_swi(number),
            Instruction::Multiply(multiply) => self.forget(multiply.rd, multiply.set_flags),
            Instruction::Swap(swap) => self.forget(swap.rd, false),
            Instruction::CoprocessorRegister { to_arm: true, rd, .. } => self.forget(rd, rd == 15),
            Instruction::CoprocessorTransfer { indexing, rn, offset, .. } if indexing.write_back => {
                self.known.set(rn, self.known.get(rn).map(|base| moved(base, offset, indexing.up)));
            }
            _ => {}
        }
        Effect::Goes(if is_write_s(word) { end_of_text(machine, pc + 4) } else { pc + 4 })
    }

    pub(super) fn pass_call(&mut self) {
        self.forget(14, true);
    }

    fn pass_swi(&mut self, number: u32) {
        self.known.set_in(Mode::Supervisor, 14, None);
        self.known.flags = Flags::ANY;
        if number & !swi::X == swi::OS_EnterOS {
            self.known.mode = Mode::Supervisor;
        }
    }

    fn forget(&mut self, number: Reg, flags_too: bool) {
        self.known.set(number, None);
        if flags_too {
            self.known.flags = Flags::ANY;
        }
    }

    fn next(&self) -> Effect {
        Effect::Goes(self.known.pc + 4)
    }

    /// As the first operand, R15 is the address alone.
    fn base(&self, number: Reg) -> Option<Value> {
        let value = self.known.get(number)?;
        Some(if number == 15 { Value { word: value.word & PC_MASK, ..value } } else { value })
    }

    fn operand(&self, operand: Operand) -> Option<Value> {
        match operand {
            Operand::Immediate { value, .. } => {
                Some(Value { word: value, origin: Origin::Constant, is_untouched: false })
            }
            Operand::Shifted { rm, shift: Shift::Lsl, amount: 0 } => self.known.get(rm),
            Operand::Shifted { rm, shift: Shift::Lsl, amount } => {
                self.known.get(rm).map(|value| Value { word: value.word << amount, is_untouched: false, ..value })
            }
            _ => None,
        }
    }

    fn result(&self, Alu { op, rn, operand, .. }: Alu) -> Option<Value> {
        if op == AluOp::Mov {
            return self.operand(operand);
        }
        let (first, second) = (self.base(rn)?, self.operand(operand)?.word);
        let word = match op {
            AluOp::Add => first.word.wrapping_add(second),
            AluOp::Sub => first.word.wrapping_sub(second),
            AluOp::And | AluOp::Tst => first.word & second,
            AluOp::Eor | AluOp::Teq => first.word ^ second,
            AluOp::Orr => first.word | second,
            AluOp::Bic => first.word & !second,
            _ => return None,
        };
        Some(Value { word, origin: first.origin, is_untouched: false })
    }

    fn calculate(&mut self, alu: Alu) -> Effect {
        let result = self.result(alu);
        if alu.set_flags {
            self.known.flags = Flags::ANY;
        }
        match (alu.op.is_comparison(), alu.rd) {
            (false, 15) => return Effect::Jumps { target: result, restores_psr: alu.set_flags },
            (false, rd) => self.known.set(rd, result),
            // TEQP and its like.
            (true, 15) if self.known.mode != Mode::User => {
                self.known.mode = result.map_or(self.known.mode, |r15| Mode::of(r15.word));
            }
            (true, _) => {}
        }
        self.next()
    }

    fn load(&self, machine: &Machine, address: Option<u32>) -> Option<Value> {
        let address = address.filter(|address| address % 4 == 0)?;
        match self.stores.iter().rfind(|(stored_at, _)| *stored_at == address) {
            Some((_, value)) => *value,
            None => Some(Value::new(instruction(machine, address)?, Origin::Memory(address))),
        }
    }

    fn store(&mut self, address: Option<u32>, value: Option<Value>) {
        if self.stores.len() == MOST_STORES {
            self.stores.remove(0);
        }
        self.stores.extend(address.map(|address| (address, value)));
    }

    /// A stored R15 is one instruction further on than one that is read.
    fn stored(&self, mode: Mode, number: Reg) -> Option<Value> {
        match number {
            15 => self.known.get(15).map(|r15| moved(r15, 4, true)),
            _ => self.known.get_in(mode, number),
        }
    }

    fn transfer(&mut self, machine: &Machine, Transfer { load, byte, indexing, rd, rn, offset }: Transfer) -> Effect {
        let base = self.base(rn);
        let indexed = base.zip(self.operand(offset)).map(|(base, offset)| moved(base, offset.word, indexing.up));
        let address = if indexing.pre { indexed } else { base }.filter(|_| !byte).map(|address| address.word);
        if !load {
            self.store(address, self.stored(self.known.mode, rd));
        }
        if indexing.write_back || !indexing.pre {
            self.known.set(rn, indexed);
        }
        match (load, rd) {
            (true, 15) => return Effect::Jumps { target: self.load(machine, address), restores_psr: false },
            (true, _) => self.known.set(rd, self.load(machine, address)),
            (false, _) => {}
        }
        self.next()
    }

    fn transfer_block(&mut self, machine: &Machine, block: BlockTransfer) -> Effect {
        let BlockTransfer { load, psr_or_user, indexing, rn, registers } = block;
        let (base, size) = (self.base(rn), 4 * registers.count_ones());
        let end = base.map(|base| moved(base, size, indexing.up));
        let lowest = if indexing.up { base } else { end };
        let first = lowest.map(|lowest| lowest.word.wrapping_add(if indexing.pre == indexing.up { 4 } else { 0 }));
        let loads_pc = load && registers >> 15 != 0;
        let bank = if psr_or_user && !loads_pc { Mode::User } else { self.known.mode };
        if indexing.write_back {
            self.known.set(rn, end);
        }
        for (place, number) in (0..).zip((0..16).filter(|number| registers >> number & 1 != 0)) {
            let address = first.map(|first| first.wrapping_add(4 * place));
            match (load, number) {
                (true, 15) => return Effect::Jumps { target: self.load(machine, address), restores_psr: psr_or_user },
                (true, _) => self.known.set_in(bank, number, self.load(machine, address)),
                (false, _) => self.store(address, self.stored(bank, number)),
            }
        }
        self.next()
    }
}

fn moved(base: Value, offset: u32, up: bool) -> Value {
    let word = if up { base.word.wrapping_add(offset) } else { base.word.wrapping_sub(offset) };
    Value { word, is_untouched: false, ..base }
}

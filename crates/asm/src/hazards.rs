//! Instructions that assemble, but that the ARM2 and ARM3 data sheets say not to use, or that are surely slips.

use syracuse_arm::decode::{
    Alu, BlockTransfer, Condition, Indexing, Instruction, Multiply, Operand, Reg, Swap, Transfer, decode,
};

const PC: Reg = 15;
/// Every privileged mode has its own of these.
const BANKED: [Reg; 2] = [13, 14];
/// FIQ mode has its own of these.
const BANKED_IN_FIQ: [Reg; 7] = [8, 9, 10, 11, 12, 13, 14];
const MODE_BITS: u32 = 3;
const FIQ_MODE: u32 = 1;

const WRITES_BACK_TO_PC: &str = "write-back to R15 is unpredictable: use another base register";

/// What is wrong with an instruction, and what to do about it.
pub fn unpredictable(word: u32) -> Option<String> {
    match executed(word)? {
        Instruction::Alu(alu) => shift_by_register(alu),
        Instruction::Multiply(multiply) => multiplication(multiply),
        Instruction::Swap(swap) => exchange(swap),
        Instruction::Transfer(transfer) => single_transfer(transfer),
        Instruction::BlockTransfer(block) => block_transfer(block),
        Instruction::CoprocessorTransfer { rn: PC, indexing: Indexing { write_back: true, .. }, .. } => {
            Some(WRITES_BACK_TO_PC.into())
        }
        _ => None,
    }
}

/// What is wrong with an instruction that comes straight after `previous`, while the register bank is changing.
pub fn unpredictable_after(previous: u32, word: u32) -> Option<String> {
    let (cause, banked) = match executed(previous)? {
        Instruction::Alu(Alu { op, rd: PC, rn, operand, .. }) if op.is_comparison() => {
            let is_to_fiq =
                rn == PC && matches!(operand, Operand::Immediate { value, .. } if value & MODE_BITS == FIQ_MODE);
            ("a change of mode", if is_to_fiq { &BANKED_IN_FIQ[..] } else { &BANKED[..] })
        }
        Instruction::BlockTransfer(block) if block.load && uses_user_bank(block) => {
            ("a load of the user bank", &BANKED[..])
        }
        _ => return None,
    };
    let register = used_in_first_cycle(executed(word)?).into_iter().find(|register| banked.contains(register))?;
    Some(format!("straight after {cause}, an ARM2 may use the wrong bank's R{register}: put a NOP before this"))
}

fn executed(word: u32) -> Option<Instruction> {
    (Condition::of(word) != Condition::Nv).then(|| decode(word))
}

fn shift_by_register(Alu { op, rn, operand, .. }: Alu) -> Option<String> {
    let Operand::ShiftedByRegister { rm, rs, .. } = operand else { return None };
    if rs == PC {
        return Some("a shift by R15 is unpredictable: put the amount in another register".into());
    }
    let reads_pc = rm == PC || rn == PC && op.reads_rn();
    reads_pc.then(|| "with a shift by a register, R15 reads 12 bytes ahead, not 8: shift in a step of its own".into())
}

fn multiplication(Multiply { accumulate, rd, rn, rs, rm, .. }: Multiply) -> Option<String> {
    if [rd, rm, rs].contains(&PC) || accumulate && rn == PC {
        return Some("a multiplication with R15 is unpredictable: use another register".into());
    }
    let remedy = if rs == rd { "use another destination" } else { "swap the two factors" };
    (rd == rm).then(|| format!("R{rd} is both the destination and the first factor, so the product is wrong: {remedy}"))
}

fn exchange(Swap { rd, rm, rn, .. }: Swap) -> Option<String> {
    if [rd, rm, rn].contains(&PC) {
        return Some("a swap with R15 is unpredictable: use another register".into());
    }
    let clashes = rn == rd || rn == rm;
    clashes
        .then(|| format!("R{rn} is both the address and the data of a swap, which is unpredictable: use two registers"))
}

fn single_transfer(Transfer { load, byte, indexing, rd, rn, offset }: Transfer) -> Option<String> {
    let index = shifted_register(offset);
    // `LDRT r0, [r0]` is encoded as post-indexed by nothing.
    let moves_base = (indexing.write_back || !indexing.pre) && !matches!(offset, Operand::Immediate { value: 0, .. });
    Some(if index == Some(PC) {
        "R15 as an offset is unpredictable: use another register".into()
    } else if rn == PC && (indexing.write_back || !indexing.pre) {
        WRITES_BACK_TO_PC.into()
    } else if byte && rd == PC {
        "a byte transfer of R15 is unpredictable: transfer a word, or use another register".into()
    } else if moves_base && rd == rn {
        let done = if load { "loaded" } else { "stored" };
        format!("R{rn} is both {done} and written back, which is unpredictable: use two registers, or no write-back")
    } else if moves_base && index == Some(rn) {
        format!("R{rn} is both the offset and written back, which is unpredictable: use two registers")
    } else {
        return None;
    })
}

fn block_transfer(block: BlockTransfer) -> Option<String> {
    let BlockTransfer { load, indexing: Indexing { write_back, .. }, rn, registers, .. } = block;
    let moves_listed_base = write_back && registers >> rn & 1 != 0;
    Some(if rn == PC {
        "R15 as the base of a block transfer is unpredictable: use ADR and another register".into()
    } else if write_back && uses_user_bank(block) {
        "write-back with `^` and no load of R15 may change the wrong bank's base: move it in a step of its own".into()
    } else if moves_listed_base && load {
        format!("R{rn} is both loaded and written back, so the write-back is lost: leave out the `!`")
    } else if moves_listed_base && registers.trailing_zeros() != u32::from(rn) {
        format!("R{rn} is not the lowest in the list, so it is stored as it is after the write-back: store it apart")
    } else {
        return None;
    })
}

fn uses_user_bank(block: BlockTransfer) -> bool {
    block.psr_or_user && !(block.load && block.registers >> PC != 0)
}

fn shifted_register(operand: Operand) -> Option<Reg> {
    match operand {
        Operand::Immediate { .. } => None,
        Operand::Shifted { rm, .. } | Operand::Rrx { rm } | Operand::ShiftedByRegister { rm, .. } => Some(rm),
    }
}

/// A transfer's data moves in its later cycles, by when the bank has settled.
fn used_in_first_cycle(instruction: Instruction) -> Vec<Reg> {
    let registers = match instruction {
        Instruction::Alu(Alu { operand: Operand::ShiftedByRegister { rs, .. }, .. }) => [Some(rs), None, None],
        Instruction::Alu(Alu { op, rd, rn, operand, .. }) => {
            [op.reads_rn().then_some(rn), shifted_register(operand), (!op.is_comparison()).then_some(rd)]
        }
        Instruction::Multiply(Multiply { accumulate, rd, rn, rs, .. }) => {
            [Some(rs), accumulate.then_some(rn), Some(rd)]
        }
        Instruction::Transfer(Transfer { rn, offset, .. }) => [Some(rn), shifted_register(offset), None],
        Instruction::Swap(Swap { rn, .. })
        | Instruction::BlockTransfer(BlockTransfer { rn, .. })
        | Instruction::CoprocessorTransfer { rn, .. } => [Some(rn), None, None],
        _ => [None; 3],
    };
    registers.into_iter().flatten().collect()
}

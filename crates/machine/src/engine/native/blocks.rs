//! Cutting a run into blocks, which are entered only at the top, and finding the flags that nothing reads.

use syracuse_arm::decode::{Alu, AluOp, Condition, Instruction, Operand, decode};

use super::conditions::{ALL, C, N, Z, flags_tested};
use super::devices::suits_device;
use super::translate::Source;
use crate::engine::interpreter::idle::{LONGEST_LOOP, only_reads};
use crate::hardware::Hardware;

/// Keeps a block's time within an immediate operand, and the interpreter's share before a deadline small.
const HEAVIEST_BLOCK: u32 = 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    pub word: u32,
    pub ends_block: bool,
    /// A branch in the run leads here.
    pub is_target: bool,
    /// It closes a loop that may be idle.
    pub may_idle: bool,
    /// It is to be translated as a transfer to or from a device.
    pub uses_device: bool,
    /// It ends with a fetch that may go to the bus, even if its condition fails.
    pub tests_next_fetch: bool,
    /// The flags that may be read before they are next written.
    pub live_after: u8,
}

/// The index in the run that a branch at `index` leads to.
pub(super) fn branch_target(word: u32, index: usize) -> Option<usize> {
    let Instruction::Branch { offset, .. } = decode(word) else { return None };
    (index + 2).checked_add_signed(offset as isize / 4)
}

/// The flags that an instruction reads, and those that it is sure to write. One that may leave reads them all.
fn flags_used(word: u32) -> (u8, u8) {
    let Instruction::Alu(Alu { op, set_flags, rd: 0..15, operand, .. }) = decode(word) else { return (ALL, 0) };
    let (operand_reads, shifter_writes) = match operand {
        Operand::Shifted { rm: 15, .. } | Operand::Rrx { rm: 15 } | Operand::ShiftedByRegister { rm: 15, .. } => {
            (ALL, 0)
        }
        Operand::Rrx { .. } => (C, C),
        Operand::Immediate { rotation: 1.., .. } | Operand::Shifted { amount: 1.., .. } => (0, C),
        _ => (0, 0),
    };
    let carry_in = if matches!(op, AluOp::Adc | AluOp::Sbc | AluOp::Rsc) { C } else { 0 };
    let condition = Condition::of(word);
    let written = if op.is_logical() { N | Z | shifter_writes } else { ALL };
    (
        flags_tested(condition) | operand_reads | carry_in,
        if set_flags && condition == Condition::Al { written } else { 0 },
    )
}

/// The registers that an instruction which [`only_reads`] takes values from, and those that it may write.
fn registers_used(word: u32) -> (u16, u16) {
    let of = |operand: Operand| match operand {
        Operand::Immediate { .. } => 0,
        Operand::Shifted { rm, .. } | Operand::Rrx { rm } => 1 << rm,
        Operand::ShiftedByRegister { rm, rs, .. } => 1 << rm | 1 << rs,
    };
    match decode(word) {
        Instruction::Alu(Alu { op, rd, rn, operand, .. }) => {
            (u16::from(op.reads_rn()) << rn | of(operand), u16::from(!op.is_comparison()) << rd)
        }
        Instruction::Transfer(transfer) => {
            let writes_back = transfer.indexing.write_back || !transfer.indexing.pre;
            (1 << transfer.rn | of(transfer.offset), 1 << transfer.rd | u16::from(writes_back) << transfer.rn)
        }
        _ => (0, 0),
    }
}

/// Whether a loop, which ends with its branch, is short and hands no register on from one lap to the next.
fn may_idle(body: &[u32]) -> bool {
    let is_plain = |word: &u32| only_reads(*word) && !matches!(decode(*word), Instruction::Branch { link: true, .. });
    if body.len() > LONGEST_LOOP as usize || !body.iter().all(is_plain) {
        return false;
    }
    let (mut inherited, mut written) = (0, 0);
    for (reads, writes) in body.iter().map(|word| registers_used(*word)) {
        inherited |= reads & !written;
        written |= writes;
    }
    inherited & written == 0
}

/// A block ends before a branch's target, after a write to the PSR, and after anything whose time has no bound,
/// which is an access to a device or, with a cache, whatever may reach the bus.
pub(super) fn plan(words: &[u32], source: &Source<'_>, hardware: &Hardware) -> Vec<Step> {
    let cache = hardware.chips.cache.as_ref().filter(|_| hardware.prices.cached);
    let mut steps: Vec<Step> = words.iter().map(|&word| Step { word, ..Step::default() }).collect();
    for (index, word) in words.iter().enumerate() {
        steps[index].ends_block |= index + 1 == words.len();
        let Some(target) = branch_target(*word, index).filter(|target| *target < words.len()) else { continue };
        steps[target].is_target = true;
        steps[index].may_idle = target <= index && may_idle(&words[target..=index]) && !(source.is_busy)(target);
        if target > 0 {
            steps[target - 1].ends_block = true;
        }
    }
    let mut weight = 0;
    for (step, prefetched) in steps.iter_mut().zip((source.address + 12..).step_by(4)) {
        let (own_weight, transfers, writes_psr) = match decode(step.word) {
            Instruction::Transfer(_) => (1, true, false),
            Instruction::BlockTransfer(block) => (1 + block.registers.count_ones() / 2, true, false),
            Instruction::Multiply(_) => (4, false, false),
            Instruction::Alu(alu) => (1, false, alu.rd == 15 && alu.op.is_comparison()),
            _ => (1, false, false),
        };
        step.tests_next_fetch = cache.is_some_and(|cache| prefetched & 0xC == 0 || !cache.is_cacheable(prefetched));
        let may_miss = step.tests_next_fetch || (transfers && cache.is_some());
        step.uses_device = source.privileged && (source.uses_device)(prefetched - 12) && suits_device(step.word);
        step.ends_block |= step.uses_device || writes_psr || may_miss || weight + own_weight >= HEAVIEST_BLOCK;
        weight = if step.ends_block { 0 } else { weight + own_weight };
    }
    let mut live = ALL;
    for step in steps.iter_mut().rev() {
        step.live_after = if step.ends_block { ALL } else { live };
        let (read, written) = flags_used(step.word);
        live = step.live_after & !written | read;
    }
    steps
}

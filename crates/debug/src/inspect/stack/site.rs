//! Which instruction a return address belongs to.

use std::collections::HashSet;

use syracuse_arm::decode::{Alu, AluOp, Condition, Instruction, Operand, decode};
use syracuse_machine::Machine;
use syracuse_riscos::swi;

use super::effort::Effort;
use super::frame::EnteredBy;
use crate::inspect::code::branch_target;
use crate::inspect::flow::{LONGEST_TEXT, end_of_text, is_return, is_write_s};

/// Reading these addresses would ask a chip.
const IO_SPACE: std::ops::Range<u32> = 0x0300_0000..0x0340_0000;
/// The most instructions of one routine that are looked through.
const LARGEST_ROUTINE: usize = 4096;

/// Where a frame was left.
#[derive(Clone, Copy, Debug)]
pub(super) struct Site {
    pub address: u32,
    pub entered_by: EnteredBy,
    /// What it called, if the instruction says.
    pub routine: Option<u32>,
}

impl Site {
    pub(super) fn new(address: u32, entered_by: EnteredBy) -> Self {
        Self { address, entered_by, routine: None }
    }

    /// The call or SWI that comes just before the address, if one does.
    pub(super) fn before(machine: &Machine, link: u32) -> Option<Self> {
        let address = link.checked_sub(4)?;
        let word = instruction(machine, address).filter(|word| Condition::of(*word) != Condition::Nv)?;
        let has_set_link = || instruction(machine, address.wrapping_sub(4)).is_some_and(sets_link);
        match decode(word) {
            Instruction::Branch { link, .. } if link || has_set_link() => {
                Some(Self { address, entered_by: EnteredBy::Call, routine: branch_target(word, address) })
            }
            Instruction::Swi { number } => Some(Self::new(address, EnteredBy::Swi(number))),
            _ => (writes_pc(word) && has_set_link()).then(|| Self::new(address, EnteredBy::Call)),
        }
    }

    /// The OS_WriteS whose text ends at the address, if there is one.
    pub(super) fn before_text(machine: &Machine, link: u32) -> Option<Self> {
        let earlier = (link.saturating_sub(LONGEST_TEXT)..link.saturating_sub(4)).step_by(4).rev();
        // The instruction has a zero byte, and the text has none before its last word.
        let mut words = earlier.map_while(|address| Some((address, instruction(machine, address)?)));
        let (address, word) = words.find(|(_, word)| word.to_le_bytes().contains(&0))?;
        let fits = is_write_s(word) && end_of_text(machine, address + 4) == link;
        fits.then(|| Self::new(address, EnteredBy::Swi(swi::OS_WriteS)))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    Surely,
    /// There is a jump on the way whose target cannot be told.
    Perhaps,
    Never,
}

/// Whether the code at `start` can get to `goal`, other than in a routine that it calls.
pub(super) fn reach(machine: &Machine, start: u32, goal: u32, effort: &Effort) -> Reach {
    let mut seen = HashSet::new();
    let mut waiting = vec![start];
    let mut otherwise = Reach::Never;
    while let Some(address) = waiting.pop() {
        if address == goal {
            return Reach::Surely;
        } else if seen.len() == LARGEST_ROUTINE || !effort.spend() {
            return Reach::Perhaps;
        } else if seen.insert(address) {
            let (found, is_complete) = successors(machine, address);
            waiting.extend(found);
            if !is_complete {
                otherwise = Reach::Perhaps;
            }
        }
    }
    otherwise
}

pub(super) fn instruction(machine: &Machine, address: u32) -> Option<u32> {
    if IO_SPACE.contains(&address) { None } else { machine.peek(address) }
}

/// Where the instruction may lead in its own routine, and whether that is everywhere.
fn successors(machine: &Machine, address: u32) -> (Vec<u32>, bool) {
    let Some(word) = instruction(machine, address) else { return (Vec::new(), true) };
    let next = address + 4;
    let is_call = Site::before(machine, next).is_some();
    let leaves = never_returns(word) || is_return(word) && !is_call;
    let mut found = match decode(word) {
        _ if is_write_s(word) => vec![end_of_text(machine, next)],
        _ if leaves => Vec::new(),
        _ if !writes_pc(word) || is_call => vec![next],
        Instruction::Branch { .. } => Vec::from_iter(branch_target(word, address)),
        _ => jump_table(machine, word, address),
    };
    let is_complete = leaves || !found.is_empty();
    found.extend((Condition::of(word) != Condition::Al).then_some(next));
    (found, is_complete)
}

/// Where `ADD pc,pc,Rn` or `LDR pc,[pc,Rn]` may lead.
pub(super) fn jump_table(machine: &Machine, word: u32, address: u32) -> Vec<u32> {
    const MOST_ENTRIES: usize = 256;
    /// A word this far from the table is no address in its routine.
    const NEAR: u32 = 0x1_0000;
    let is_indexed = |operand| !matches!(operand, Operand::Immediate { .. });
    let entries = (address + 8..).step_by(4).take(MOST_ENTRIES);
    let entries = entries.map_while(|address| Some((address, instruction(machine, address)?)));
    match decode(word) {
        Instruction::Alu(Alu { op: AluOp::Add, rd: 15, rn: 15, operand, .. }) if is_indexed(operand) => {
            // The last case may follow the table with no branch to it.
            let mut is_in_table = true;
            let cases = entries.take_while(|(_, word)| std::mem::replace(&mut is_in_table, writes_pc(*word)));
            cases.map(|(address, _)| address).collect()
        }
        Instruction::Transfer(load) if load.load && load.rd == 15 && load.rn == 15 && is_indexed(load.offset) => {
            entries.map(|(_, target)| target).take_while(|target| target.abs_diff(address) < NEAR).collect()
        }
        _ => Vec::new(),
    }
}

pub(super) fn never_returns(word: u32) -> bool {
    let Instruction::Swi { number } = decode(word) else { return false };
    number == swi::OS_GenerateError || matches!(number & !swi::X, swi::OS_Exit | swi::OS_ExitAndDie)
}

fn writes_pc(word: u32) -> bool {
    match decode(word) {
        Instruction::Branch { .. } => true,
        Instruction::Alu(alu) => alu.rd == 15 && !alu.op.is_comparison(),
        Instruction::Transfer(transfer) => transfer.load && transfer.rd == 15,
        Instruction::BlockTransfer(block) => block.load && block.registers >> 15 != 0,
        _ => false,
    }
}

/// `MOV lr,pc`, or an ADR that comes to the same.
fn sets_link(word: u32) -> bool {
    let Instruction::Alu(Alu { op, rd: 14, rn, operand, .. }) = decode(word) else { return false };
    match operand {
        Operand::Shifted { rm: 15, amount: 0, .. } => op == AluOp::Mov,
        Operand::Immediate { value: 0, .. } => rn == 15 && matches!(op, AluOp::Add | AluOp::Sub),
        _ => false,
    }
}

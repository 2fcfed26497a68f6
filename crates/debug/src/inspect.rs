//! Code, memory and the stack, as people read them. Nothing here changes the machine.

use syracuse_arm::decode::{Alu, AluOp, Condition, Instruction, Operand, decode};

use crate::debugger::Debugger;
use crate::error::{Result, refuse};
use crate::expression::{Expression, unmapped};
use crate::registers::PC_MASK;
use crate::symbols::Symbols;

const ADDRESS_SPACE: u64 = 1 << 26;
/// How many words of the stack are searched for return addresses.
const STACK_REACH: usize = 2048;
/// Nothing marks the top of a stack, so this many bytes with no return address in them are taken for it.
const LARGEST_FRAME: u32 = 512;
const ALL_REGISTERS: u32 = 64;
const LONGEST_ROUTINE: u32 = 0x800;
const MOV_LR_PC: u32 = 0x01A0_E00F;

#[derive(Clone, Debug)]
pub struct CodeLine {
    pub address: u32,
    pub word: u32,
    pub text: String,
    /// What it takes if its condition passes, in the data sheet's S, N and I cycles.
    pub cycles: String,
    /// Where a branch goes.
    pub target: Option<u32>,
    /// Whether its condition passes with the flags as they are now.
    pub passes: bool,
}

/// A call that has probably not returned yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    /// The address of the calling instruction.
    pub site: u32,
    /// What it called, if the instruction says.
    pub routine: Option<u32>,
    /// Where on the stack the return address is; `None` if it is in R14.
    pub saved_at: Option<u32>,
}

pub(crate) fn disassemble(word: u32, address: u32, symbols: &Symbols) -> String {
    syracuse_asm::disassemble_with(word, address, &|target| symbols.label(target).map(str::to_owned))
}

fn branch_target(word: u32, address: u32) -> Option<u32> {
    let Instruction::Branch { offset, .. } = decode(word) else { return None };
    Some(address.wrapping_add(8).wrapping_add_signed(offset) & PC_MASK)
}

/// From the VL86C010 data sheet's table of instruction speeds.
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

impl Debugger {
    /// The value of an expression, now.
    pub fn evaluate(&self, expression: &str) -> Result<u32> {
        Expression::parse(expression, self.symbols())?.evaluate(&self.machine)
    }

    pub(crate) fn read_bytes(&self, address: u32, length: usize) -> Result<Vec<u8>> {
        if u64::from(address) + length as u64 > ADDRESS_SPACE {
            refuse!("{length} bytes at &{address:08X} pass the end of the address space, &{ADDRESS_SPACE:X}");
        }
        let mut bytes = vec![0; length];
        if !self.machine.peek_bytes(address, &mut bytes) {
            let hole = (address..address + length as u32).find(|address| self.machine.peek(address & !3).is_none());
            return Err(unmapped(hole.unwrap_or(address)));
        }
        Ok(bytes)
    }

    /// The instruction at an address, unless nothing is mapped there.
    pub fn code_line(&self, address: u32) -> Option<CodeLine> {
        let word = self.machine.peek(address).filter(|_| u64::from(address) < ADDRESS_SPACE)?;
        Some(CodeLine {
            address,
            word,
            text: disassemble(word, address, self.symbols()),
            cycles: cycles(word),
            target: branch_target(word, address),
            passes: Condition::of(word).passes(self.machine.cpu().psr()),
        })
    }

    /// The addresses from `start` at which the bytes occur, passing over unmapped memory. At most `most` are found.
    pub fn find(&self, pattern: &[u8], start: u32, length: u32, most: usize) -> Vec<u32> {
        const PAGE: u32 = 4096;
        let end = u64::from(start.saturating_add(length)).min(ADDRESS_SPACE) as u32;
        let (mut found, mut run, mut address) = (Vec::new(), Vec::new(), start);
        while address < end && found.len() < most && !pattern.is_empty() {
            let next = (address + 1).next_multiple_of(PAGE).min(end);
            run.drain(..run.len().saturating_sub(pattern.len() - 1));
            let kept = run.len();
            run.resize(kept + (next - address) as usize, 0);
            if !self.machine.peek_bytes(address, &mut run[kept..]) {
                run.clear();
            }
            let places = (address - kept as u32..).zip(run.windows(pattern.len()));
            found.extend(places.filter(|(_, bytes)| bytes[0] == pattern[0] && *bytes == pattern).map(|place| place.0));
            address = next;
        }
        found.truncate(most);
        found
    }

    /// The calls that led here, innermost first.
    ///
    /// Hand-written ARM code keeps no frame chain, so these are the words in R14 and on the stack that point just
    /// after a call. One left over from a finished call can be mistaken for an open one.
    pub fn call_stack(&self) -> Vec<Call> {
        let cpu = self.machine.cpu();
        let (mut calls, mut last_found) = (Vec::<Call>::new(), cpu.reg(13) & PC_MASK);
        for address in (last_found..).step_by(4).take(STACK_REACH) {
            let Some(word) = self.machine.peek(address).filter(|_| address - last_found < LARGEST_FRAME) else { break };
            // The further a word is from the last call found, the likelier it is data: it must then lead to that call.
            let inner = calls.last().map_or(cpu.pc(), |call| call.site);
            let leads_here =
                |call: &Call| call.routine.is_some_and(|start| inner.wrapping_sub(start) < LONGEST_ROUTINE);
            let is_likely = |call: &Call| address - last_found <= ALL_REGISTERS * 2 || leads_here(call);
            if let Some(call) = self.call_before(word, Some(address)).filter(is_likely) {
                calls.push(call);
                last_found = address;
            }
        }
        // R14 still holds the last return address after that call has come back, and after it has been stacked.
        let is_open = |call: &Call| {
            let is_near = |start: u32| cpu.pc().wrapping_sub(start) < LONGEST_ROUTINE;
            let is_back = |start: u32| (start..cpu.pc()).contains(&call.site) || call.site + 4 == cpu.pc();
            call.routine.is_none_or(|start| is_near(start) && !is_back(start))
                && calls.first().is_none_or(|stacked| stacked.site != call.site)
        };
        if let Some(call) = self.call_before(cpu.reg(14), None).filter(is_open) {
            calls.insert(0, call);
        }
        calls
    }

    fn call_before(&self, link: u32, saved_at: Option<u32>) -> Option<Call> {
        let site = (link & PC_MASK).checked_sub(4).filter(|site| !(0x0300_0000..0x0340_0000).contains(site))?;
        let word = self.machine.peek(site).filter(|word| Condition::of(*word) != Condition::Nv)?;
        let follows_link =
            || self.machine.peek(site.wrapping_sub(4)).is_some_and(|word| word & 0x0FFF_FFFF == MOV_LR_PC);
        let routine = match decode(word) {
            Instruction::Branch { link: true, .. } => branch_target(word, site),
            Instruction::Swi { .. } if self.machine.cpu().psr() & 3 != 0 && word >> 28 == Condition::Al as u32 => None,
            Instruction::Alu(Alu { rd: 15, op: AluOp::Mov | AluOp::Add, .. }) if follows_link() => None,
            Instruction::Transfer(transfer) if transfer.load && transfer.rd == 15 && follows_link() => None,
            Instruction::BlockTransfer(block) if block.load && block.registers >> 15 != 0 && follows_link() => None,
            _ => return None,
        };
        Some(Call { site, routine, saved_at })
    }
}

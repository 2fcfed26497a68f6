//! Guessing the chain of calls from the stack.

use syracuse_arm::decode::{Alu, AluOp, Condition, Instruction, decode};
use syracuse_arm::psr::PC as PC_MASK;
use syracuse_machine::Machine;

use super::code::branch_target;

/// How many words of the stack are searched for return addresses.
const STACK_REACH: usize = 2048;
/// Nothing marks the top of a stack, so this many bytes with no return address in them are taken for it.
const LARGEST_FRAME: u32 = 512;
const ALL_REGISTERS: u32 = 64;
const LONGEST_ROUTINE: u32 = 0x800;
const MOV_LR_PC: u32 = 0x01A0_E00F;

/// One routine that has yet to return.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallFrame {
    /// PC in the innermost frame. In the others it is the call, or the instruction that an interrupt came before.
    pub pc: u32,
    /// R0 to R15 as they will be when it goes on, where they are known.
    pub registers: [Option<u32>; 16],
    /// Where it starts, if that is known.
    pub routine: Option<u32>,
    /// How it was entered.
    pub entry: Entry,
    /// Where its return address is kept, if that is in memory.
    pub saved_at: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Call,
    /// With its number.
    Swi(u32),
    Interrupt,
}

impl CallFrame {
    /// What to call it: `MainLoop`, `SWI OS_Byte`, or at worst its address.
    pub fn name(&self, symbols: &crate::Symbols) -> String {
        symbols.describe(self.routine.unwrap_or(self.pc)).unwrap_or_else(|| format!("&{:08X}", self.pc))
    }

    /// Where it is, and where its return address is, as `stack` shows them.
    pub fn describe(&self, symbols: &crate::Symbols) -> String {
        symbols.place(self.pc)
    }
}

/// The routines that led here, innermost first.
pub fn call_frames(machine: &Machine, _: &crate::Symbols) -> Vec<CallFrame> {
    let cpu = machine.cpu();
    let registers = std::array::from_fn(|n| Some(if n == 15 { cpu.pc() | cpu.psr() } else { cpu.reg(n) }));
    let mut frames = vec![CallFrame { pc: cpu.pc(), registers, routine: None, entry: Entry::Call, saved_at: None }];
    for call in call_stack(machine) {
        frames.last_mut().into_iter().for_each(|frame| frame.routine = call.routine);
        frames.push(CallFrame { pc: call.site, registers: [None; 16], ..frames[0] });
    }
    frames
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

/// The calls that led here, innermost first.
///
/// Hand-written ARM code keeps no frame chain, so these are the words in R14 and on the stack that point just
/// after a call. One left over from a finished call can be mistaken for an open one.
pub fn call_stack(machine: &Machine) -> Vec<Call> {
    let cpu = machine.cpu();
    let mut calls: Vec<Call> = Vec::new();
    let mut last_found = cpu.reg(13) & PC_MASK;
    for address in (last_found..).step_by(4).take(STACK_REACH) {
        let Some(word) = machine.peek(address).filter(|_| address - last_found < LARGEST_FRAME) else { break };
        // The further a word is from the last call found, the likelier it is data: it must then lead to that call.
        let inner = calls.last().map_or(cpu.pc(), |call| call.site);
        let leads_here = |call: &Call| call.routine.is_some_and(|start| inner.wrapping_sub(start) < LONGEST_ROUTINE);
        let is_likely = |call: &Call| address - last_found <= ALL_REGISTERS * 2 || leads_here(call);
        if let Some(call) = call_before(machine, word, Some(address)).filter(is_likely) {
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
    if let Some(call) = call_before(machine, cpu.reg(14), None).filter(is_open) {
        calls.insert(0, call);
    }
    calls
}

fn call_before(machine: &Machine, link: u32, saved_at: Option<u32>) -> Option<Call> {
    let site = (link & PC_MASK).checked_sub(4).filter(|site| !(0x0300_0000..0x0340_0000).contains(site))?;
    let word = machine.peek(site).filter(|word| Condition::of(*word) != Condition::Nv)?;
    let follows_link = || machine.peek(site.wrapping_sub(4)).is_some_and(|word| word & 0x0FFF_FFFF == MOV_LR_PC);
    let routine = match decode(word) {
        Instruction::Branch { link: true, .. } => branch_target(word, site),
        Instruction::Swi { .. } if machine.cpu().psr() & 3 != 0 && word >> 28 == Condition::Al as u32 => None,
        Instruction::Alu(Alu { rd: 15, op: AluOp::Mov | AluOp::Add, .. }) if follows_link() => None,
        Instruction::Transfer(transfer) if transfer.load && transfer.rd == 15 && follows_link() => None,
        Instruction::BlockTransfer(block) if block.load && block.registers >> 15 != 0 && follows_link() => None,
        _ => return None,
    };
    Some(Call { site, routine, saved_at })
}

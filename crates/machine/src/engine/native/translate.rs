//! Choosing a run of instructions and translating it.

use dynasmrt::{DynasmApi, DynasmLabelApi};
use syracuse_arm::Exception;
use syracuse_arm::decode::{Condition, Instruction, decode};

use super::blocks::{Step, branch_target, plan};
use super::conditions::HostFlags;
use super::emitter::{Emitter, x64};
use super::jumps::Head;
use super::runtime::{COUNT_BITS, Exit, Layout};
use crate::engine::interpreter::always_jumps;
use crate::hardware::Hardware;

const LONGEST_RUN: usize = 256;

pub(super) struct Source<'a> {
    pub address: u32,
    pub privileged: bool,
    /// From `address` to the end of its page.
    pub words: &'a [[u8; 4]],
    /// Whether the word at an index may be translated.
    pub wanted: &'a dyn Fn(usize) -> bool,
    /// Whether the loop that starts at an index has been found not to be idle.
    pub is_busy: &'a dyn Fn(usize) -> bool,
    /// Whether the instruction at an address is expected to reach a device.
    pub uses_device: &'a dyn Fn(u32) -> bool,
}

pub(super) struct Translation {
    pub code: Vec<u8>,
    /// For each instruction, its entry if it starts a block, else zero.
    pub entries: Vec<u32>,
    /// How many words after the last instruction must be marked too.
    pub guards: u32,
}

fn stores(word: u32) -> bool {
    match decode(word) {
        Instruction::Transfer(transfer) => !transfer.load,
        Instruction::BlockTransfer(block) => !block.load,
        _ => false,
    }
}

/// The rest are rare, or do what only the interpreter can.
fn is_translatable(word: u32, hardware: &Hardware) -> bool {
    Condition::of(word) == Condition::Nv
        || match decode(word) {
            Instruction::Alu(_) | Instruction::Branch { .. } | Instruction::Transfer(_) => true,
            Instruction::Multiply(m) => m.rd != m.rm && ![m.rd, m.rm, m.rs, m.rn].contains(&15),
            Instruction::BlockTransfer(block) => {
                block.registers != 0
                    && block.rn != 15
                    && (!block.psr_or_user || block.load && block.registers >> 15 != 0)
            }
            Instruction::Swi { number } => {
                !hardware.probes.hears_of(Exception::Swi) && !hardware.is_call_wanted(number)
            }
            _ => false,
        }
}

/// A run ends at a jump, since data may follow, unless an earlier branch leads to the next word.
fn choose(source: &Source<'_>, hardware: &Hardware) -> Vec<u32> {
    let (mut run, mut targets) = (Vec::new(), [false; LONGEST_RUN + 1]);
    for (index, word) in source.words.iter().map(|bytes| u32::from_le_bytes(*bytes)).enumerate().take(LONGEST_RUN) {
        let prefetches_next_page = stores(word) && index + 2 >= source.words.len();
        if prefetches_next_page || !is_translatable(word, hardware) || !(source.wanted)(index) {
            break;
        }
        run.push(word);
        if let Some(target) = branch_target(word, index).and_then(|target| targets.get_mut(target)) {
            *target = true;
        }
        if always_jumps(word) && !targets[index + 1] {
            break;
        }
    }
    run
}

/// `None` if the first instruction is one for the interpreter.
pub(super) fn translate(source: &Source<'_>, hardware: &Hardware, layout: Layout) -> Option<Translation> {
    let run = choose(source, hardware);
    let guards = match run[..] {
        [] => return None,
        [.., last] if stores(last) => 2,
        [.., store, last] if stores(store) && !always_jumps(last) => 1,
        _ => 0,
    };
    let steps = plan(&run, source, hardware);
    let mut emitter = Emitter::new(hardware, layout, run.len());
    emitter.privileged = source.privileged;
    emitter.start = source.address;
    emitter.address = source.address;
    for (index, step) in steps.iter().enumerate() {
        let head = (index == 0 || steps[index - 1].ends_block).then(|| Head {
            label: emitter.label(),
            arrival: (index == 0 || step.is_target && hardware.prices.cached).then(|| emitter.label()),
        });
        emitter.heads.push(head);
    }
    let (code, entries) = emitter.run(&steps)?;
    Some(Translation { code, entries, guards })
}

impl Emitter<'_> {
    /// Returns the code and the entries.
    fn run(mut self, steps: &[Step]) -> Option<(Vec<u8>, Vec<u32>)> {
        // Words of code that are known only afterwards, by their offsets in the buffer.
        let mut patches = Vec::new();
        let (mut entries, mut unentered, mut flows) = (vec![0; steps.len()], Vec::new(), false);
        for block in steps.split_inclusive(|step| step.ends_block) {
            let (head, index) = (self.head_at(self.address)?, (self.address - self.start) as usize / 4);
            if let Some(arrival) = head.arrival {
                if flows {
                    x64!(self ; jmp =>head.label);
                }
                let (entry, header) = self.arrive_in_line(arrival);
                entries[index] = entry;
                patches.push((entry, header));
            } else {
                unentered.push((index, self.here()));
            }
            patches.push(self.block(head, block));
            flows = !always_jumps(block.last()?.word);
        }
        if flows {
            self.flow_to(self.address, self.privileged);
        }
        while let Some((label, code)) = self.asides.pop() {
            x64!(self ; =>label);
            code(&mut self);
        }
        while let Some((label, address, owed, exit)) = self.exits.pop() {
            x64!(self ; =>label);
            self.leave_at(address, owed, exit);
        }
        for (index, offset) in unentered {
            entries[index] = self.arrive_from_afar(self.start + 4 * index as u32, offset);
        }
        let mut code = self.asm.finalize().ok()?;
        for (offset, word) in patches {
            code[(offset - self.layout.next) as usize..][..4].copy_from_slice(&word.to_le_bytes());
        }
        Some((code, entries))
    }

    /// Returns the offset of the operand that says what budget the block needs, and its value.
    fn block(&mut self, head: Head, steps: &[Step]) -> (u32, u32) {
        let short = self.exit_to(self.address, Exit::Short);
        x64!(self ; =>head.label ; cmp rbp, DWORD i32::MAX);
        let operand = self.here() - 4;
        x64!(self ; jl =>short);
        self.worst = 0;
        self.host_flags = HostFlags::default();
        self.remembered = None;
        let mut before_last = 0;
        for step in steps {
            before_last = self.worst;
            self.step = *step;
            self.instruction(step.word);
            self.address += 4;
        }
        self.end_guard();
        self.pay();
        (operand, before_last << COUNT_BITS)
    }

    pub fn perform(&mut self, instruction: Instruction) {
        self.remembered = None;
        if let Instruction::Alu(alu) = instruction {
            return self.alu(alu);
        }
        self.host_flags = HostFlags::default();
        match instruction {
            Instruction::Multiply(multiply) => self.multiply(multiply),
            Instruction::Transfer(transfer) if self.step.uses_device => self.device_transfer(transfer),
            Instruction::BlockTransfer(block) if self.step.uses_device => self.device_block_store(block),
            Instruction::Transfer(transfer) => self.transfer(transfer),
            Instruction::BlockTransfer(block) => self.block_transfer(block),
            Instruction::Branch { link, offset } => self.branch(link, offset),
            Instruction::Swi { .. } => self.swi(),
            _ => {
                let bail = self.bail();
                x64!(self ; jmp =>bail);
            }
        }
    }
}

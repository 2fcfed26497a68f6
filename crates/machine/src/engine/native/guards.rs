//! Instructions that have a condition.
//!
//! Most are skipped by a host branch, and a row of them with the same condition shares it.

use dynasmrt::{DynamicLabel, DynasmLabelApi};
use syracuse_arm::decode::{Alu, Condition, Instruction, Multiply, decode};
use syracuse_arm::{Cycle, psr};

use super::conditions::{C, HostFlags};
use super::emitter::{Emitter, x64};
use super::timing::Owed;
use crate::engine::interpreter::always_jumps;

/// A row of instructions that is being translated.
#[derive(Clone, Copy)]
pub(super) struct Guard {
    condition: Condition,
    /// The end of the row, and what the host's flags hold on the branches there.
    skipped: DynamicLabel,
    host_flags: HostFlags,
    /// Nothing has set the flags since the condition passed.
    holds: bool,
}

impl Emitter<'_> {
    pub fn instruction(&mut self, word: u32) {
        let (condition, instruction) = (Condition::of(word), decode(word));
        let jumps = always_jumps(word & 0x0FFF_FFFF | (Condition::Al as u32) << 28);
        let selectable = matches!(instruction, Instruction::Alu(alu) if Self::can_select(alu));
        let joins = |guard: Guard| guard.condition == condition && !jumps && (guard.holds || !selectable);
        if !self.guard.is_some_and(joins) || self.step.tests_next_fetch {
            self.end_guard();
        }
        match (condition, instruction) {
            (Condition::Nv, _) => self.finish(Cycle::Sequential),
            (Condition::Al, _) => self.perform(instruction),
            (_, Instruction::Alu(alu)) if selectable && self.guard.is_none() => self.select(alu, condition),
            _ if jumps => self.jump_conditionally(condition, instruction),
            _ => self.guarded(condition, instruction),
        }
    }

    /// The path that does not jump is the straight one.
    fn jump_conditionally(&mut self, condition: Condition, instruction: Instruction) {
        let passes = self.test(condition);
        if !matches!(instruction, Instruction::Branch { link: false, offset } if self.branch_if(passes, offset)) {
            let (address, owed, step) = (self.address, self.owed, self.step);
            let taken = self.aside(move |this| {
                this.address = address;
                this.owed = owed;
                this.step = step;
                this.perform(instruction);
            });
            self.jump_if(passes, taken);
        }
        self.finish(Cycle::Sequential);
    }

    fn guarded(&mut self, condition: Condition, instruction: Instruction) {
        let (mut guard, owed) = (self.pass(condition), self.owed);
        self.perform(instruction);
        // The two paths meet owing the same, so the one that executes pays the difference.
        let skipping = Owed { ticks: owed.ticks + self.skipping_price() as i32, instructions: owed.instructions + 1 };
        self.charge(self.owed.less(skipping));
        if self.step.tests_next_fetch {
            let joined = self.label();
            x64!(self ; jmp =>joined ; =>guard.skipped);
            self.owed = owed;
            self.finish(Cycle::Sequential);
            self.charge(self.owed.less(skipping));
            x64!(self ; =>joined);
        } else {
            guard.holds = !matches!(
                instruction,
                Instruction::Alu(Alu { set_flags: true, .. }) | Instruction::Multiply(Multiply { set_flags: true, .. })
            );
            self.guard = Some(guard);
        }
        self.owed = skipping;
    }

    /// Takes the guard, having skipped to its end unless the condition passes.
    fn pass(&mut self, condition: Condition) -> Guard {
        let earlier = self.guard.take();
        if let Some(guard) = earlier.filter(|guard| guard.holds) {
            return guard;
        }
        let fails = self.test(condition).inverted_if(true);
        let (skipped, host_flags) = match earlier {
            Some(guard) => (guard.skipped, guard.host_flags.shared_with(self.host_flags)),
            None => (self.label(), self.host_flags),
        };
        self.jump_if(fails, skipped);
        Guard { condition, skipped, host_flags, holds: true }
    }

    pub fn end_guard(&mut self) {
        let Some(Guard { skipped, host_flags, .. }) = self.guard.take() else { return };
        if self.host_flags.valid & host_flags.valid & C != 0 && self.host_flags.borrow != host_flags.borrow {
            x64!(self ; cmc);
            self.host_flags.borrow = host_flags.borrow;
        }
        x64!(self ; =>skipped);
        self.host_flags = self.host_flags.shared_with(host_flags);
        self.remembered = None;
        self.just_stored = None;
    }

    /// What an instruction whose condition fails is expected to cost.
    fn skipping_price(&self) -> u32 {
        let prices = &self.hardware.prices;
        if prices.cached { prices.internal } else { prices.of((self.address + 12) & psr::PC, Cycle::Sequential) }
    }
}

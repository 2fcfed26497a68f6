//! Branches, and the ways into a block.
//!
//! A jump through the table of entries leaves the refill of the pipeline to the code that it arrives at, which knows
//! its own address and so its price.

use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi};
use syracuse_arm::{Cycle, Exception, Mode, psr};

use super::conditions::Cc;
use super::emitter::{CONTROL, EAX, ECX, Emitter, x64};
use super::routines::{ARRIVALS, ENTRIES};
use super::runtime::{Exit, HEADER};
use super::timing::Owed;
use crate::hardware::memory::ADDRESS_SPACE;

/// The start of a block.
#[derive(Clone, Copy)]
pub(super) struct Head {
    pub label: DynamicLabel,
    /// Code just before it that refills the pipeline, if jumps to it are expected.
    pub arrival: Option<DynamicLabel>,
}

impl Emitter<'_> {
    pub fn head_at(&self, address: u32) -> Option<Head> {
        *self.heads.get(address.checked_sub(self.start)? as usize / 4)?
    }

    /// Emits a header and the refill for the block that follows.
    pub fn arrive_in_line(&mut self, arrival: DynamicLabel) -> (u32, u32) {
        let entry = self.here();
        self.asm.push_u32(0);
        x64!(self ; =>arrival);
        self.time_known_read(self.address, Cycle::NonSequential);
        self.time_known_read(self.address + 4, Cycle::Sequential);
        self.time_known_read(self.address + 8, Cycle::Sequential);
        self.pay();
        (entry, self.here() - entry - HEADER)
    }

    /// Emits a header and the refill for the block at `address`, whose code is at `offset`. Returns the entry.
    pub fn arrive_from_afar(&mut self, address: u32, offset: u32) -> u32 {
        let entry = self.here();
        self.asm.push_u32(offset.wrapping_sub(entry + HEADER));
        if self.hardware.prices.cached {
            self.call_routine(self.layout.routines.bus.refill);
        } else {
            self.charge(Owed { ticks: self.refill_price(address), instructions: 0 });
        }
        self.jump_to_routine(offset);
        entry
    }

    /// Without a cache.
    fn refill_price(&self, address: u32) -> i32 {
        let cycles = [(0, Cycle::NonSequential), (4, Cycle::Sequential), (8, Cycle::Sequential)];
        cycles.map(|(ahead, cycle)| self.hardware.prices.of((address + ahead) & psr::PC, cycle) as i32).iter().sum()
    }

    /// Leaves in rax where a jump to the address in ecx goes.
    fn find_arrival(&mut self, privileged: bool) {
        let half = if privileged { ADDRESS_SPACE as i32 } else { 0 };
        x64!(self ; mov rax, [BYTE rsp + ENTRIES] ; mov eax, [rax + rcx + half] ; add rax, [BYTE rsp + ARRIVALS]);
    }

    /// Goes to the block whose arrival is in rax.
    pub fn skip_arrival(&mut self) {
        x64!(self ; movsxd rdx, DWORD [rax - HEADER as i32] ; add rax, rdx ; jmp rax);
    }

    fn dispatch(&mut self, privileged: bool) {
        self.find_arrival(privileged);
        x64!(self ; jmp rax);
    }

    /// Goes on to an instruction that is already in the pipeline.
    pub fn flow_to(&mut self, address: u32, privileged: bool) {
        x64!(self ; mov ecx, (address & psr::PC) as i32);
        self.find_arrival(privileged);
        self.skip_arrival();
    }

    /// Pays for a branch to a block of this run, and says where it goes; `None` if it must go through the table.
    fn pay_for_branch(&mut self, target: u32) -> Option<(DynamicLabel, Owed)> {
        let head = self.head_at(target)?;
        let (label, refill) = if self.step.may_idle {
            (self.aside(move |this| this.leave_at(target, Owed::default(), Exit::Idle)), 0)
        } else if self.hardware.prices.cached {
            (head.arrival?, 0)
        } else {
            (head.label, self.refill_price(target))
        };
        let cost = Owed { ticks: self.owed.ticks + refill, instructions: self.owed.instructions + 1 };
        self.charge(cost);
        Some((label, cost))
    }

    fn target(&self, offset: i32) -> u32 {
        (self.address + 8).wrapping_add_signed(offset) & psr::PC
    }

    /// A branch within the run that is taken if the host's flags pass; false if it is not within the run. It is paid
    /// for beforehand, and the other path owes that much less.
    pub fn branch_if(&mut self, passes: Cc, offset: i32) -> bool {
        let Some((label, paid)) = self.pay_for_branch(self.target(offset)) else { return false };
        self.jump_if(passes, label);
        self.owed = self.owed.less(paid);
        true
    }

    pub fn branch(&mut self, link: bool, offset: i32) {
        if link {
            self.b_bus(15, 4, EAX);
            self.set_register(14, EAX);
        }
        let target = self.target(offset);
        if let Some((label, _)) = self.pay_for_branch(target) {
            self.owed = Owed::default();
            x64!(self ; jmp =>label);
        } else {
            self.jump_through_table(target, self.privileged);
        }
    }

    fn jump_through_table(&mut self, target: u32, privileged: bool) {
        self.owed.instructions += 1;
        self.pay();
        x64!(self ; mov ecx, target as i32);
        self.dispatch(privileged);
    }

    /// Ends an instruction that jumps to the address in ecx, having perhaps written the whole PSR.
    pub fn jump_to_ecx(&mut self, wrote_psr: bool) {
        x64!(self ; and ecx, psr::PC as i32);
        self.owed.instructions += 1;
        self.pay();
        if wrote_psr && self.privileged {
            let (enabled, user) = (self.aside(|this| this.leave(Exit::Jump)), self.aside(|this| this.dispatch(false)));
            self.check_control(enabled, user);
        }
        self.dispatch(self.privileged);
    }

    pub fn swi(&mut self) {
        let (banked, control) = (self.label(), (psr::I | Mode::Supervisor as u32) as i32);
        if self.privileged {
            x64!(self ; mov edx, [BYTE rbx + CONTROL] ; not edx ; test dl, psr::MODE as i8 ; jz =>banked);
        }
        x64!(self ; mov ecx, control);
        self.call_routine(self.layout.routines.swap_banks);
        x64!(self ; =>banked);
        self.b_bus(15, 4, ECX);
        self.set_register(14, ECX);
        x64!(self ; or DWORD [BYTE rbx + CONTROL], control);
        self.jump_through_table(Exception::Swi.vector(), true);
    }
}

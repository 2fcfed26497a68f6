//! What all instructions' translations share: registers, R15, and ways out.

use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, VecAssembler};
use syracuse_arm::decode::{Condition, Reg};
use syracuse_arm::{Registers, psr};

use super::blocks::Step;
use super::calls::Call;
use super::conditions::{C, HostFlags, N, V, Z, byte};
use super::guards::Guard;
use super::jumps::Head;
use super::runtime::{Exit, Layout};
use super::timing::Owed;
use crate::hardware::Hardware;
use crate::hardware::memory::{ADDRESS_SPACE, BIAS, PAGE, Use};

macro_rules! x64 {
    ($emitter:ident $($code:tt)*) => { dynasmrt::dynasm!($emitter.asm ; .arch x64 $($code)*) };
}
pub(super) use x64;

/// The offset from rbx of a field of the hardware.
macro_rules! field {
    ($emitter:ident, $($path:ident).+) => {
        $emitter.layout.hardware + std::mem::offset_of!(crate::hardware::Hardware, $($path).+) as i32
    };
}
pub(super) use field;

/// Host registers, by their numbers in the encoding.
pub(super) const EAX: u8 = 0;
pub(super) const ECX: u8 = 1;
pub(super) const EDX: u8 = 2;
pub(super) const EDI: u8 = 7;

/// Address bits that raise an address exception.
pub(super) const OUTSIDE: i32 = -(ADDRESS_SPACE as i32);
/// With rsi and a biased offset, reaches the store.
pub(super) const STORE: i32 = BIAS as i32;

/// Offsets from rbx.
pub(super) const FLAGS: i8 = std::mem::offset_of!(Registers, flags) as i8;
pub(super) const CONTROL: i8 = std::mem::offset_of!(Registers, control) as i8;

/// The host register that holds an ARM register, if one does.
pub(super) fn home(n: Reg) -> Option<u8> {
    (n < 8).then_some(8 + n)
}

type Aside<'a> = Box<dyn FnOnce(&mut Emitter<'a>) + 'a>;

pub(super) struct Emitter<'a> {
    pub asm: VecAssembler<X64Relocation>,
    pub hardware: &'a Hardware,
    pub layout: Layout,
    pub privileged: bool,
    /// The run's first address, and each instruction that starts a block.
    pub start: u32,
    pub heads: Vec<Option<Head>>,
    /// The instruction being translated.
    pub address: u32,
    pub step: Step,
    pub host_flags: HostFlags,
    /// A condition whose truth is in dil.
    pub remembered: Option<Condition>,
    pub guard: Option<Guard>,
    /// A register that has no home, the host register that it was stored from, and where that instruction ended.
    pub just_stored: Option<(Reg, u8, u32)>,
    /// What the block has taken so far that is not yet out of the budget.
    pub owed: Owed,
    /// The most ticks that the block can have taken so far.
    pub worst: u32,
    /// Rare paths, which go after the run so that the usual one is straight.
    pub asides: Vec<(DynamicLabel, Aside<'a>)>,
    /// The commonest of them, which only leave.
    pub exits: Vec<(DynamicLabel, u32, Owed, Exit)>,
}

impl<'a> Emitter<'a> {
    /// For code at the layout's next offset, of about as many `instructions`.
    pub fn new(hardware: &'a Hardware, layout: Layout, instructions: usize) -> Self {
        Self {
            asm: VecAssembler::new_with_capacity(0, instructions * 96, 0, 0, instructions * 6, 0, instructions * 8),
            hardware,
            layout,
            privileged: false,
            start: 0,
            heads: Vec::new(),
            address: 0,
            step: Step::default(),
            host_flags: HostFlags::default(),
            remembered: None,
            guard: None,
            just_stored: None,
            owed: Owed::default(),
            worst: 0,
            asides: Vec::with_capacity(instructions),
            exits: Vec::with_capacity(instructions * 2),
        }
    }

    /// The offset in the buffer of what is emitted next.
    pub fn here(&self) -> u32 {
        self.layout.next + self.asm.offset().0 as u32
    }

    /// A way out at `address`, with what is owed now.
    pub fn exit_to(&mut self, address: u32, exit: Exit) -> DynamicLabel {
        let label = self.label();
        self.exits.push((label, address, self.owed, exit));
        label
    }

    pub fn leave_at(&mut self, address: u32, owed: Owed, exit: Exit) {
        self.charge(owed);
        x64!(self ; mov ecx, (address & psr::PC) as i32);
        self.leave(exit);
    }

    /// Hands the present instruction to the interpreter. It may not have changed or spent anything yet.
    pub fn bail(&mut self) -> DynamicLabel {
        self.exit_to(self.address, Exit::Unusual)
    }

    pub fn label(&mut self) -> DynamicLabel {
        self.asm.new_dynamic_label()
    }

    pub fn aside(&mut self, code: impl FnOnce(&mut Self) + 'a) -> DynamicLabel {
        let label = self.label();
        self.asides.push((label, Box::new(code)));
        label
    }

    /// An instruction whose last four bytes are the distance to an offset in the buffer.
    pub fn far(&mut self, opcode: &[u8], target: u32) {
        self.asm.extend(opcode);
        let end = self.here() + 4;
        self.asm.push_u32(target.wrapping_sub(end));
    }

    pub fn call_routine(&mut self, offset: u32) {
        self.far(&[0xE8], offset);
    }

    pub fn jump_to_routine(&mut self, offset: u32) {
        self.far(&[0xE9], offset);
    }

    pub fn call(&mut self, call: Call) {
        self.call_routine(self.layout.routines.calls[call as usize]);
    }

    /// Returns to Rust, with the next instruction's address in ecx.
    pub fn leave(&mut self, exit: Exit) {
        self.jump_to_routine(self.layout.routines.exits[exit as usize]);
    }

    /// Leaves the host's flags alone.
    pub fn add_constant(&mut self, to: u8, from: u8, value: i32) {
        match i8::try_from(value) {
            Ok(0) => self.copy(to, from),
            Ok(small) => x64!(self ; lea Rd(to), [BYTE Rq(from) + small]),
            Err(_) => x64!(self ; lea Rd(to), [Rq(from) + value]),
        }
    }

    pub fn copy(&mut self, to: u8, from: u8) {
        if to != from {
            x64!(self ; mov Rd(to), Rd(from));
        }
    }

    /// Where a register is as the A bus has it, which for R15 is the program counter alone: at home or in `scratch`.
    pub fn a_bus(&mut self, n: Reg, ahead: u32, scratch: u8) -> u8 {
        match home(n) {
            Some(host) => return host,
            None if n == 15 => x64!(self ; mov Rd(scratch), ((self.address + ahead) & psr::PC) as i32),
            None => match self.just_stored {
                Some((stored, from, end)) if (stored, end) == (n, self.here()) => self.copy(scratch, from),
                _ => x64!(self ; mov Rd(scratch), [BYTE rbx + n as i8 * 4]),
            },
        }
        scratch
    }

    /// As [`Self::a_bus`], but R15 comes with the PSR, for which edi and the host's flags are used.
    pub fn b_bus(&mut self, n: Reg, ahead: u32, scratch: u8) -> u8 {
        if n != 15 {
            return self.a_bus(n, ahead, scratch);
        }
        // The flags were stored a byte at a time, and reading them as one word would stall the host.
        x64!(self ; movzx Rd(scratch), BYTE [BYTE rbx + byte(N)]);
        for flag in [Z, C, V] {
            x64!(self ; movzx edi, BYTE [BYTE rbx + byte(flag)] ; lea Rd(scratch), [rdi + Rq(scratch) * 2]);
        }
        x64!(self
            ; shl Rd(scratch), 28
            ; or Rd(scratch), [BYTE rbx + CONTROL]
            ; or Rd(scratch), ((self.address + ahead) & psr::PC) as i32
        );
        scratch
    }

    /// Writes one of R0 to R14.
    pub fn set_register(&mut self, n: Reg, from: u8) {
        match home(n) {
            Some(host) => self.copy(host, from),
            None => {
                x64!(self ; mov [BYTE rbx + n as i8 * 4], Rd(from));
                self.just_stored = Some((n, from, self.here()));
            }
        }
    }

    /// Writes the PSR from ecx as this mode may, using eax, edx and edi.
    pub fn write_psr(&mut self) {
        if self.privileged {
            let banked = self.label();
            let new_mode = self.aside(move |this| {
                this.call_routine(this.layout.routines.swap_banks);
                x64!(this ; jmp =>banked);
            });
            x64!(self
                ; mov edx, ecx ; xor edx, [BYTE rbx + CONTROL] ; test dl, psr::MODE as i8 ; jnz =>new_mode
                ; =>banked ; mov edx, ecx ; and edx, psr::CONTROL as i32 ; mov [BYTE rbx + CONTROL], edx
            );
        }
        x64!(self
            ; mov edx, ecx ; shr edx, 28
            ; imul edx, edx, 0x0020_4081 ; and edx, 0x0101_0101
            ; mov [BYTE rbx + FLAGS], edx
        );
    }

    /// After a privileged write to the PSR: goes to `enabled` if an interrupt can now be taken, or to `user`.
    pub fn check_control(&mut self, enabled: DynamicLabel, user: DynamicLabel) {
        let interrupts = field!(self, interrupts);
        x64!(self
            ; mov edx, [BYTE rbx + CONTROL] ; not edx
            ; test [rbx + interrupts], edx ; jnz =>enabled
            ; test BYTE [BYTE rbx + CONTROL], psr::MODE as i8 ; jz =>user
        );
    }

    /// Turns the address of `words`, which is inside the address space, into a biased offset in edx. Goes to `refuse`
    /// unless they are all there together. Uses edi.
    pub fn look_up(&mut self, address: u8, purpose: Use, privileged: bool, words: u32, refuse: DynamicLabel) {
        let table = self.hardware.memory.parts.table(purpose, privileged) as i32;
        x64!(self ; mov edx, Rd(address) ; shr edx, PAGE.ilog2() as i8 ; mov edx, [rsi + rdx * 4 + table]);
        if words > 1 {
            self.add_constant(EDI, address, 4 * (words as i32 - 1));
            x64!(self ; shr edi, PAGE.ilog2() as i8 ; cmp edx, [rsi + rdi * 4 + table] ; jne =>refuse);
        }
        x64!(self ; add edx, Rd(address) ; jns =>refuse);
    }
}

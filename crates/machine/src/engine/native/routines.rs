//! The code that all runs share, at the start of the buffer.

use std::mem::offset_of;

use dynasmrt::{DynasmApi, DynasmLabelApi};
use syracuse_arm::{Cycle, Mode, Registers, psr};

use super::bus::BusRoutines;
use super::calls::Call;
use super::emitter::{CONTROL, EAX, Emitter, OUTSIDE, STORE, x64};
use super::runtime::{COUNT_BITS, Exit, HEADER, Layout};
use crate::hardware::Hardware;
use crate::hardware::memory::{BIAS, HIGH_ROM, Use};

/// Offsets from rsp within a run: the table of entries, and what an entry is added to for a jump.
pub(super) const ENTRIES: i8 = 0;
pub(super) const ARRIVALS: i8 = 8;
const FRAME: i8 = 16;

/// Offsets into the buffer.
#[derive(Clone, Copy, Default)]
pub(super) struct Routines {
    pub entrance: u32,
    pub exits: [u32; Exit::ALL.len()],
    pub calls: [u32; Call::ALL.len()],
    /// By privilege, then word or byte.
    pub unusual_loads: [[u32; 2]; 2],
    pub swap_banks: u32,
    pub bus: BusRoutines,
}

pub(super) fn assemble(hardware: &Hardware, distance: i32) -> Option<(Vec<u8>, Routines)> {
    let mut emitter = Emitter::new(hardware, Layout { hardware: distance, ..Layout::default() }, 0);
    emitter.layout.routines.exits = emitter.ways_out();
    emitter.layout.routines.calls = Call::ALL.map(|call| emitter.thunk(call));
    let routines = Routines {
        entrance: emitter.entrance(),
        unusual_loads: [false, true].map(|privileged| [false, true].map(|byte| emitter.unusual_load(byte, privileged))),
        swap_banks: emitter.swap_banks(),
        bus: hardware.chips.cache.as_ref().map(|cache| emitter.bus_routines(cache)).unwrap_or_default(),
        ..emitter.layout.routines
    };
    Some((emitter.asm.finalize().ok()?, routines))
}

impl Emitter<'_> {
    pub fn routine(&mut self) -> u32 {
        x64!(self ; .align 16);
        self.here()
    }

    /// These come first, so that an empty entry leads to `Jump` for a jump and otherwise to `Next`.
    fn ways_out(&mut self) -> [u32; Exit::ALL.len()] {
        const STUB: u32 = 10;
        let leave = self.label();
        self.asm.push_u32(Exit::Next as u32 * STUB);
        let exits = Exit::ALL.map(|exit| {
            let offset = self.here();
            assert_eq!(offset, HEADER + exit as u32 * STUB);
            x64!(self ; mov edx, DWORD exit as i32 ; jmp =>leave);
            offset
        });
        x64!(self ; =>leave ; mov [rbx + 60], ecx ; mov rax, rbp);
        for n in 0..8 {
            x64!(self ; mov [BYTE rbx + 4 * n as i8], Rd(8 + n));
        }
        x64!(self ; add rsp, BYTE FRAME ; pop r15 ; pop r14 ; pop r13 ; pop r12 ; pop rbp ; pop rbx ; ret);
        exits
    }

    fn entrance(&mut self) -> u32 {
        let start = self.routine();
        x64!(self ; push rbx ; push rbp ; push r12 ; push r13 ; push r14 ; push r15 ; mov rbx, rdi ; mov rbp, rdx);
        // LEA rdx, [rip + distance]
        self.far(&[0x48, 0x8D, 0x15], HEADER);
        x64!(self ; push rdx ; push r8 ; mov eax, ecx ; add rax, rdx ; mov ecx, [rbx + 60]);
        for n in 0..8 {
            x64!(self ; mov Rd(8 + n), [BYTE rbx + 4 * n as i8]);
        }
        self.skip_arrival();
        start
    }

    fn thunk(&mut self, call: Call) -> u32 {
        let (start, hardware) = (self.routine(), self.layout.hardware);
        let saved: [u8; 7] = [0, 2, 6, 8, 9, 10, 11];
        for register in saved {
            x64!(self ; push Rq(register));
        }
        // Routines call one another, so the stack may be at either alignment.
        x64!(self
            ; lea rsi, [rbx + hardware] ; mov rdx, rbp ; mov rbp, rsp ; and rsp, BYTE -16
            ; mov rax, QWORD call.helper() as usize as i64 ; call rax
            ; mov rsp, rbp ; mov rbp, rax
        );
        for register in saved.into_iter().rev() {
            x64!(self ; pop Rq(register));
        }
        x64!(self ; ret);
        start
    }

    /// For a load from the address in eax that is unaligned, or slower than RAM. Sets the sign flag if it can be
    /// done, and then edx is the biased offset of the value.
    fn unusual_load(&mut self, byte: bool, privileged: bool) -> u32 {
        let (start, refuse, spare) = (self.routine(), self.label(), self.hardware.memory.parts.spare as u32);
        x64!(self ; test eax, OUTSIDE ; jnz =>refuse);
        self.look_up(EAX, Use::Read, privileged, 1, refuse);
        if !byte {
            x64!(self
                ; lea ecx, [rax * 8] ; and edx, BYTE -4 ; mov edx, [rsi + rdx + STORE] ; ror edx, cl
                ; mov [rsi + spare as i32], edx ; mov edx, (spare + BIAS) as i32
            );
        }
        let wait = (self.rom_wait() << COUNT_BITS) as i32;
        x64!(self
            ; lea rcx, [rbp - wait] ; cmp eax, HIGH_ROM as i32 ; cmovae rbp, rcx
            ; test edx, edx ; ret
            ; =>refuse ; xor edx, edx ; ret
        );
        start
    }

    /// Swaps in the registers of the mode in ecx, which is not the present one. Uses eax, edx and edi.
    fn swap_banks(&mut self) -> u32 {
        let (start, fiq) = (self.routine(), self.label());
        let (banked, hidden) =
            (offset_of!(Registers, banked_r13_r14) as i32, offset_of!(Registers, hidden_r8_r12) as i32);
        x64!(self ; mov edx, [BYTE rbx + CONTROL] ; and edx, psr::MODE as i32 ; mov edi, ecx ; and edi, psr::MODE as i32);
        for at in [0, 4] {
            x64!(self
                ; mov eax, [rbx + 52 + at] ; mov [rbx + rdx * 8 + banked + at], eax
                ; mov eax, [rbx + rdi * 8 + banked + at] ; mov [rbx + 52 + at], eax
            );
        }
        x64!(self ; cmp edx, Mode::Fiq as i32 ; je =>fiq ; cmp edi, Mode::Fiq as i32 ; je =>fiq ; ret ; =>fiq);
        for at in (0..20).step_by(4) {
            x64!(self
                ; mov eax, [rbx + 32 + at] ; mov edx, [rbx + hidden + at]
                ; mov [rbx + 32 + at], edx ; mov [rbx + hidden + at], eax
            );
        }
        x64!(self ; ret);
        start
    }

    /// What an N cycle takes from ROM beyond one from RAM, where no cache hides that.
    pub fn rom_wait(&self) -> u32 {
        let prices = &self.hardware.prices;
        if prices.cached { 0 } else { prices.of(HIGH_ROM, Cycle::NonSequential) - prices.of(0, Cycle::NonSequential) }
    }
}

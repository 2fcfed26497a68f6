//! Loads and stores. Every check comes before the first change, so that bailing out is always possible.

use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi};
use syracuse_arm::Cycle;
use syracuse_arm::decode::{BlockTransfer, Operand, Reg, Transfer};

use super::emitter::{EAX, ECX, Emitter, OUTSIDE, STORE, field, home, x64};
use super::runtime::Exit;
use crate::hardware::memory::{ADDRESS_SPACE, BIAS, PAGE, PHYSICAL_RAM, Use};

impl Emitter<'_> {
    /// Adds the offset to the base, or takes it away. Says where the result is, which may be `to` or the base's home.
    /// Uses eax, ecx and edi.
    fn index(&mut self, Transfer { indexing, rn, offset, .. }: Transfer, to: u8) -> u8 {
        if let Operand::Immediate { value, .. } = offset {
            let base = self.a_bus(rn, 8, to);
            if value == 0 {
                return base;
            }
            self.add_constant(to, base, if indexing.up { value as i32 } else { -(value as i32) });
        } else if !indexing.up {
            let (by, base) = (self.operand(offset, false, EAX), self.a_bus(rn, 8, ECX));
            x64!(self ; mov edi, Rd(base) ; sub edi, Rd(by) ; mov Rd(to), edi);
        } else if !self.add_scaled(to, rn, offset, [ECX, EAX]) {
            let (by, base) = (self.operand(offset, false, EAX), self.a_bus(rn, 8, ECX));
            x64!(self ; lea Rd(to), [Rq(base) + Rq(by)]);
        }
        to
    }

    /// Says where the address is, which may be eax.
    pub fn address_of(&mut self, transfer: Transfer) -> u8 {
        if transfer.indexing.pre { self.index(transfer, EAX) } else { self.a_bus(transfer.rn, 8, EAX) }
    }

    /// Keeps edx.
    pub fn write_back(&mut self, transfer: Transfer, address: u8) {
        let Transfer { indexing, rn, .. } = transfer;
        if (indexing.write_back || !indexing.pre) && rn != 15 {
            let indexed = if indexing.pre { address } else { self.index(transfer, home(rn).unwrap_or(EAX)) };
            self.set_register(rn, indexed);
        }
    }

    pub fn transfer(&mut self, transfer: Transfer) {
        let Transfer { load, byte, indexing, rd, .. } = transfer;
        let privileged = self.privileged && (indexing.pre || !indexing.write_back);
        if self.load_literal(transfer) {
            return;
        }
        let address = self.address_of(transfer);
        if load {
            self.find_value(address, byte, privileged)
        } else {
            self.store(address, byte, rd, privileged)
        }
        // Timing a store needs its address only if that may be disruptive, and otherwise uses eax.
        if load || self.hardware.is_any_ram_disruptive() {
            self.time_data(address, 1, !load);
            self.write_back(transfer, address);
        } else {
            self.write_back(transfer, address);
            self.time_data(address, 1, true);
        }
        if !load {
            return self.finish(Cycle::NonSequential);
        }
        let to = home(rd).unwrap_or(ECX);
        if byte {
            x64!(self ; movzx Rd(to), BYTE [rsi + rdx + STORE])
        } else {
            x64!(self ; mov Rd(to), [rsi + rdx + STORE])
        }
        self.finish_load(rd, to);
    }

    /// A word from the instruction's own page is where it was for as long as the run is in use. False for any other
    /// transfer.
    fn load_literal(&mut self, Transfer { load, byte, indexing, rd, rn, offset }: Transfer) -> bool {
        let (Operand::Immediate { value, .. }, 15, true, false, true) = (offset, rn, load, byte, indexing.pre) else {
            return false;
        };
        let address = if indexing.up { self.address + 8 + value } else { (self.address + 8).wrapping_sub(value) };
        let is_near =
            address / PAGE == self.address / PAGE && address.is_multiple_of(4) && self.address < ADDRESS_SPACE - 8;
        let Some(offset) = self.hardware.memory.translate(address, Use::Read, self.privileged).filter(|_| is_near)
        else {
            return false;
        };
        self.time_known_read(address, Cycle::NonSequential);
        let to = home(rd).unwrap_or(ECX);
        x64!(self ; mov Rd(to), [rsi + offset as i32]);
        self.finish_load(rd, to);
        true
    }

    fn finish_load(&mut self, rd: Reg, from: u8) {
        if rd == 15 {
            self.idle(1);
            self.jump_to_ecx(false);
        } else {
            self.set_register(rd, from);
            self.finish(Cycle::Merged);
        }
    }

    /// Leaves in edx the biased offset of what is to be loaded. The straight path is for aligned words at RAM's price.
    fn find_value(&mut self, address: u8, byte: bool, privileged: bool) {
        let (bail, found, rom_wait) = (self.label(), self.label(), self.rom_wait());
        let (instruction, owed) = (self.address, self.owed);
        let mask = if rom_wait == 0 { OUTSIDE } else { -(PHYSICAL_RAM as i32) } | if byte { 0 } else { 3 };
        self.worst += rom_wait;
        let unusual = self.aside(move |this| {
            if mask != OUTSIDE {
                this.copy(EAX, address);
                this.call_routine(this.layout.routines.unusual_loads[usize::from(privileged)][usize::from(byte)]);
                x64!(this ; js =>found);
            }
            x64!(this ; =>bail);
            this.leave_at(instruction, owed, Exit::Unusual);
        });
        x64!(self ; test Rd(address), mask ; jnz =>unusual);
        self.look_up(address, Use::Read, privileged, 1, bail);
        x64!(self ; =>found);
    }

    fn store(&mut self, address: u8, byte: bool, rd: Reg, privileged: bool) {
        let bail = self.bail();
        x64!(self ; test Rd(address), OUTSIDE ; jnz =>bail);
        self.look_up(address, Use::Write, privileged, 1, bail);
        self.check_store(1, bail);
        let value = self.b_bus(rd, 12, ECX);
        if byte {
            x64!(self ; mov [rsi + rdx + STORE], Rb(value))
        } else {
            x64!(self ; and edx, BYTE -4 ; mov [rsi + rdx + STORE], Rd(value))
        }
    }

    /// Bails out if any of `words` from the biased offset in edx is yet to be drawn, or is code.
    fn check_store(&mut self, words: u32, bail: DynamicLabel) {
        if !self.hardware.prices.cached {
            let start = field!(self, look_ahead.undrawn_start);
            let length = field!(self, look_ahead.undrawn_length);
            let last = STORE + 4 * (words as i32 - 1);
            x64!(self ; lea edi, [rdx + last] ; sub edi, [rbx + start] ; cmp edi, [rbx + length] ; jb =>bail);
        }
        // Two overlapping tests cover any number of marks.
        let (marks, width) = (self.hardware.memory.parts.marks as i32 - (BIAS / 4) as i32, 1 << words.ilog2().min(3));
        x64!(self ; mov edi, edx ; shr edi, 2);
        for at in [0, words - width].into_iter().skip(usize::from(words == width)).map(|at| marks + at as i32) {
            match width {
                1 => x64!(self ; cmp BYTE [rsi + rdi + at], 0),
                2 => x64!(self ; cmp WORD [rsi + rdi + at], BYTE 0),
                4 => x64!(self ; cmp DWORD [rsi + rdi + at], BYTE 0),
                _ => x64!(self ; cmp QWORD [rsi + rdi + at], BYTE 0),
            }
            x64!(self ; jnz =>bail);
        }
    }

    fn move_base(&mut self, rn: Reg, by: i32) {
        let base = self.a_bus(rn, 8, ECX);
        self.add_constant(base, base, by);
        self.set_register(rn, base);
    }

    /// Leaves the lowest address in eax, and returns how far the base moves.
    pub fn block_address(&mut self, BlockTransfer { indexing, rn, registers, .. }: BlockTransfer) -> i32 {
        let moved = registers.count_ones() as i32 * if indexing.up { 4 } else { -4 };
        let base = self.a_bus(rn, 8, EAX);
        self.add_constant(EAX, base, moved.min(0) + 4 * i32::from(indexing.pre == indexing.up));
        x64!(self ; and eax, BYTE -4);
        moved
    }

    /// Stores the listed registers from the host address in rdx. The base changes after the first.
    pub fn store_registers(&mut self, BlockTransfer { indexing, rn, registers, .. }: BlockTransfer, moved: i32) {
        for (n, at) in listed(registers) {
            let value = self.b_bus(n, 12, ECX);
            x64!(self ; mov [BYTE rdx + at], Rd(value));
            if indexing.write_back && at == 0 {
                self.move_base(rn, moved);
            }
        }
    }

    pub fn block_transfer(&mut self, block: BlockTransfer) {
        let BlockTransfer { load, psr_or_user, indexing, rn, registers } = block;
        let (bail, words, moved) = (self.bail(), registers.count_ones(), self.block_address(block));
        x64!(self ; cmp eax, ADDRESS_SPACE as i32 ; jae =>bail);
        self.look_up(EAX, if load { Use::Read } else { Use::Write }, self.privileged, words, bail);
        if !load {
            self.check_store(words, bail);
            x64!(self ; lea rdx, [rsi + rdx + STORE]);
            self.store_registers(block, moved);
            self.time_data(EAX, words, true);
            return self.finish(Cycle::NonSequential);
        }
        self.time_block_load(words);
        // The base changes before the first word is loaded.
        if indexing.write_back {
            self.move_base(rn, moved);
        }
        x64!(self ; lea rdx, [rsi + rdx + STORE]);
        for (n, at) in listed(registers) {
            let to = home(n).unwrap_or(ECX);
            x64!(self ; mov Rd(to), [BYTE rdx + at]);
            if n != 15 {
                self.set_register(n, to);
            }
        }
        if registers >> 15 == 0 {
            return self.finish(Cycle::Merged);
        }
        if psr_or_user {
            self.write_psr();
        }
        self.idle(1);
        self.jump_to_ecx(psr_or_user);
    }
}

/// The registers in a list, each with its offset from the lowest address.
fn listed(registers: u16) -> impl Iterator<Item = (Reg, i8)> {
    (0..16).filter(move |n| registers >> n & 1 != 0).zip((0..).step_by(4))
}

//! Data processing and multiplication.

use dynasmrt::{DynasmApi, DynasmLabelApi};
use syracuse_arm::decode::{Alu, AluOp, Condition, Multiply, Operand, Reg, Shift};
use syracuse_arm::{Cycle, psr};

use super::conditions::{ALL, C, HostFlags, N, Z, byte};
use super::emitter::{EAX, ECX, EDX, Emitter, home, x64};
use super::runtime::Exit;
use crate::hardware::memory::{ADDRESS_SPACE, HIGH_ROM};

const CARRY: i8 = byte(C);

impl Emitter<'_> {
    /// Where the operand is: at home, or in `scratch`. Uses ecx and edi. If `set_carry`, C gets the shifter's carry.
    pub fn operand(&mut self, operand: Operand, set_carry: bool, scratch: u8) -> u8 {
        let set_carry = set_carry && self.step.live_after & C != 0;
        match operand {
            Operand::Immediate { value, .. } => {
                x64!(self ; mov Rd(scratch), value as i32);
                self.immediate_carry(operand, set_carry);
                return scratch;
            }
            Operand::Shifted { rm, amount: 0, .. } => return self.b_bus(rm, 8, scratch),
            Operand::Shifted { rm, shift, amount } => {
                let from = self.b_bus(rm, 8, scratch);
                self.copy(scratch, from);
                match (shift, amount as i8) {
                    (Shift::Lsl, amount) => x64!(self ; shl Rd(scratch), amount),
                    (Shift::Lsr, 32) => x64!(self ; shr Rq(scratch), 32),
                    (Shift::Lsr, amount) => x64!(self ; shr Rd(scratch), amount),
                    (Shift::Asr, 32) => x64!(self ; add Rd(scratch), Rd(scratch) ; sbb Rd(scratch), Rd(scratch)),
                    (Shift::Asr, amount) => x64!(self ; sar Rd(scratch), amount),
                    (Shift::Ror, amount) => x64!(self ; ror Rd(scratch), amount),
                }
            }
            Operand::Rrx { rm } => {
                let from = self.b_bus(rm, 8, scratch);
                self.copy(scratch, from);
                x64!(self ; movzx ecx, BYTE [BYTE rbx + CARRY] ; shr ecx, 1 ; rcr Rd(scratch), 1);
            }
            Operand::ShiftedByRegister { rm, shift, rs } => {
                let (from, amount) = (self.b_bus(rm, 12, EDX), self.a_bus(rs, 8, ECX));
                self.copy(EDX, from);
                self.copy(ECX, amount);
                self.shift_by_register(shift, set_carry);
                x64!(self ; mov Rd(scratch), edx);
                return scratch;
            }
        }
        if set_carry {
            x64!(self ; setc BYTE [BYTE rbx + CARRY]);
        }
        scratch
    }

    fn immediate_carry(&mut self, operand: Operand, set_carry: bool) {
        if let Operand::Immediate { value, rotation: 1.. } = operand
            && set_carry
        {
            x64!(self ; mov BYTE [BYTE rbx + CARRY], (value >> 31) as i8);
        }
    }

    /// Shifts edx by ecx. Shifting 64 bits by at most 33 gives the ARM's results for every amount.
    fn shift_by_register(&mut self, shift: Shift, set_carry: bool) {
        let unshifted = self.label();
        x64!(self ; and ecx, 0xFF);
        if set_carry {
            x64!(self ; jz =>unshifted);
        }
        if shift != Shift::Ror {
            x64!(self ; mov edi, 33 ; cmp ecx, edi ; cmova ecx, edi);
        }
        match shift {
            Shift::Lsl => x64!(self ; shl rdx, cl ; bt rdx, 32),
            Shift::Lsr => x64!(self ; shr rdx, cl),
            Shift::Asr => x64!(self ; movsxd rdx, edx ; sar rdx, cl),
            Shift::Ror => x64!(self ; ror edx, cl ; bt edx, 31),
        }
        if set_carry {
            x64!(self ; setc BYTE [BYTE rbx + CARRY]);
        }
        x64!(self ; =>unshifted);
    }

    /// Adds a register that is shifted left by at most three, in one LEA; false for any other operand.
    pub fn add_scaled(&mut self, to: u8, rn: Reg, operand: Operand, scratch: [u8; 2]) -> bool {
        let Operand::Shifted { rm: rm @ 0..15, shift: Shift::Lsl, amount: amount @ 0..4 } = operand else {
            return false;
        };
        let (a, b) = (self.a_bus(rn, 8, scratch[0]), self.a_bus(rm, 8, scratch[1]));
        match amount {
            0 => x64!(self ; lea Rd(to), [Rq(a) + Rq(b)]),
            1 => x64!(self ; lea Rd(to), [Rq(a) + Rq(b) * 2]),
            2 => x64!(self ; lea Rd(to), [Rq(a) + Rq(b) * 4]),
            _ => x64!(self ; lea Rd(to), [Rq(a) + Rq(b) * 8]),
        }
        true
    }

    /// Puts the result in `to` by MOV, NOT and LEA, which leave the host's flags alone; false if it takes more.
    fn compute_quietly(&mut self, Alu { op, rn, operand, .. }: Alu, to: u8) -> bool {
        match (op, operand) {
            (AluOp::Mov, Operand::Immediate { value, .. }) => x64!(self ; mov Rd(to), value as i32),
            (AluOp::Mvn, Operand::Immediate { value, .. }) => x64!(self ; mov Rd(to), !value as i32),
            (AluOp::Add | AluOp::Sub, Operand::Immediate { value, .. }) if rn == 15 => {
                let pc = (self.address + 8) & psr::PC;
                let sum = if op == AluOp::Add { pc.wrapping_add(value) } else { pc.wrapping_sub(value) };
                x64!(self ; mov Rd(to), sum as i32);
            }
            (AluOp::Mov, Operand::Shifted { rm: rm @ 0..15, amount: 0, .. }) => {
                let from = self.a_bus(rm, 8, to);
                self.copy(to, from);
            }
            (AluOp::Add | AluOp::Sub, Operand::Immediate { value, .. }) => {
                let (a, value) = (self.a_bus(rn, 8, to), value as i32);
                self.add_constant(to, a, if op == AluOp::Add { value } else { value.wrapping_neg() });
            }
            (AluOp::Rsb, Operand::Immediate { value, .. }) => {
                let a = self.a_bus(rn, 8, to);
                self.copy(to, a);
                x64!(self ; not Rd(to));
                self.add_constant(to, to, value.wrapping_add(1) as i32);
            }
            (AluOp::Add, _) => return self.add_scaled(to, rn, operand, [EAX, EDX]),
            _ => return false,
        }
        true
    }

    /// Puts the result in `to`, which is eax or Rd's home, and sets the flags from it if `set_flags`.
    fn compute(&mut self, Alu { op, rn, operand, .. }: Alu, set_flags: bool, to: u8) {
        use AluOp::*;
        let ahead = if matches!(operand, Operand::ShiftedByRegister { .. }) { 12 } else { 8 };
        let set_carry = set_flags && op.is_logical();
        let mut flags = HostFlags {
            valid: if op.is_logical() { N | Z } else { ALL },
            borrow: matches!(op, Sub | Sbc | Rsb | Rsc | Cmp),
            tested: None,
        };
        self.host_flags = HostFlags::default();
        match (op, operand) {
            // These shifts set N, Z and C on the host as they do on the ARM.
            (Mov, Operand::Shifted { shift: Shift::Lsl | Shift::Lsr | Shift::Asr, amount: 1..32, .. }) => {
                self.operand(operand, false, to);
                flags.valid |= C;
            }
            (Mov | Mvn, _) => {
                let b = self.operand(operand, set_carry, to);
                self.copy(to, b);
                if op == Mvn {
                    x64!(self ; not Rd(to));
                }
                if set_flags {
                    x64!(self ; test Rd(to), Rd(to));
                }
            }
            (Teq, Operand::Immediate { value: 0, .. }) => {
                self.immediate_carry(operand, set_carry);
                let a = self.a_bus(rn, ahead, to);
                x64!(self ; test Rd(a), Rd(a));
            }
            (And | Tst | Eor | Teq | Sub | Cmp | Add | Cmn | Orr | Bic, Operand::Immediate { value, .. }) => {
                self.immediate_carry(operand, set_carry);
                let (a, value) = (self.a_bus(rn, ahead, to), value as i32);
                if !matches!(op, Tst | Cmp) {
                    self.copy(to, a);
                }
                self.combine_with_constant(op, if matches!(op, Tst | Cmp) { a } else { to }, value);
            }
            _ => {
                let b = self.operand(operand, set_carry, EDX);
                let a = self.a_bus(rn, ahead, if to == EAX && !matches!(op, Rsb | Rsc) { EAX } else { ECX });
                self.combine(op, a, b, to);
            }
        }
        if set_flags {
            self.keep_flags(flags);
        }
    }

    fn combine_with_constant(&mut self, op: AluOp, to: u8, value: i32) {
        // The opcode's extension, in the group that has a form with one byte of operand.
        let (extension, value) = match op {
            AluOp::Tst => return x64!(self ; test Rd(to), value),
            AluOp::Add | AluOp::Cmn => (0, value),
            AluOp::Orr => (1, value),
            AluOp::And => (4, value),
            AluOp::Sub => (5, value),
            AluOp::Eor | AluOp::Teq => (6, value),
            AluOp::Cmp => (7, value),
            _ => (4, !value),
        };
        let (opcode, bytes) = if i8::try_from(value).is_ok() { (0x83, 1) } else { (0x81, 4) };
        self.asm.extend([0x40 | to >> 3, opcode, 0xC0 | extension << 3 | to & 7]);
        self.asm.extend(&value.to_le_bytes()[..bytes]);
    }

    fn combine(&mut self, op: AluOp, a: u8, b: u8, to: u8) {
        use AluOp::*;
        let commutes = matches!(op, And | Eor | Add | Adc | Orr);
        let (a, mut b) = if matches!(op, Rsb | Rsc) || commutes && b == to { (b, a) } else { (a, b) };
        if op == Bic {
            self.copy(EDX, b);
            x64!(self ; not edx);
            b = EDX;
        }
        // Working in place would overwrite the second operand before it is read.
        let work = match op {
            Tst | Cmp => a,
            _ if b == to && a != to => EAX,
            _ => to,
        };
        self.copy(work, a);
        match op {
            Tst => return x64!(self ; test Rd(a), Rd(b)),
            Cmp => return x64!(self ; cmp Rd(a), Rd(b)),
            And | Bic => x64!(self ; and Rd(work), Rd(b)),
            Eor | Teq => x64!(self ; xor Rd(work), Rd(b)),
            Sub | Rsb => x64!(self ; sub Rd(work), Rd(b)),
            Add | Cmn => x64!(self ; add Rd(work), Rd(b)),
            Adc => x64!(self ; cmp BYTE [BYTE rbx + CARRY], 1 ; cmc ; adc Rd(work), Rd(b)),
            Sbc | Rsc => x64!(self ; cmp BYTE [BYTE rbx + CARRY], 1 ; sbb Rd(work), Rd(b)),
            Orr | Mov | Mvn => x64!(self ; or Rd(work), Rd(b)),
        }
        self.copy(to, work);
    }

    /// Whether the instruction only writes a register and takes the same time whether or not its condition passes.
    /// None of those uses edi.
    pub fn can_select(alu: Alu) -> bool {
        let is_plain = !matches!(
            alu.operand,
            Operand::ShiftedByRegister { .. } | Operand::Shifted { rm: 15, .. } | Operand::Rrx { rm: 15 }
        );
        !alu.set_flags && alu.rd != 15 && !alu.op.is_comparison() && is_plain
    }

    /// A conditional instruction with no host branch, since ARM code's conditions often cannot be predicted.
    pub fn select(&mut self, alu: Alu, condition: Condition) {
        if !self.compute_quietly(alu, EAX) {
            self.remember(condition);
            self.compute(alu, false, EAX);
        }
        let passes = self.test(condition);
        let rd = self.a_bus(alu.rd, 8, ECX);
        self.move_if(passes, rd, EAX);
        self.set_register(alu.rd, rd);
        self.finish(Cycle::Sequential);
    }

    pub fn alu(&mut self, mut alu: Alu) {
        let two_cycles = matches!(alu.operand, Operand::ShiftedByRegister { .. });
        let cycle = if two_cycles { Cycle::Merged } else { Cycle::Sequential };
        let (compares, writes_psr) = (alu.op.is_comparison(), alu.set_flags && alu.rd == 15);
        if writes_psr && compares {
            // The result itself is wanted.
            alu.op = [AluOp::And, AluOp::Eor, AluOp::Sub, AluOp::Add][alu.op as usize % 4];
        }
        let to = home(alu.rd).filter(|_| !compares).unwrap_or(EAX);
        if alu.set_flags && !writes_psr || !self.compute_quietly(alu, to) {
            self.compute(alu, alu.set_flags && !writes_psr, to);
        }
        match (alu.rd, compares) {
            (_, true) if writes_psr => return self.compare_into_psr(cycle),
            (_, true) => {}
            (15, false) => {
                self.copy(ECX, to);
                if writes_psr {
                    self.write_psr();
                }
                self.idle(two_cycles.into());
                return self.jump_to_ecx(writes_psr);
            }
            (rd, false) => self.set_register(rd, to),
        }
        self.finish(cycle);
    }

    /// TEQP and its kin, with the new PSR in eax.
    fn compare_into_psr(&mut self, cycle: Cycle) {
        let next = self.address + 4;
        if self.privileged && !(HIGH_ROM..ADDRESS_SPACE - 8).contains(&self.address) {
            // Two instructions have been prefetched that user mode might not be allowed to fetch from RAM.
            let bail = self.bail();
            x64!(self ; test al, psr::MODE as i8 ; jz =>bail);
        }
        self.copy(ECX, EAX);
        self.write_psr();
        self.host_flags = HostFlags::default();
        self.finish(cycle);
        if self.privileged {
            let (enabled, owed) = (self.exit_to(next, Exit::Next), self.owed);
            let user = self.aside(move |this| {
                this.charge(owed);
                this.flow_to(next, false);
            });
            self.check_control(enabled, user);
        }
    }

    pub fn multiply(&mut self, Multiply { accumulate, set_flags, rd, rn, rs, rm }: Multiply) {
        let (multiplier, multiplicand) = (self.a_bus(rs, 8, ECX), self.a_bus(rm, 8, EAX));
        x64!(self ; mov edi, Rd(multiplier) ; mov eax, Rd(multiplicand) ; imul eax, edi);
        if accumulate {
            let addend = self.a_bus(rn, 8, ECX);
            x64!(self ; add eax, Rd(addend));
        }
        self.set_register(rd, EAX);
        // One I cycle less than `multiply_cycles`: half the multiplier's length in bits, up to 15.
        x64!(self ; or edi, 1 ; bsr edi, edi ; inc edi ; shr edi, 1 ; cmp edi, 16 ; adc edi, -1);
        self.spend_each(self.hardware.prices.internal, 15);
        if set_flags {
            x64!(self ; test eax, eax);
            self.keep_flags(HostFlags { valid: N | Z, ..HostFlags::default() });
        }
        self.finish(Cycle::Merged);
    }
}

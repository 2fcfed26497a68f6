//! Seeded random instructions, run here and on `armv4t_emu`, in the subset that ARMv2a and ARMv4 share: user mode,
//! and R15 only where it has no PSR.
//!
//! That crate departs from the ARM2 and ARM3 in three places, which are left out here and tested by hand: it rotates
//! an unaligned LDM, does not rotate an unaligned SWP, and takes a carry from a constant that is not rotated.

use std::collections::BTreeMap;

use armv4t_emu::reg::{CPSR, PC};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use syracuse_arm::decode::{Alu, Instruction, Operand, decode};
use syracuse_arm::{Abort, Access, Bus, Cpu, psr};

const START: u32 = 0x0200_0000;
const USER_32: u32 = 0x10;
const CASES_A_CLASS: u32 = 20_000;

/// Every word has a value made from its address until it is written.
#[derive(Clone, Debug, PartialEq)]
struct Memory {
    instruction: u32,
    written: BTreeMap<u32, u32>,
}

impl armv4t_emu::Memory for Memory {
    fn r8(&mut self, address: u32) -> u8 {
        self.r32(address).to_le_bytes()[address as usize % 4]
    }

    fn r32(&mut self, address: u32) -> u32 {
        let fresh = if address & !3 == START {
            self.instruction
        } else {
            fastrand::Rng::with_seed((address / 4).into()).u32(..)
        };
        self.written.get(&(address & !3)).copied().unwrap_or(fresh)
    }

    fn w8(&mut self, address: u32, value: u8) {
        let mut bytes = self.r32(address).to_le_bytes();
        bytes[address as usize % 4] = value;
        self.w32(address, u32::from_le_bytes(bytes));
    }

    fn w32(&mut self, address: u32, value: u32) {
        self.written.insert(address & !3, value);
    }

    fn r16(&mut self, _: u32) -> u16 {
        unreachable!("ARMv2 has no halfwords")
    }

    fn w16(&mut self, _: u32, _: u16) {
        unreachable!("ARMv2 has no halfwords")
    }
}

impl Bus for Memory {
    fn fetch(&mut self, access: Access) -> Result<u32, Abort> {
        self.read_word(access)
    }

    fn read_word(&mut self, access: Access) -> Result<u32, Abort> {
        Ok(armv4t_emu::Memory::r32(self, access.address))
    }

    fn write_word(&mut self, access: Access, value: u32) -> Result<(), Abort> {
        armv4t_emu::Memory::w32(self, access.address, value);
        Ok(())
    }

    fn write_byte(&mut self, access: Access, value: u8) -> Result<(), Abort> {
        armv4t_emu::Memory::w8(self, access.address, value);
        Ok(())
    }

    fn idle(&mut self, _: u32) {}
}

#[derive(Clone, Debug)]
struct Case {
    word: u32,
    registers: [u32; 15],
    flags: u32,
}

impl Case {
    fn field(&self, position: u32) -> u32 {
        self.word >> position & 15
    }

    fn set_field(&mut self, position: u32, value: u32) {
        self.word = self.word & !(15 << position) | value << position;
    }

    fn shape(&mut self, mask: u32, bits: u32) {
        self.word = self.word & !mask | bits;
    }

    fn avoid_r15(&mut self, positions: &[u32]) {
        positions.iter().for_each(|&position| self.set_field(position, self.field(position) % 15));
    }

    fn make_different(&mut self, position: u32, other: u32) {
        if self.field(position) == self.field(other) {
            self.set_field(position, (self.field(other) + 1) % 15);
        }
    }

    /// Puts Rn well inside the 26-bit address space.
    fn make_base(&mut self) {
        self.avoid_r15(&[16]);
        let base = &mut self.registers[(self.word >> 16 & 15) as usize];
        *base = *base & 0x00FF_FFFF | 0x0100_0000;
    }

    fn make_aligned_base(&mut self) {
        self.make_base();
        self.registers[(self.word >> 16 & 15) as usize] &= !3;
    }

    /// Compares everything but the `undefined` flags. Skips a transfer beyond 26 bits.
    fn compare(&self, undefined: u32) -> Result<(), TestCaseError> {
        let mut memory = Memory { instruction: self.word, written: BTreeMap::new() };
        let mut their_memory = memory.clone();
        let (mut ours, mut theirs, user) = (Cpu::new(true), armv4t_emu::Cpu::new(), armv4t_emu::Mode::User);
        ours.set_reg(15, START | self.flags);
        theirs.reg_set(user, CPSR, USER_32 | self.flags);
        theirs.reg_set(user, PC, START);
        for (n, &value) in self.registers.iter().enumerate() {
            ours.set_reg(n, value);
            theirs.reg_set(user, n as u8, value);
        }
        ours.step(&mut memory, 0);
        prop_assume!(ours.pc() != syracuse_arm::Exception::Address.vector());
        prop_assert!(theirs.step(&mut their_memory));

        let text = syracuse_asm::disassemble(self.word, START);
        let compared = psr::FLAGS & !undefined;
        prop_assert_eq!(ours.psr() & compared, theirs.reg_get(user, CPSR) & compared, "flags after {}", text);
        prop_assert_eq!(ours.pc(), theirs.reg_get(user, PC) & psr::PC, "pc after {}", text);
        for n in 0..15 {
            prop_assert_eq!(ours.reg(n), theirs.reg_get(user, n as u8), "r{} after {}", n, text);
        }
        prop_assert_eq!(memory, their_memory, "memory after {}", text);
        Ok(())
    }
}

/// Mostly unconditional, with registers that favour the edges of carries and shifts.
fn case() -> impl Strategy<Value = Case> {
    let register = any::<u64>().prop_map(|bits| match bits >> 32 & 7 {
        0 | 1 => bits as u32 % 35,
        2 => (bits as u32 % 3).wrapping_sub(1),
        3 => 0x7FFF_FFFF + bits as u32 % 3,
        4 => 1 << (bits % 32),
        _ => bits as u32,
    });
    (0..1_u32 << 28, 0..45_u32, prop::array::uniform15(register), 0..16_u32).prop_map(
        |(word, condition, registers, flags)| Case {
            word: condition.min(14) << 28 | word,
            registers,
            flags: flags << 28,
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: CASES_A_CLASS,
        max_global_rejects: CASES_A_CLASS,
        rng_seed: RngSeed::Fixed(1986),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn data_processing(mut case in case()) {
        case.shape(0x0C00_0000, 0);
        case.avoid_r15(&[12]);
        if case.word & 1 << 25 == 0 {
            case.avoid_r15(&[0]);
            if case.word & 1 << 4 != 0 {
                case.shape(1 << 7, 0);
                case.avoid_r15(&[8]);
            }
        }
        // Without S, ARMv4 reads a comparison as MRS or MSR.
        if case.word & 0x0180_0000 == 0x0100_0000 {
            case.word |= 1 << 20;
        }
        let keeps_carry = matches!(
            decode(case.word),
            Instruction::Alu(Alu { op, operand: Operand::Immediate { rotation: 0, .. }, .. }) if op.is_logical()
        );
        case.compare(if keeps_carry { psr::C } else { 0 })?;
    }

    #[test]
    fn multiplies(mut case in case()) {
        case.shape(0x0FC0_00F0, 0x90);
        case.avoid_r15(&[0, 8, 12, 16]);
        case.make_different(16, 0);
        case.compare(psr::C)?;
    }

    #[test]
    fn single_transfers(mut case in case()) {
        case.shape(0x0C00_0000, 0x0400_0000);
        case.avoid_r15(&[12]);
        if case.word & 1 << 25 != 0 {
            case.shape(1 << 4, 0);
            case.avoid_r15(&[0]);
        }
        case.make_base();
        case.compare(0)?;
    }

    #[test]
    fn block_transfers(mut case in case()) {
        case.shape(0x0E40_8000, 0x0800_0000);
        case.make_aligned_base();
        // ARMv4 does not define writing back a base that is in the list.
        if case.word & 1 << 21 != 0 {
            case.word &= !(1 << case.field(16));
        }
        prop_assume!(case.word & 0xFFFF != 0);
        case.compare(0)?;
    }

    #[test]
    fn swaps(mut case in case()) {
        case.shape(0x0FB0_0FF0, 0x0100_0090);
        case.avoid_r15(&[0, 12]);
        case.make_aligned_base();
        case.compare(0)?;
    }

    #[test]
    fn branches(mut case in case()) {
        case.shape(0x0E00_0000, 0x0A00_0000);
        // A 26-bit link has the flags in it.
        if case.word & 1 << 24 != 0 {
            case.flags = 0;
        }
        case.compare(0)?;
    }
}

//! The ARM's flags, which are kept as bytes in memory, and read from the host's own while those still hold them.

use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi};
use syracuse_arm::Registers;
use syracuse_arm::decode::Condition;

use super::emitter::{Emitter, FLAGS, x64};

/// Sets of flags.
pub(super) const V: u8 = 1 << Registers::V;
pub(super) const C: u8 = 1 << Registers::C;
pub(super) const Z: u8 = 1 << Registers::Z;
pub(super) const N: u8 = 1 << Registers::N;
pub(super) const ALL: u8 = N | Z | C | V;

/// A flag's offset from rbx.
pub(super) const fn byte(flag: u8) -> i8 {
    FLAGS + flag.ilog2() as i8
}

pub(super) fn flags_tested(condition: Condition) -> u8 {
    [Z, C, N, V, C | Z, N | V, N | V | Z, 0][condition as usize / 2]
}

/// For two conditions that test the same thing, whether one is the other's inverse.
fn inverts(a: Condition, b: Condition) -> Option<bool> {
    (a as u8 / 2 == b as u8 / 2).then_some(a != b)
}

/// An x86 condition code. Its lowest bit inverts it, as the ARM's does.
#[derive(Clone, Copy)]
pub(super) struct Cc(u8);

impl Cc {
    const OVERFLOW: Self = Self(0);
    const CARRY: Self = Self(2);
    const ZERO: Self = Self(4);
    const NOT_ZERO: Self = Self(5);
    const ABOVE: Self = Self(7);
    const SIGN: Self = Self(8);
    const GREATER_OR_EQUAL: Self = Self(13);
    const GREATER: Self = Self(15);

    pub fn inverted_if(self, invert: bool) -> Self {
        Self(self.0 ^ u8::from(invert))
    }
}

/// Which of the ARM's flags the host's hold.
#[derive(Clone, Copy, Default)]
pub(super) struct HostFlags {
    pub valid: u8,
    /// After a subtraction the host's carry is the ARM's inverted.
    pub borrow: bool,
    /// They hold only the result of testing for a condition, which passed if this code does.
    pub tested: Option<(Condition, Cc)>,
}

impl HostFlags {
    /// What is known where two paths meet.
    pub fn shared_with(self, other: Self) -> Self {
        let valid = self.valid & other.valid & if self.borrow == other.borrow { ALL } else { !C };
        Self { valid, borrow: self.borrow, tested: None }
    }

    /// The host condition that holds when the ARM's does.
    pub fn code(self, condition: Condition) -> Option<Cc> {
        if let Some((tested, code)) = self.tested {
            return inverts(tested, condition).map(|invert| code.inverted_if(invert));
        }
        let code = match condition as u8 / 2 {
            0 => Cc::ZERO,
            1 => Cc::CARRY.inverted_if(self.borrow),
            2 => Cc::SIGN,
            3 => Cc::OVERFLOW,
            4 if self.borrow => Cc::ABOVE,
            5 => Cc::GREATER_OR_EQUAL,
            6 => Cc::GREATER,
            _ => return None,
        };
        (flags_tested(condition) & !self.valid == 0).then_some(code.inverted_if(condition as u8 % 2 == 1))
    }
}

impl Emitter<'_> {
    /// Notes what the host's flags now hold, and stores those of them that will be read.
    pub fn keep_flags(&mut self, flags: HostFlags) {
        self.host_flags = flags;
        for (flag, code) in [(C, Cc::CARRY.inverted_if(flags.borrow)), (V, Cc::OVERFLOW), (Z, Cc::ZERO), (N, Cc::SIGN)]
        {
            if flags.valid & self.step.live_after & flag != 0 {
                // SETcc BYTE [rbx + flag]
                self.asm.extend([0x0F, 0x90 | code.0, 0x43, byte(flag) as u8]);
            }
        }
    }

    /// Makes the host's flags tell whether the condition passes, using edx.
    pub fn test(&mut self, condition: Condition) -> Cc {
        if let Some(code) = self.host_flags.code(condition) {
            return code;
        }
        let remembered = self.remembered.and_then(|known| inverts(known, condition));
        let passes = if let Some(invert) = remembered {
            x64!(self ; test dil, dil);
            Cc::NOT_ZERO.inverted_if(invert)
        } else {
            self.test_stored_flags(condition)
        };
        self.host_flags = HostFlags { tested: Some((condition, passes)), ..HostFlags::default() };
        passes
    }

    fn test_stored_flags(&mut self, condition: Condition) -> Cc {
        let (n, z, c, v) = (byte(N), byte(Z), byte(C), byte(V));
        let passes = match condition as u8 / 2 {
            0..4 => {
                x64!(self ; cmp BYTE [BYTE rbx + byte(flags_tested(condition))], 0);
                Cc::NOT_ZERO
            }
            4 => {
                x64!(self ; movzx edx, BYTE [BYTE rbx + c] ; cmp dl, [BYTE rbx + z]);
                Cc::ABOVE
            }
            signed => {
                x64!(self ; movzx edx, BYTE [BYTE rbx + n] ; xor dl, [BYTE rbx + v]);
                if signed == 6 {
                    x64!(self ; or dl, [BYTE rbx + z]);
                }
                Cc::ZERO
            }
        };
        passes.inverted_if(condition as u8 % 2 == 1)
    }

    pub fn jump_if(&mut self, code: Cc, label: DynamicLabel) {
        macro_rules! jumps {
            ($($number:literal $jump:ident)*) => {
                match code.0 { $($number => x64!(self ; $jump =>label),)* _ => x64!(self ; jg =>label) }
            };
        }
        jumps!(0 jo 1 jno 2 jb 3 jae 4 jz 5 jnz 6 jbe 7 ja 8 js 9 jns 12 jl 13 jge 14 jle);
    }

    /// Keeps a condition that the host's flags hold through work that will change them.
    pub fn remember(&mut self, condition: Condition) {
        let is_known = self.remembered.is_some_and(|known| inverts(known, condition).is_some());
        if let Some(code) = self.host_flags.code(condition).filter(|_| !is_known) {
            // SETcc dil
            self.asm.extend([0x40, 0x0F, 0x90 | code.0, 0xC7]);
            self.remembered = Some(condition);
        }
    }

    /// CMOVcc between 32-bit registers.
    pub fn move_if(&mut self, code: Cc, to: u8, from: u8) {
        self.asm.extend([0x40 | (to >> 3) << 2 | from >> 3, 0x0F, 0x40 | code.0, 0xC0 | (to & 7) << 3 | from & 7]);
    }
}

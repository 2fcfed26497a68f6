//! The register file: sixteen in view, eleven banked, and the flags that share R15 with the program counter.

use serde::{Deserialize, Serialize};

/// The fields of R15.
pub mod psr {
    pub const N: u32 = 1 << 31;
    pub const Z: u32 = 1 << 30;
    pub const C: u32 = 1 << 29;
    pub const V: u32 = 1 << 28;
    /// IRQ is disabled.
    pub const I: u32 = 1 << 27;
    /// FIQ is disabled.
    pub const F: u32 = 1 << 26;
    pub const PC: u32 = 0x03FF_FFFC;
    pub const MODE: u32 = 3;
    pub const FLAGS: u32 = N | Z | C | V;
    /// What user mode cannot change.
    pub const CONTROL: u32 = I | F | MODE;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Mode {
    User,
    Fiq,
    Irq,
    Supervisor,
}

impl Mode {
    pub const ALL: [Self; 4] = [Self::User, Self::Fiq, Self::Irq, Self::Supervisor];

    /// The mode in the bottom two bits of R15.
    #[inline]
    pub const fn of(r15: u32) -> Self {
        Self::ALL[(r15 & psr::MODE) as usize]
    }
}

/// Laid out for engines that generate code, which reach the fields by offset.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[repr(C)]
pub struct Registers {
    /// R0 to R14 of the current mode, then the address of the instruction about to execute.
    pub r: [u32; 16],
    /// V, C, Z and N.
    pub flags: [bool; 4],
    /// The [`psr::CONTROL`] bits. A change of mode must swap the banks, as [`Self::set_psr`] does.
    pub control: u32,
    /// R8 to R12: FIQ's, or in FIQ mode the other modes'.
    pub hidden_r8_r12: [u32; 5],
    /// R13 and R14 by mode; the current mode's pair is out of date.
    pub banked_r13_r14: [[u32; 2]; 4],
}

impl Registers {
    pub const V: usize = 0;
    pub const C: usize = 1;
    pub const Z: usize = 2;
    pub const N: usize = 3;
    /// Times the four flag bytes as a word, this gathers them in the top four bits.
    const FLAG_GATHER: u32 = 1 << 28 | 1 << 21 | 1 << 14 | 1 << 7;

    #[inline(always)]
    pub fn psr(&self) -> u32 {
        u32::from_le_bytes(self.flags.map(u8::from)).wrapping_mul(Self::FLAG_GATHER) & psr::FLAGS | self.control
    }

    #[inline(always)]
    pub fn mode(&self) -> Mode {
        Mode::of(self.control)
    }

    #[inline(always)]
    pub fn privileged(&self) -> bool {
        self.control & psr::MODE != 0
    }

    #[inline(always)]
    pub(crate) fn set_flags(&mut self, r15: u32) {
        self.flags = [psr::V, psr::C, psr::Z, psr::N].map(|flag| r15 & flag != 0);
    }

    /// Sets the flags, the interrupt masks and the mode, whatever the present mode.
    #[inline]
    pub fn set_psr(&mut self, r15: u32) {
        let (old, new) = (self.mode(), Mode::of(r15));
        if old != new {
            self.banked_r13_r14[old as usize] = [self.r[13], self.r[14]];
            [self.r[13], self.r[14]] = self.banked_r13_r14[new as usize];
            if old == Mode::Fiq || new == Mode::Fiq {
                self.r[8..13].swap_with_slice(&mut self.hidden_r8_r12);
            }
        }
        self.set_flags(r15);
        self.control = r15 & psr::CONTROL;
    }

    /// As an instruction writes the PSR: only the flags, in user mode.
    #[inline]
    pub(crate) fn write_psr(&mut self, r15: u32) {
        if self.privileged() { self.set_psr(r15) } else { self.set_flags(r15) }
    }

    pub(crate) fn banked(&self, mode: Mode, n: usize) -> u32 {
        match n {
            8..=12 if (mode == Mode::Fiq) != (self.mode() == Mode::Fiq) => self.hidden_r8_r12[n - 8],
            13 | 14 if mode != self.mode() => self.banked_r13_r14[mode as usize][n - 13],
            _ => self.r[n % 16],
        }
    }

    pub(crate) fn banked_mut(&mut self, mode: Mode, n: usize) -> &mut u32 {
        match n {
            8..=12 if (mode == Mode::Fiq) != (self.mode() == Mode::Fiq) => &mut self.hidden_r8_r12[n - 8],
            13 | 14 if mode != self.mode() => &mut self.banked_r13_r14[mode as usize][n - 13],
            _ => &mut self.r[n % 16],
        }
    }
}

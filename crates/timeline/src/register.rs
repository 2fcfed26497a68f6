//! The processor's registers, by the names that commands give them.

use serde::{Deserialize, Serialize};
use syracuse_arm::psr::PC as PC_MASK;
use syracuse_arm::{Cpu, Mode};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Register {
    /// R0 to R14 of the current mode.
    Current(u8),
    /// R0 to R14 of the mode with this number.
    Banked {
        mode: u8,
        number: u8,
    },
    Pc,
    /// R15's flags and mode.
    Psr,
    /// `Pc` and `Psr` together.
    R15,
}

impl Register {
    /// The names of the modes, in the order of their numbers.
    pub const MODES: [&str; 4] = ["usr", "fiq", "irq", "svc"];

    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        if let Some((register, mode)) = name.split_once('_') {
            let mode = Self::MODES.iter().position(|known| *known == mode)? as u8;
            let Self::Current(number) = Self::named(register)? else { return None };
            return Some(Self::Banked { mode, number });
        }
        match name.as_str() {
            "pc" => Some(Self::Pc),
            "psr" => Some(Self::Psr),
            "r15" => Some(Self::R15),
            "sp" => Some(Self::Current(13)),
            "lr" => Some(Self::Current(14)),
            _ => name.strip_prefix('r')?.parse().ok().filter(|number| *number < 15).map(Self::Current),
        }
    }

    pub fn read(self, cpu: &Cpu) -> u32 {
        match self {
            Self::Current(number) => cpu.reg((number % 15).into()),
            Self::Banked { mode, number } => cpu.banked_reg(Mode::of(mode.into()), (number % 15).into()),
            Self::Pc => cpu.pc(),
            Self::Psr => cpu.psr(),
            Self::R15 => cpu.pc() | cpu.psr(),
        }
    }

    pub(crate) fn write(self, cpu: &mut Cpu, value: u32) {
        match self {
            Self::Current(number) => cpu.set_reg((number % 15).into(), value),
            Self::Banked { mode, number } => cpu.set_banked_reg(Mode::of(mode.into()), (number % 15).into(), value),
            Self::Pc => cpu.set_pc(value & PC_MASK),
            Self::Psr => cpu.set_psr(value & !PC_MASK),
            Self::R15 => {
                Self::Pc.write(cpu, value);
                Self::Psr.write(cpu, value);
            }
        }
    }
}

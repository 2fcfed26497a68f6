//! What is known of the processor at some point of a frame.

use syracuse_arm::Mode;
use syracuse_arm::decode::{Condition, Reg};
use syracuse_arm::psr::PC as PC_MASK;
use syracuse_machine::{Caller, Machine};

use crate::dwarf::Registers;

/// R0 to R12, FIQ's R8 to R12, and each mode's R13 and R14.
const REGISTERS: usize = 13 + 5 + 8;

/// Where a value was found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Origin {
    Register,
    Memory(u32),
    Firmware,
    /// It was worked out from PC, so it is no caller's address.
    Pc,
    Constant,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Value {
    pub word: u32,
    pub origin: Origin,
    /// No sums have been done with it since. Those may depend on the way that the code goes.
    pub is_untouched: bool,
}

impl Value {
    pub(super) fn new(word: u32, origin: Origin) -> Self {
        Self { word, origin, is_untouched: true }
    }
}

/// The values that N, Z, C and V may have: a bit for each of the sixteen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Flags(u16);

impl Flags {
    pub(super) const ANY: Self = Self(u16::MAX);

    fn of(r15: u32) -> Self {
        Self(1 << (r15 >> 28))
    }

    /// Those for which the condition passes, or fails, if there are any.
    pub(super) fn such_that(self, condition: Condition, passes: bool) -> Option<Self> {
        let fitting = (0..16).filter(|flags| condition.passes(flags << 28) == passes);
        let left = self.0 & fitting.fold(0, |all, flags| all | 1 << flags);
        (left != 0).then_some(Self(left))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Known {
    pub pc: u32,
    pub mode: Mode,
    pub flags: Flags,
    registers: [Option<Value>; REGISTERS],
}

fn index(mode: Mode, number: Reg) -> usize {
    match usize::from(number) {
        number @ 13.. => 18 + 2 * mode as usize + (number - 13),
        number @ 8.. if mode == Mode::Fiq => number + 5,
        number => number,
    }
}

impl Known {
    pub(super) fn of(machine: &Machine) -> Self {
        let cpu = machine.cpu();
        let mut known =
            Self { pc: cpu.pc(), mode: cpu.mode(), flags: Flags::of(cpu.psr()), registers: [None; REGISTERS] };
        for mode in Mode::ALL {
            for number in 0..15 {
                known.set_in(mode, number, Some(Value::new(cpu.banked_reg(mode, number.into()), Origin::Register)));
            }
        }
        known
    }

    /// R15 reads as it does for the second operand, but for the flags.
    pub(super) fn get(&self, number: Reg) -> Option<Value> {
        match number {
            15 => Some(Value::new((self.pc + 8) | self.mode as u32, Origin::Pc)),
            _ => self.get_in(self.mode, number),
        }
    }

    pub(super) fn get_in(&self, mode: Mode, number: Reg) -> Option<Value> {
        self.registers[index(mode, number)]
    }

    pub(super) fn word(&self, number: Reg) -> Option<u32> {
        self.get(number).map(|value| value.word)
    }

    /// R15 is left alone.
    pub(super) fn set(&mut self, number: Reg, value: Option<Value>) {
        self.set_in(self.mode, number, value);
    }

    pub(super) fn set_in(&mut self, mode: Mode, number: Reg, value: Option<Value>) {
        if number < 15 {
            self.registers[index(mode, number)] = value;
        }
    }

    /// As a load of all of R15 does.
    pub(super) fn restore(&mut self, r15: u32) {
        self.pc = r15 & PC_MASK;
        self.flags = Flags::of(r15);
        if self.mode != Mode::User {
            self.mode = Mode::of(r15);
        }
    }

    /// Puts back what the firmware holds, as it will before it returns.
    pub(super) fn take_from(&mut self, caller: &Caller) {
        let held = |word| Some(Value::new(word, Origin::Firmware));
        for (mode, pair) in Mode::ALL.into_iter().zip(caller.borrowed) {
            if let Some([stack, link]) = pair {
                self.set_in(mode, 13, held(stack));
                self.set_in(mode, 14, held(link));
            }
        }
        self.mode = Mode::of(caller.mode);
        for (number, word) in (0..).zip(caller.registers) {
            self.set(number, held(word));
        }
    }

    /// Those of the present mode that can be vouched for. R15 has the mode, but no flags.
    pub(super) fn registers(&self) -> Registers {
        std::array::from_fn(|number| match number as Reg {
            15 => Some(self.pc | self.mode as u32),
            13 => self.word(13),
            number => self.get(number).filter(|value| value.is_untouched).map(|value| value.word),
        })
    }
}

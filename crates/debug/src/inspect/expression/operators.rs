//! Values, and what the operators do to them.
//!
//! Types are C's. A number that fits in 31 bits is signed; larger ones, registers and memory are unsigned; an
//! operation is unsigned if either side is.

use syracuse_machine::Machine;

use crate::error::{Error, Result, refuse};
use crate::inspect::memory::{read_bytes, word_at};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Value {
    pub bits: u32,
    pub signed: bool,
}

#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub(crate) enum Unary { Negate, Complement, Not, Word, Half, Byte, Signed, Abs }

#[derive(Clone, Copy, Debug, PartialEq)]
#[rustfmt::skip]
pub(crate) enum Binary {
    Multiply, Divide, Remainder, Add, Subtract, ShiftLeft, ShiftRight, Less, LessOrEqual, Greater, GreaterOrEqual,
    Equal, NotEqual, BitAnd, BitXor, BitOr, And, Or,
}

/// With their precedence, longer spellings before their prefixes.
#[rustfmt::skip]
pub(super) const OPERATORS: [(&str, Binary, u8); 18] = {
    use Binary::*;
    [
        ("||", Or, 1), ("&&", And, 2), ("==", Equal, 6), ("!=", NotEqual, 6), ("<=", LessOrEqual, 7),
        (">=", GreaterOrEqual, 7), ("<<", ShiftLeft, 8), (">>", ShiftRight, 8), ("|", BitOr, 3), ("^", BitXor, 4),
        ("&", BitAnd, 5), ("<", Less, 7), (">", Greater, 7), ("+", Add, 9), ("-", Subtract, 9), ("*", Multiply, 10),
        ("/", Divide, 10), ("%", Remainder, 10),
    ]
};

impl Value {
    pub(super) fn literal(bits: u32) -> Self {
        Self { bits, signed: bits < 1 << 31 }
    }

    pub(super) fn unsigned(bits: u32) -> Self {
        Self { bits, signed: false }
    }

    pub(super) fn truth(holds: bool) -> Self {
        Self::literal(holds.into())
    }
}

/// A constant is worked out with no machine.
pub(super) fn needed(machine: Option<&Machine>) -> Result<&Machine> {
    machine.ok_or_else(|| Error::refused("only numbers and symbols can be used here"))
}

impl Unary {
    pub(super) fn apply(self, Value { bits, signed }: Value, machine: Option<&Machine>) -> Result<Value> {
        Ok(match self {
            Self::Negate => Value { bits: bits.wrapping_neg(), signed },
            Self::Complement => Value { bits: !bits, signed },
            Self::Not => Value::truth(bits == 0),
            Self::Word => Value::unsigned(word_at(needed(machine)?, bits)?),
            Self::Half => {
                let bytes = read_bytes(needed(machine)?, bits, 2)?;
                Value::literal(u16::from_le_bytes([bytes[0], bytes[1]]).into())
            }
            Self::Byte => Value::literal(word_at(needed(machine)?, bits & !3)? >> (bits % 4 * 8) & 0xFF),
            Self::Signed => Value { bits, signed: true },
            Self::Abs => Value::literal(bits.cast_signed().unsigned_abs()),
        })
    }
}

impl Binary {
    pub(super) fn apply(self, left: Value, right: Value) -> Result<Value> {
        let shift = matches!(self, Self::ShiftLeft | Self::ShiftRight);
        let signed = left.signed && (shift || right.signed);
        let widen = |bits: u32| if signed { i64::from(bits.cast_signed()) } else { i64::from(bits) };
        let (a, b) = (widen(left.bits), widen(right.bits));
        let number = |result: i64| Value { bits: result as u32, signed };
        Ok(match self {
            Self::Divide | Self::Remainder if b == 0 => refuse!("division by zero"),
            Self::Divide => number(a / b),
            Self::Remainder => number(a % b),
            Self::Multiply => number(a.wrapping_mul(b)),
            Self::Add => number(a + b),
            Self::Subtract => number(a - b),
            Self::ShiftLeft => number(a << right.bits.min(32)),
            Self::ShiftRight => number(a >> right.bits.min(32)),
            Self::BitAnd => number(a & b),
            Self::BitXor => number(a ^ b),
            Self::BitOr => number(a | b),
            Self::Less => Value::truth(a < b),
            Self::LessOrEqual => Value::truth(a <= b),
            Self::Greater => Value::truth(a > b),
            Self::GreaterOrEqual => Value::truth(a >= b),
            Self::Equal => Value::truth(a == b),
            Self::NotEqual => Value::truth(a != b),
            Self::And | Self::Or => Value::truth(b != 0),
        })
    }
}

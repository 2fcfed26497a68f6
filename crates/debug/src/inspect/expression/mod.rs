//! Expressions: C's operators on 32-bit words.

mod ambiguity;
mod operators;
mod parser;
mod readings;

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use syracuse_machine::Machine;
use syracuse_timeline::Register;

use self::operators::{Binary, Unary, Value, needed};
use self::readings::Reading;
use super::memory::read_bytes;
use crate::error::Result;
use crate::symbols::Symbols;

/// Gives the meaning of a name that is the script's own, or the reason that it cannot be used.
type OwnNames<'a> = &'a dyn Fn(&str) -> Option<Result<Expression>>;

/// Parsed once, with its symbols looked up, and evaluated many times.
#[derive(Clone, Debug)]
pub(crate) enum Expression {
    Number(Value),
    Register(Register),
    Reading(Reading),
    /// What [`integer`](Self::integer) gave. It is shared, so that a condition sees a new value.
    Variable(Arc<AtomicI64>),
    Unary(Unary, Box<Expression>),
    Binary(Binary, Box<[Expression; 2]>),
    Choice(Box<[Expression; 3]>),
    /// Of the memory at an address, for a length.
    Crc(Box<[Expression; 2]>),
}

impl Expression {
    pub(crate) fn parse(text: &str, symbols: &Symbols) -> Result<Self> {
        Self::parse_with(text, symbols, &|_| None).map(|(expression, _)| expression)
    }

    /// With a warning, if it may not mean what was meant.
    pub(crate) fn parse_with(text: &str, symbols: &Symbols, own_names: OwnNames) -> Result<(Self, Option<String>)> {
        parser::parse(text, symbols, own_names)
    }

    /// Whether a word is a register, or one of the language's own values such as `cycles`.
    pub(crate) fn is_reserved(word: &str) -> bool {
        Register::named(word).is_some() || Reading::named(word).is_some()
    }

    /// Whether it is made of numbers and symbols alone.
    pub(crate) fn is_constant(&self) -> bool {
        match self {
            Self::Number(_) => true,
            Self::Register(_) | Self::Reading(_) | Self::Variable(_) | Self::Crc(_) => false,
            Self::Unary(Unary::Word | Unary::Half | Unary::Byte, _) => false,
            Self::Unary(_, operand) => operand.is_constant(),
            Self::Binary(_, sides) => sides.iter().all(Self::is_constant),
            Self::Choice(parts) => parts.iter().all(Self::is_constant),
        }
    }

    pub(crate) fn evaluate(&self, machine: &Machine) -> Result<u32> {
        self.value(Some(machine)).map(|value| value.bits)
    }

    /// Its value, if it needs no machine.
    pub(crate) fn constant(&self) -> Option<Result<u32>> {
        self.is_constant().then(|| self.value(None).map(|value| value.bits))
    }

    /// The value as a number, which is negative only if its type is signed.
    pub(crate) fn integer(&self, machine: &Machine) -> Result<i64> {
        let Value { bits, signed } = self.value(Some(machine))?;
        Ok(if signed { bits.cast_signed().into() } else { bits.into() })
    }

    fn value(&self, machine: Option<&Machine>) -> Result<Value> {
        Ok(match self {
            Self::Number(value) => *value,
            Self::Register(register) => Value::unsigned(register.read(needed(machine)?.cpu())),
            Self::Reading(reading) => reading.value(needed(machine)?),
            Self::Variable(number) => {
                let number = number.load(Ordering::Relaxed);
                Value { bits: number as u32, signed: i32::try_from(number).is_ok() }
            }
            Self::Unary(operator, operand) => operator.apply(operand.value(machine)?, machine)?,
            Self::Binary(operator, sides) => match (operator, sides[0].value(machine)?) {
                (Binary::And, Value { bits: 0, .. }) => Value::truth(false),
                (Binary::Or, Value { bits: 1.., .. }) => Value::truth(true),
                (_, left) => operator.apply(left, sides[1].value(machine)?)?,
            },
            Self::Choice(parts) => parts[if parts[0].value(machine)?.bits != 0 { 1 } else { 2 }].value(machine)?,
            Self::Crc(parts) => {
                let machine = needed(machine)?;
                let bytes = read_bytes(machine, parts[0].evaluate(machine)?, parts[1].evaluate(machine)? as usize)?;
                Value::unsigned(crc32fast::hash(&bytes))
            }
        })
    }
}

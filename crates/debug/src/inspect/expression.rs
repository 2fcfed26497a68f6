//! Expressions: C's operators on 32-bit words.
//!
//! Types are C's too. A number that fits in 31 bits is signed; larger ones, registers and memory are unsigned; an
//! operation is unsigned if either side is.

use syracuse_machine::Machine;
use syracuse_timeline::Register;

use super::memory::word_at;
use crate::error::{Error, Result, refuse};
use crate::symbols::Symbols;
use crate::syntax::{is_name_character, nearest, number};

/// Bounds the depth of the tree, and with it the recursion that parses, evaluates and drops it.
const MOST_OPERANDS: usize = 200;

/// Parsed once, with its symbols looked up, and evaluated many times.
#[derive(Clone, Debug)]
pub(crate) enum Expression {
    Number(Value),
    Register(Register),
    Unary(Unary, Box<Expression>),
    Binary(Binary, Box<[Expression; 2]>),
    Choice(Box<[Expression; 3]>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Value {
    pub bits: u32,
    signed: bool,
}

#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub(crate) enum Unary { Negate, Complement, Not, Word, Byte, Signed, Abs }

#[derive(Clone, Copy, Debug, PartialEq)]
#[rustfmt::skip]
pub(crate) enum Binary {
    Multiply, Divide, Remainder, Add, Subtract, ShiftLeft, ShiftRight, Less, LessOrEqual, Greater, GreaterOrEqual,
    Equal, NotEqual, BitAnd, BitXor, BitOr, And, Or,
}

/// With their precedence, longer spellings before their prefixes.
#[rustfmt::skip]
const OPERATORS: [(&str, Binary, u8); 18] = {
    use Binary::*;
    [
        ("||", Or, 1), ("&&", And, 2), ("==", Equal, 6), ("!=", NotEqual, 6), ("<=", LessOrEqual, 7),
        (">=", GreaterOrEqual, 7), ("<<", ShiftLeft, 8), (">>", ShiftRight, 8), ("|", BitOr, 3), ("^", BitXor, 4),
        ("&", BitAnd, 5), ("<", Less, 7), (">", Greater, 7), ("+", Add, 9), ("-", Subtract, 9), ("*", Multiply, 10),
        ("/", Divide, 10), ("%", Remainder, 10),
    ]
};

const FUNCTIONS: [(&str, Unary); 3] = [("byte", Unary::Byte), ("signed", Unary::Signed), ("abs", Unary::Abs)];

impl Value {
    fn literal(bits: u32) -> Self {
        Self { bits, signed: bits < 1 << 31 }
    }

    fn unsigned(bits: u32) -> Self {
        Self { bits, signed: false }
    }

    fn truth(holds: bool) -> Self {
        Self::literal(holds.into())
    }
}

impl Expression {
    pub(crate) fn parse(text: &str, symbols: &Symbols) -> Result<Self> {
        let mut parser = Parser { whole: text, rest: text, symbols, operands: 0 };
        let expression = parser.choice()?;
        match parser.rest.trim() {
            "" => Ok(expression),
            rest if rest.starts_with('=') => refuse!("in '{text}': write == to compare"),
            rest => refuse!("in '{text}': expected an operator at '{rest}'"),
        }
    }

    pub(crate) fn evaluate(&self, machine: &Machine) -> Result<u32> {
        self.value(machine).map(|value| value.bits)
    }

    fn value(&self, machine: &Machine) -> Result<Value> {
        Ok(match self {
            Self::Number(value) => *value,
            Self::Register(register) => Value::unsigned(register.read(machine.cpu())),
            Self::Unary(operator, operand) => operator.apply(operand.value(machine)?, machine)?,
            Self::Binary(operator, sides) => match (operator, sides[0].value(machine)?) {
                (Binary::And, Value { bits: 0, .. }) => Value::truth(false),
                (Binary::Or, Value { bits: 1.., .. }) => Value::truth(true),
                (_, left) => operator.apply(left, sides[1].value(machine)?)?,
            },
            Self::Choice(parts) => parts[if parts[0].evaluate(machine)? != 0 { 1 } else { 2 }].value(machine)?,
        })
    }
}

impl Unary {
    fn apply(self, Value { bits, signed }: Value, machine: &Machine) -> Result<Value> {
        Ok(match self {
            Self::Negate => Value { bits: bits.wrapping_neg(), signed },
            Self::Complement => Value { bits: !bits, signed },
            Self::Not => Value::truth(bits == 0),
            Self::Word => Value::unsigned(word_at(machine, bits)?),
            Self::Byte => Value::literal(word_at(machine, bits & !3)? >> (bits % 4 * 8) & 0xFF),
            Self::Signed => Value { bits, signed: true },
            Self::Abs => Value::literal(bits.cast_signed().unsigned_abs()),
        })
    }
}

impl Binary {
    fn apply(self, left: Value, right: Value) -> Result<Value> {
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

fn leading_name(text: &str) -> &str {
    &text[..text.find(|character| !is_name_character(character)).unwrap_or(text.len())]
}

struct Parser<'a> {
    whole: &'a str,
    rest: &'a str,
    symbols: &'a Symbols,
    operands: usize,
}

impl Parser<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn closed_by(&mut self, token: &str) -> Result<Expression> {
        let inner = self.choice()?;
        if !self.eat(token) {
            refuse!("in '{}': a '{token}' is missing", self.whole);
        }
        Ok(inner)
    }

    fn choice(&mut self) -> Result<Expression> {
        let condition = self.binary(0)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        Ok(Expression::Choice(Box::new([condition, self.closed_by(":")?, self.choice()?])))
    }

    fn operator(&mut self) -> Option<(&'static str, Binary, u8)> {
        self.rest = self.rest.trim_start();
        // In r0&&FF the second & starts a number, as FF means nothing by itself.
        let masks = self.rest.strip_prefix("&&").map(leading_name).is_some_and(|word| {
            u32::from_str_radix(word, 16).is_ok() && number(word).is_none() && self.name(word).is_none()
        });
        OPERATORS
            .into_iter()
            .find(|&(text, operator, _)| self.rest.starts_with(text) && !(masks && operator == Binary::And))
    }

    fn binary(&mut self, above: u8) -> Result<Expression> {
        let mut left = self.operand()?;
        while let Some((text, operator, precedence)) = self.operator().filter(|found| found.2 > above) {
            self.eat(text);
            left = Expression::Binary(operator, Box::new([left, self.binary(precedence)?]));
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Expression> {
        self.operands += 1;
        if self.operands > MOST_OPERANDS {
            refuse!("the expression has more than {MOST_OPERANDS} parts: split it up");
        }
        for (sign, operator) in [("-", Unary::Negate), ("~", Unary::Complement), ("!", Unary::Not)] {
            if self.eat(sign) {
                return Ok(Expression::Unary(operator, Box::new(self.operand()?)));
            }
        }
        if self.eat("+") {
            return self.operand();
        } else if self.eat("(") {
            return self.closed_by(")");
        } else if self.eat("[") {
            return Ok(Expression::Unary(Unary::Word, Box::new(self.closed_by("]")?)));
        }
        let prefix = usize::from(self.rest.starts_with('&'));
        let (word, rest) = self.rest.split_at(prefix + leading_name(&self.rest[prefix..]).len());
        self.rest = rest;
        if let Some((_, function)) = FUNCTIONS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word))
            && self.eat("(")
        {
            return Ok(Expression::Unary(*function, Box::new(self.closed_by(")")?)));
        }
        number(word)
            .map(|bits| Expression::Number(Value::literal(bits)))
            .or_else(|| self.name(word))
            .ok_or_else(|| self.unknown(word))
    }

    fn name(&self, word: &str) -> Option<Expression> {
        let symbol = || self.symbols.value(word).map(|bits| Expression::Number(Value::literal(bits)));
        Register::named(word).map(Expression::Register).or_else(symbol)
    }

    fn unknown(&self, word: &str) -> Error {
        let whole = self.whole;
        Error::refused(if word.is_empty() && self.rest.is_empty() {
            format!("in '{whole}': a value is missing at the end; put an expression with spaces in brackets")
        } else if word.is_empty() {
            format!("in '{whole}': expected a value at '{}'", self.rest)
        } else if u32::from_str_radix(word, 16).is_ok() && !word.bytes().all(|byte| byte.is_ascii_digit()) {
            format!("'{word}' is not a number or a symbol: write &{word} for hexadecimal")
        } else if word.starts_with(|first: char| first == '&' || first.is_ascii_digit()) {
            format!("'{word}' is not a 32-bit number: write decimal, &hex or 0xhex")
        } else if let Some(meant) = nearest(word, self.symbols.names()) {
            format!("there is no symbol '{word}': did you mean '{meant}'?")
        } else {
            format!("there is no symbol or register '{word}': 'symbols FILE' loads symbols")
        })
    }
}

//! Expressions, with ObjAsm's operators and precedence, and C's spellings beside them.

use std::ops::RangeInclusive;

use super::Pass;
use super::symbols::Bank;
use crate::cursor::{Cursor, is_name_char};
use crate::error::{Fault, Parsed, fault};

const MAX_NESTING: u32 = 48;
const MAX_STRING_BYTES: usize = 4096;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    /// 32 bits, which remember being negative so that division and comparison do as expected.
    Number(i64),
    /// An offset from a register, out of a storage map.
    Based {
        register: u32,
        offset: i64,
    },
    Text(String),
    Truth(bool),
    Register(Bank, u32),
}

impl Value {
    pub fn word(value: u32) -> Self {
        Self::Number(value.into())
    }

    pub fn number(&self, at: usize) -> Parsed<i64> {
        match self {
            Self::Number(n) => Ok(*n),
            Self::Truth(truth) => Ok(i64::from(*truth)),
            Self::Register(_, n) => Ok(i64::from(*n)),
            Self::Text(text) if text.chars().count() == 1 => Ok(text.chars().map(|c| c as i64).sum()),
            Self::Text(_) => fault(at, "expected a number, found a string"),
            Self::Based { register, .. } => {
                fault(at, format!("this is an offset from r{register}: write :INDEX: before it for the number"))
            }
        }
    }

    pub fn text(self, at: usize) -> Parsed<String> {
        if let Self::Text(text) = self { Ok(text) } else { fault(at, "expected a string") }
    }

    /// The form that `:STR:` and `$name` give.
    pub fn spelt(&self) -> String {
        match self {
            Self::Number(n) | Self::Based { offset: n, .. } => format!("{:08X}", *n as u32),
            Self::Register(_, n) => format!("{n:08X}"),
            Self::Text(text) => text.clone(),
            Self::Truth(truth) => if *truth { "T" } else { "F" }.to_owned(),
        }
    }
}

pub(crate) fn wrap(n: i64) -> i64 {
    if n < i64::from(i32::MIN) || n > i64::from(u32::MAX) { i64::from(n as u32) } else { n }
}

#[derive(Clone, Copy, PartialEq)]
#[rustfmt::skip]
enum Operator {
    Multiply, Divide, Modulo, Left, Right, Join, ShiftLeft, ShiftRight, RotateLeft, RotateRight, Add, Subtract,
    And, Or, Eor, Equal, Unequal, Less, AtMost, Greater, AtLeast, Both, Either, Differ,
}

/// Spelling, operator and how tightly it binds. A spelling comes before any that it begins with.
#[rustfmt::skip]
const OPERATORS: [(&str, Operator, u8); 36] = {
    use Operator::*;
    [
        ("&&", Both, 1), ("||", Either, 1), (":LAND:", Both, 1), (":LOR:", Either, 1), (":LEOR:", Differ, 1),
        ("<<", ShiftLeft, 4), (">>>", ShiftRight, 4), (">>", ShiftRight, 4),
        (":SHL:", ShiftLeft, 4), (":SHR:", ShiftRight, 4), (":ROL:", RotateLeft, 4), (":ROR:", RotateRight, 4),
        ("==", Equal, 2), ("=", Equal, 2), ("<>", Unequal, 2), ("/=", Unequal, 2), ("!=", Unequal, 2),
        ("<=", AtMost, 2), (">=", AtLeast, 2), ("<", Less, 2), (">", Greater, 2),
        ("+", Add, 3), ("-", Subtract, 3), ("&", And, 3), ("|", Or, 3), ("^", Eor, 3),
        (":AND:", And, 3), (":OR:", Or, 3), (":EOR:", Eor, 3),
        (":LEFT:", Left, 5), (":RIGHT:", Right, 5), (":CC:", Join, 5),
        ("*", Multiply, 6), ("/", Divide, 6), ("%", Modulo, 6), (":MOD:", Modulo, 6),
    ]
};

fn apply(operator: Operator, left: Value, right: Value, at: usize) -> Parsed<Value> {
    use Operator::*;
    use Value::{Based, Number, Text, Truth};
    let compared = |order: std::cmp::Ordering| match operator {
        Equal => order.is_eq(),
        Unequal => order.is_ne(),
        Less => order.is_lt(),
        AtMost => order.is_le(),
        Greater => order.is_gt(),
        _ => order.is_ge(),
    };
    let (left, right) = match (operator, left, right) {
        (Add, Based { register, offset }, Number(n)) | (Add, Number(n), Based { register, offset }) => {
            return Ok(Based { register, offset: wrap(offset + n) });
        }
        (Subtract, Based { register, offset }, Number(n)) => return Ok(Based { register, offset: wrap(offset - n) }),
        (_, Based { register: a, offset: x }, Based { register: b, offset: y }) if a == b && operator != Add => (x, y),
        (Equal | Unequal | Less | AtMost | Greater | AtLeast, Text(a), Text(b)) => {
            return Ok(Truth(compared(a.cmp(&b))));
        }
        (Join, a, b) => {
            let joined = a.text(at)? + &b.text(at)?;
            if joined.len() > MAX_STRING_BYTES {
                return fault(at, format!("the string is longer than the limit of {MAX_STRING_BYTES} bytes"));
            }
            return Ok(Text(joined));
        }
        (Left | Right, text, count) => {
            let (text, count) = (text.text(at)?, count.number(at)? as u32 as usize);
            let skipped = if operator == Left { 0 } else { text.chars().count().saturating_sub(count) };
            return Ok(Text(text.chars().skip(skipped).take(count).collect()));
        }
        (_, a, b) => (a.number(at)?, b.number(at)?),
    };
    let (a, b) = (left as u32, right as u32);
    Ok(match operator {
        Divide | Modulo if right == 0 => return fault(at, "division by zero"),
        Multiply => Number(wrap(left.wrapping_mul(right))),
        Divide => Number(wrap(left / right)),
        Modulo => Number(left % right),
        Add => Number(wrap(left + right)),
        Subtract => Number(wrap(left - right)),
        ShiftLeft => Number(wrap(left << b.min(32))),
        ShiftRight => Value::word(a.unbounded_shr(b)),
        RotateLeft => Value::word(a.rotate_left(b)),
        RotateRight => Value::word(a.rotate_right(b)),
        And => Value::word(a & b),
        Or => Value::word(a | b),
        Eor => Value::word(a ^ b),
        Both => Truth(a != 0 && b != 0),
        Either => Truth(a != 0 || b != 0),
        Differ => Truth((a != 0) != (b != 0)),
        Equal | Unequal => Truth(compared(a.cmp(&b))),
        _ => Truth(compared(left.cmp(&right))),
    })
}

fn digits(cursor: &mut Cursor, radix: u32, at: usize) -> Parsed<Value> {
    let text = cursor.take_while(is_name_char).replace('_', "");
    match u32::from_str_radix(&text, radix) {
        Ok(value) => Ok(Value::word(value)),
        Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => {
            fault(at, "the number does not fit in 32 bits")
        }
        Err(_) => fault(at, format!("`{text}` is not a number in base {radix}")),
    }
}

/// Where an expression stands.
#[derive(Clone, Copy)]
struct ExpressionContext {
    depth: u32,
    /// Here `%10` is a local label, not a binary number.
    is_address: bool,
}

impl Pass<'_, '_> {
    pub fn value(&mut self, cursor: &mut Cursor) -> Parsed<Value> {
        self.binary(cursor, 0, ExpressionContext { depth: 0, is_address: false })
    }

    /// The target of a branch, load or `ADR`.
    pub fn address_value(&mut self, cursor: &mut Cursor) -> Parsed<Value> {
        self.binary(cursor, 0, ExpressionContext { depth: 0, is_address: true })
    }

    pub fn number(&mut self, cursor: &mut Cursor) -> Parsed<i64> {
        let at = cursor.at();
        self.value(cursor)?.number(at)
    }

    pub fn number_in(&mut self, cursor: &mut Cursor, range: RangeInclusive<i64>, what: &str) -> Parsed<u32> {
        let at = cursor.at();
        match self.number(cursor)? {
            n if range.contains(&n) => Ok(n as u32),
            n => fault(at, format!("{what} must be from {} to {}, not {n}", range.start(), range.end())),
        }
    }

    fn binary(&mut self, cursor: &mut Cursor, looser: u8, context: ExpressionContext) -> Parsed<Value> {
        let mut left = self.unary(cursor, context)?;
        while !matches!(cursor.peek(), None | Some(',' | ';' | ')' | ']')) {
            let (at, mut ahead) = (cursor.at(), *cursor);
            match OPERATORS.iter().find(|(spelling, ..)| ahead.eat(spelling)) {
                Some(&(_, operator, binding)) if binding > looser => {
                    *cursor = ahead;
                    let right = self.binary(cursor, binding, context)?;
                    left = apply(operator, left, right, at)?;
                }
                _ => break,
            }
        }
        Ok(left)
    }

    fn unary(&mut self, cursor: &mut Cursor, context: ExpressionContext) -> Parsed<Value> {
        const PREFIXES: [&str; 11] =
            ["-", "+", "~", ":NOT:", "!", ":LNOT:", ":LEN:", ":CHR:", ":STR:", ":INDEX:", ":BASE:"];
        let at = cursor.at();
        let context = ExpressionContext { depth: context.depth + 1, ..context };
        if context.depth > MAX_NESTING {
            return fault(at, "the expression is nested too deeply");
        }
        if cursor.eat(":DEF:") {
            let Some(name) = cursor.name() else { return cursor.expected("a name") };
            return Ok(Value::Truth(self.variable(name).is_some() || self.tables.symbols.contains_key(name)));
        }
        let Some(prefix) = PREFIXES.into_iter().find(|prefix| cursor.eat(prefix)) else {
            return self.primary(cursor, context);
        };
        Ok(match (prefix, self.unary(cursor, context)?) {
            ("-", value) => Value::Number(wrap(-value.number(at)?)),
            ("~" | ":NOT:", value) => Value::word(!(value.number(at)? as u32)),
            ("!" | ":LNOT:", value) => Value::Truth(value.number(at)? == 0),
            (":LEN:", value) => Value::word(value.text(at)?.chars().count() as u32),
            (":CHR:", value) => Value::Text(char::from(value.number(at)? as u8).into()),
            (":STR:", value) => Value::Text(value.spelt()),
            (":INDEX:", Value::Based { offset, .. }) => Value::Number(offset),
            (":BASE:", Value::Based { register, .. }) => Value::word(register),
            (":BASE:", _) => return fault(at, ":BASE: needs a symbol from a storage map with a register"),
            (_, value) => value,
        })
    }

    fn primary(&mut self, cursor: &mut Cursor, context: ExpressionContext) -> Parsed<Value> {
        let at = cursor.at();
        if let Some(name) = cursor.name() {
            let found = self.lookup(name);
            return Ok(found.unwrap_or_else(|| self.not_known(at, format!("`{name}` is not defined"))));
        }
        match cursor.rest().as_bytes() {
            [b'"', ..] => cursor.quoted().map(Value::Text),
            [b'2'..=b'9', b'_', ..] => {
                let radix = u32::from(cursor.rest().as_bytes()[0] - b'0');
                cursor.advance(2);
                digits(cursor, radix, at)
            }
            _ if cursor.eat("&") || cursor.eat("0x") => digits(cursor, 16, at),
            _ if cursor.eat("0b") => digits(cursor, 2, at),
            [b'0'..=b'9', ..] => digits(cursor, 10, at),
            [b'%', b'0' | b'1', ..] if !context.is_address => {
                cursor.advance(1);
                digits(cursor, 2, at)
            }
            _ if cursor.eat("%") => self.local_reference(cursor, at),
            _ if cursor.eat("'") => {
                match (cursor.next_char().map(|c| if c == '\\' { cursor.escape() } else { c }), cursor.next_char()) {
                    (Some(c), Some('\'')) => Ok(Value::word(c.into())),
                    _ => fault(at, "expected one character between single quotes"),
                }
            }
            _ if cursor.eat("(") => {
                let value = self.binary(cursor, 0, context)?;
                cursor.expect(")")?;
                Ok(value)
            }
            _ if cursor.eat(".") || cursor.eat("{PC}") => Ok(Value::word(self.address())),
            _ if cursor.eat("@") || cursor.eat("{VAR}") => Ok(self.map.clone()),
            _ if cursor.eat("{TRUE}") => Ok(Value::Truth(true)),
            _ if cursor.eat("{FALSE}") => Ok(Value::Truth(false)),
            _ => cursor.expected("a value"),
        }
    }

    /// What follows `%`: a direction, a macro level (which is accepted and ignored), a number and a routine's name.
    fn local_reference(&mut self, cursor: &mut Cursor, at: usize) -> Parsed<Value> {
        let forwards = !cursor.eat("B");
        let backwards = !(forwards && cursor.eat("F"));
        let _ = cursor.eat("T") || cursor.eat("A");
        let Ok(number) = cursor.take_while(|c| c.is_ascii_digit()).parse() else {
            return cursor.expected("a local label's number");
        };
        cursor.take_while(is_name_char);
        self.looked_ahead |= forwards;
        let side = if !forwards {
            "before this "
        } else if !backwards {
            "after this "
        } else {
            ""
        };
        Ok(match self.local_label(number, backwards, forwards) {
            Some(address) => Value::word(address),
            None => self.not_known(at, format!("there is no local label {number} {side}in the routine")),
        })
    }

    /// Notes the fault and carries on, so that a forward reference still makes code of the right size.
    fn not_known(&mut self, at: usize, message: String) -> Value {
        self.looked_ahead = true;
        self.unknown.get_or_insert(Fault { at, message });
        Value::Number(0)
    }
}

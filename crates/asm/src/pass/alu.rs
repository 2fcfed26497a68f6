//! Data processing, multiplies and `ADR`.

use syracuse_arm::decode::AluOp::{self, *};

use super::Pass;
use super::expression::Value;
use super::symbols::Bank;
use crate::cursor::Cursor;
use crate::error::{Parsed, fault};
use crate::mnemonic::{IMMEDIATE, PC};
use crate::names::{SHIFTS, index_of, rotated_immediate};

const OPCODE: u32 = 15 << 21;

const fn opcode(op: AluOp) -> u32 {
    (op as u32) << 21
}

/// Completes `word` with a constant, changing to the opposite operation if only that one can hold it.
pub(super) fn with_immediate(word: u32, value: u32) -> Option<u32> {
    if let Some(field) = rotated_immediate(value) {
        return Some(word | IMMEDIATE | field);
    }
    let (inverse, negative) = (!value, value.wrapping_neg());
    [(Mov, Mvn, inverse), (And, Bic, inverse), (Adc, Sbc, inverse), (Add, Sub, negative), (Cmp, Cmn, negative)]
        .into_iter()
        .map(|(a, b, value)| (opcode(a), opcode(b), value))
        .find(|&(a, b, _)| word & OPCODE == a || word & OPCODE == b)
        .and_then(|(a, b, value)| Some((word ^ a ^ b) | IMMEDIATE | rotated_immediate(value)?))
}

fn add_or_subtract(offset: i32) -> u32 {
    opcode(if offset < 0 { Sub } else { Add }) | IMMEDIATE
}

impl Pass<'_, '_> {
    pub(super) fn alu(&mut self, mut word: u32, cursor: &mut Cursor) -> Parsed<u32> {
        let first = self.register_comma(cursor, Bank::Arm)?;
        word |= match word & OPCODE {
            op if (opcode(Tst)..=opcode(Cmn)).contains(&op) => first << 16,
            op if op == opcode(Mov) || op == opcode(Mvn) => first << 12,
            _ => first << 12 | self.first_operand(cursor).unwrap_or(first) << 16,
        };
        let at = cursor.at();
        if !cursor.eat("#") {
            let Some(rm) = self.try_register(cursor, Bank::Arm) else {
                return cursor.expected("a register, or `#` and a constant");
            };
            return Ok(word | rm | self.shift(cursor, true)?);
        }
        let value = self.immediate(cursor)? as u32;
        if cursor.eat(",") {
            let rotation = self.number_in(cursor, 0..=30, "the rotation")?;
            if value > 255 || rotation % 2 != 0 {
                return fault(at, "expected a byte and an even rotation");
            }
            return Ok(word | IMMEDIATE | rotation << 7 | value);
        }
        with_immediate(word, value).map_or_else(
            || fault(at, format!("&{value:X} is not a byte rotated by an even amount: load it with LDR Rd,=")),
            Ok,
        )
    }

    /// The number after a `#`, where a storage map's field stands for its offset.
    pub(super) fn immediate(&mut self, cursor: &mut Cursor) -> Parsed<i64> {
        let at = cursor.at();
        match self.value(cursor)? {
            Value::Based { offset, .. } => Ok(offset),
            value => value.number(at),
        }
    }

    /// Rn, which may be left out when it is the same as Rd.
    fn first_operand(&mut self, cursor: &mut Cursor) -> Option<u32> {
        let mut ahead = *cursor;
        let rn = self.try_register(&mut ahead, Bank::Arm).filter(|_| ahead.eat(","))?;
        if ahead.clone().name().is_some_and(|name| shift_kind(name).is_some()) {
            return None;
        }
        *cursor = ahead;
        Some(rn)
    }

    /// Bits 4 to 11, from the optional shift after a register.
    pub(super) fn shift(&mut self, cursor: &mut Cursor, by_register: bool) -> Parsed<u32> {
        if !cursor.eat(",") {
            return Ok(0);
        }
        let mut start = *cursor;
        let kind = match cursor.name().and_then(shift_kind) {
            None => return start.expected("LSL, LSR, ASR, ROR or RRX"),
            Some(RRX) => return Ok(3 << 5),
            Some(kind) => kind,
        };
        if by_register && let Some(rs) = self.try_register(cursor, Bank::Arm) {
            return Ok(rs << 8 | kind << 5 | 1 << 4);
        }
        cursor.expect("#")?;
        // LSR and ASR encode 32 as 0, so every shift by 0 must be LSL.
        let most = if matches!(kind, 1 | 2) { 32 } else { 31 };
        Ok(match self.number_in(cursor, 0..=most, "the shift")? {
            0 => 0,
            amount => (amount % 32) << 7 | kind << 5,
        })
    }

    pub(super) fn multiply(&mut self, word: u32, cursor: &mut Cursor) -> Parsed<u32> {
        let rd = self.register_comma(cursor, Bank::Arm)?;
        let rm = self.register_comma(cursor, Bank::Arm)?;
        let rs = self.register(cursor)?;
        let rn = if word & 1 << 21 == 0 { 0 } else { cursor.expect(",").and_then(|()| self.register(cursor))? };
        Ok(word | rd << 16 | rn << 12 | rs << 8 | rm)
    }

    pub(super) fn short_address(&mut self, word: u32, cursor: &mut Cursor) -> Parsed<u32> {
        let rd = self.register_comma(cursor, Bank::Arm)?;
        let at = cursor.at();
        let (base, offset) = self.relative(cursor)?;
        match rotated_immediate(offset.unsigned_abs()) {
            Some(field) => Ok(word | add_or_subtract(offset) | base << 16 | rd << 12 | field),
            None => fault(at, format!("ADR cannot reach {offset} bytes: use ADRL")),
        }
    }

    pub(super) fn long_address(&mut self, word: u32, cursor: &mut Cursor) -> Parsed<[u32; 2]> {
        let at = cursor.at();
        let rd = self.register_comma(cursor, Bank::Arm)?;
        if rd == PC {
            return fault(at, "ADRL cannot load the PC, because its first half would jump");
        }
        let at = cursor.at();
        let (base, offset) = self.relative(cursor)?;
        let distance = offset.unsigned_abs();
        let low = distance & 0xFF_u32.unbounded_shl(distance.trailing_zeros() & !1);
        let word = word | add_or_subtract(offset) | rd << 12;
        match rotated_immediate(low).zip(rotated_immediate(distance - low)) {
            Some((first, second)) => Ok([word | base << 16 | first, word | rd << 16 | second]),
            None => fault(at, format!("ADRL cannot reach {offset} bytes: use LDR Rd,=")),
        }
    }
}

const RRX: u32 = 4;

fn shift_kind(name: &str) -> Option<u32> {
    index_of(&SHIFTS, name).or_else(|| index_of(&["ASL", "RRX"], name).map(|index| index * RRX))
}

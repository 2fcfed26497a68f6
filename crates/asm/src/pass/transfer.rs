//! Loads, stores and their addressing modes.

use super::Pass;
use super::alu::with_immediate;
use super::symbols::Bank;
use crate::cursor::Cursor;
use crate::error::{Parsed, fault};
use crate::mnemonic::{BYTE, IMMEDIATE, LOAD, PC, PRE, UP, WRITE_BACK};

/// In a transfer the I bit has the opposite sense.
const REGISTER_OFFSET: u32 = IMMEDIATE;

/// The kinds of offset that an instruction can hold.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Offsets {
    /// Twelve bits of bytes, or a shifted register.
    Arm,
    /// Eight bits of words.
    Coprocessor,
}

impl Offsets {
    fn encode(self, offset: i32, at: usize) -> Parsed<u32> {
        let (distance, up) = (offset.unsigned_abs(), if offset < 0 { 0 } else { UP });
        match self {
            Self::Arm if distance < 4096 => Ok(up | distance),
            Self::Arm => fault(at, format!("an offset of {offset} is out of reach: the limit is 4095 either way")),
            Self::Coprocessor if distance < 1024 && distance % 4 == 0 => Ok(up | (distance / 4)),
            Self::Coprocessor => fault(at, format!("the offset must be a multiple of 4 up to 1020, not {offset}")),
        }
    }
}

impl Pass<'_, '_> {
    pub(super) fn transfer(&mut self, word: u32, cursor: &mut Cursor) -> Parsed<u32> {
        let word = word | self.register_comma(cursor, Bank::Arm)? << 12;
        let at = cursor.at();
        if cursor.eat("=") {
            if word & (LOAD | BYTE | WRITE_BACK) != LOAD {
                return fault(at, "only a plain LDR can load a literal");
            }
            return self.load_literal(word, cursor, at);
        }
        let mode = self.addressing(cursor, Offsets::Arm)?;
        // The T suffix has set W, which means that only in a post-indexed transfer.
        match (word & WRITE_BACK != 0, mode & PRE != 0) {
            (true, true) if mode & (REGISTER_OFFSET | 0xFFF) == 0 => Ok(word | mode & !PRE),
            (true, true) => fault(at, "the T suffix needs a post-indexed address"),
            _ => Ok(word | mode),
        }
    }

    /// A value from further on always gets its own word, so that the pool's size does not depend on it.
    fn load_literal(&mut self, word: u32, cursor: &mut Cursor, at: usize) -> Parsed<u32> {
        const MOV: u32 = 0x01A0_0000;
        self.looked_ahead = false;
        let value = self.number(cursor)? as u32;
        let known = !self.looked_ahead;
        if known && let Some(moved) = with_immediate(word & 0xF000_F000 | MOV, value) {
            return Ok(moved);
        }
        let distance = self.literal(value, known)?.map_or(0, |address| self.distance_to(address));
        match Offsets::Arm.encode(distance, at) {
            Ok(offset) => Ok(word | PRE | PC << 16 | offset),
            Err(_) => fault(at, "the literal pool is out of reach: put an LTORG within 4 KB after this"),
        }
    }

    /// The P, U, W and I bits, the base register and the offset.
    pub(super) fn addressing(&mut self, cursor: &mut Cursor, offsets: Offsets) -> Parsed<u32> {
        let at = cursor.at();
        if !cursor.eat("[") {
            let (base, offset) = self.relative(cursor)?;
            return Ok(PRE | base << 16 | offsets.encode(offset, at)?);
        }
        let base = self.register(cursor)? << 16;
        let offset = if cursor.eat(",") { Some(self.offset(cursor, offsets)?) } else { None };
        cursor.expect("]")?;
        if offset.is_none() && cursor.eat(",") {
            // A coprocessor transfer writes back only when told to, even if post-indexed.
            let write_back = if offsets == Offsets::Coprocessor { WRITE_BACK } else { 0 };
            return Ok(base | write_back | self.offset(cursor, offsets)?);
        }
        Ok(PRE | base | offset.unwrap_or(UP) | if cursor.eat("!") { WRITE_BACK } else { 0 })
    }

    fn offset(&mut self, cursor: &mut Cursor, offsets: Offsets) -> Parsed<u32> {
        let at = cursor.at();
        if cursor.eat("#") {
            let minus = cursor.peek() == Some('-');
            return match self.immediate(cursor)? as i32 {
                0 if minus => Ok(0),
                offset => offsets.encode(offset, at),
            };
        }
        if offsets == Offsets::Coprocessor {
            return cursor.expected("`#` and an offset");
        }
        let up = if cursor.eat("+") || !cursor.eat("-") { UP } else { 0 };
        Ok(REGISTER_OFFSET | up | self.register(cursor)? | self.shift(cursor, false)?)
    }

    pub(super) fn swap(&mut self, word: u32, cursor: &mut Cursor) -> Parsed<u32> {
        let rd = self.register_comma(cursor, Bank::Arm)?;
        let rm = self.register_comma(cursor, Bank::Arm)?;
        Ok(word | self.bracketed_register(cursor)? << 16 | rd << 12 | rm)
    }

    pub(super) fn bracketed_register(&mut self, cursor: &mut Cursor) -> Parsed<u32> {
        cursor.expect("[")?;
        let register = self.register(cursor)?;
        cursor.expect("]")?;
        Ok(register)
    }

    pub(super) fn block_transfer(&mut self, word: u32, cursor: &mut Cursor) -> Parsed<u32> {
        let base = self.register(cursor)? << 16;
        let write_back = if cursor.eat("!") { WRITE_BACK } else { 0 };
        cursor.expect(",")?;
        Ok(word | base | write_back | self.register_list(cursor)?)
    }

    /// The registers in braces, and the `^` after them.
    pub(super) fn register_list(&mut self, cursor: &mut Cursor) -> Parsed<u32> {
        const PSR_OR_USER: u32 = 1 << 22;
        cursor.expect("{")?;
        let mut list = 0;
        loop {
            let at = cursor.at();
            let first = self.register(cursor)?;
            let last = if cursor.eat("-") { self.register(cursor)? } else { first };
            if last < first {
                return fault(at, "a range of registers must run upwards");
            }
            list |= (2 << last) - (1 << first);
            if !cursor.eat(",") {
                break;
            }
        }
        cursor.expect("}")?;
        Ok(list | if cursor.eat("^") { PSR_OR_USER } else { 0 })
    }
}

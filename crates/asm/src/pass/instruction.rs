//! Instructions to words.

use super::Pass;
use super::expression::Value;
use super::symbols::Bank;
use crate::cursor::Cursor;
use crate::error::{Fault, Parsed, fault};
use crate::hazards::{unpredictable, unpredictable_after};
use crate::mnemonic::{Form, Mnemonic, PC};

impl Pass<'_, '_> {
    /// A faulty instruction still takes its space, so that later addresses are right.
    pub fn instruction(&mut self, Mnemonic { form, bits }: Mnemonic, cursor: &mut Cursor) -> Parsed<()> {
        if form == Form::AdrLong {
            let words = self.long_address(bits, cursor);
            self.emit(words.as_ref().unwrap_or(&[0; 2]).map(u32::to_le_bytes).as_flattened())?;
            return words.map(drop);
        }
        let word = match form {
            Form::Alu => self.alu(bits, cursor),
            Form::Adr => self.short_address(bits, cursor),
            Form::Multiply => self.multiply(bits, cursor),
            Form::Swap => self.swap(bits, cursor),
            Form::Transfer => self.transfer(bits, cursor),
            Form::Block => self.block_transfer(bits, cursor),
            Form::Stack => self.register_list(cursor).map(|list| bits | list),
            Form::Branch => self.branch(cursor).map(|offset| bits | offset),
            Form::Swi => self.swi(cursor).map(|number| bits | number),
            Form::Bare => Ok(bits),
            _ => self.coprocessor(form, bits, cursor),
        };
        self.emit(&word.as_ref().unwrap_or(&0).to_le_bytes())?;
        word.map(drop)
    }

    /// Checks the words that the line has just made, whose operation is at `at`.
    pub(super) fn look_for_hazard(&mut self, at: usize) {
        for start in (self.line_start..self.bytes.len()).step_by(4) {
            let Some(word) = self.bytes[start..].first_chunk().copied().map(u32::from_le_bytes) else { return };
            let previous = self.last_instruction.replace((word, start + 4)).filter(|(_, end)| *end == start);
            let message = unpredictable(word).or_else(|| unpredictable_after(previous?.0, word));
            self.hazard = self.hazard.take().or(message.map(|message| Fault { at, message }));
        }
    }

    /// Branches wrap round the 26-bit address space, so they reach all of it.
    fn branch(&mut self, cursor: &mut Cursor) -> Parsed<u32> {
        let at = cursor.at();
        let target = self.address_value(cursor)?.number(at)? as u32;
        if target >= 1 << 26 {
            return fault(at, format!("&{target:X} is outside the 26-bit address space"));
        }
        if !target.is_multiple_of(4) {
            return fault(at, format!("&{target:X} is not word-aligned: put ALIGN before its label"));
        }
        Ok(target.wrapping_sub(self.address()).wrapping_sub(8) >> 2 & 0x00FF_FFFF)
    }

    fn swi(&mut self, cursor: &mut Cursor) -> Parsed<u32> {
        cursor.eat("#");
        let at = cursor.at();
        let number = match self.value(cursor)? {
            Value::Text(name) => match self.lookup(&name) {
                Some(value) => value.number(at)?,
                None => return fault(at, format!("there is no SWI called `{name}`: give its number")),
            },
            value => value.number(at)?,
        };
        if !(0..1 << 24).contains(&number) {
            return fault(at, "a SWI's number must fit in 24 bits");
        }
        Ok(number as u32)
    }

    /// A label or a storage map's field, as a base register and an offset from it.
    pub(super) fn relative(&mut self, cursor: &mut Cursor) -> Parsed<(u32, i32)> {
        let at = cursor.at();
        match self.address_value(cursor)? {
            Value::Based { register, offset } => Ok((register, offset as i32)),
            Value::Register(Bank::Arm, _) => fault(at, "expected an address: a base register goes in square brackets"),
            value => Ok((PC, self.distance_to(value.number(at)? as u32))),
        }
    }

    /// The offset from R15, which reads two instructions ahead.
    pub(super) fn distance_to(&self, target: u32) -> i32 {
        target.wrapping_sub(self.address()).wrapping_sub(8) as i32
    }
}

//! Coprocessor instructions, general and floating-point.

use super::Pass;
use super::directives::real;
use super::symbols::Bank;
use super::transfer::Offsets;
use crate::cursor::Cursor;
use crate::error::{Parsed, fault};
use crate::mnemonic::{Form, PRE, UP, WRITE_BACK, length_bits};
use crate::names::FPA_CONSTANTS;

impl Pass<'_, '_> {
    pub(super) fn coprocessor(&mut self, form: Form, word: u32, cursor: &mut Cursor) -> Parsed<u32> {
        let mut field = |bank, position: u32| self.register_comma(cursor, bank).map(|number| number << position);
        let operands = match form {
            Form::CoprocessorTransfer => {
                field(Bank::Coprocessor, 8)?
                    | field(Bank::CoprocessorRegister, 12)?
                    | self.addressing(cursor, Offsets::Coprocessor)?
            }
            Form::FpaDyadic => field(Bank::Fpa, 12)? | field(Bank::Fpa, 16)? | self.fpa_operand(cursor)?,
            Form::FpaMonadic => field(Bank::Fpa, 12)? | self.fpa_operand(cursor)?,
            Form::FpaCompare => field(Bank::Fpa, 16)? | self.fpa_operand(cursor)?,
            Form::FpaFloat => field(Bank::Fpa, 16)? | self.register(cursor)? << 12,
            Form::FpaFix => field(Bank::Arm, 12)? | self.fpa_operand(cursor)?,
            Form::FpaStatus => self.register(cursor)? << 12,
            Form::FpaTransfer => field(Bank::Fpa, 12)? | self.addressing(cursor, Offsets::Coprocessor)?,
            Form::FpaMultiple | Form::FpaStack => field(Bank::Fpa, 12)? | self.fpa_multiple(form, word, cursor)?,
            _ => field(Bank::Coprocessor, 8)? | self.general_operation(form, cursor)?,
        };
        Ok(word | operands)
    }

    /// The operands of CDP, MCR and MRC that follow the coprocessor's number.
    fn general_operation(&mut self, form: Form, cursor: &mut Cursor) -> Parsed<u32> {
        let (most, position, destination) =
            if form == Form::CoprocessorOperation { (15, 20, Bank::CoprocessorRegister) } else { (7, 21, Bank::Arm) };
        cursor.eat("#");
        let opcode = self.number_in(cursor, 0..=most, "the operation")?;
        cursor.expect(",")?;
        let rd = self.register_comma(cursor, destination)?;
        let crn = self.register_comma(cursor, Bank::CoprocessorRegister)?;
        let crm = self.register_in(cursor, Bank::CoprocessorRegister)?;
        let mut info = 0;
        if cursor.eat(",") {
            cursor.eat("#");
            info = self.number_in(cursor, 0..=7, "the last operand")?;
        }
        Ok(opcode << position | crn << 16 | rd << 12 | info << 5 | crm)
    }

    fn fpa_operand(&mut self, cursor: &mut Cursor) -> Parsed<u32> {
        let at = cursor.at();
        if !cursor.eat("#") {
            return self.register_in(cursor, Bank::Fpa);
        }
        let value: f64 = real(cursor)?;
        match FPA_CONSTANTS.iter().position(|&constant| constant == value) {
            Some(index) => Ok(8 | index as u32),
            None => fault(at, "the FPA's constants are 0, 1, 2, 3, 4, 5, 0.5 and 10"),
        }
    }

    fn fpa_multiple(&mut self, form: Form, word: u32, cursor: &mut Cursor) -> Parsed<u32> {
        let count = self.number_in(cursor, 1..=4, "the count of registers")?;
        cursor.expect(",")?;
        if form == Form::FpaMultiple {
            return Ok(length_bits(count) | self.addressing(cursor, Offsets::Coprocessor)?);
        }
        let base = self.bracketed_register(cursor)? << 16;
        let words = count * 3;
        let mode = match cursor.eat("!") {
            true => WRITE_BACK | words,
            false if word & UP != 0 => PRE,
            false => words,
        };
        Ok(length_bits(count) | base | mode)
    }
}

//! Directives that define symbols, lay out storage and make data.

use super::control::Statement;
use super::expression::{Value, wrap};
use super::symbols::Bank;
use super::{Pass, SourcePosition};
use crate::cursor::Cursor;
use crate::error::{Parsed, fault};
use crate::mnemonic::Mnemonic;
use crate::program::SymbolKind;

impl Pass<'_, '_> {
    /// Assembles any line that is not a macro call or a control keyword.
    pub fn statement(&mut self, statement: Statement, place: SourcePosition) -> Parsed<()> {
        let Statement { label, operation, at, operands: mut cursor } = statement;
        let upper = operation.to_ascii_uppercase();
        if self.definition(&upper, label, &mut cursor)? {
            return cursor.finish();
        }
        let mnemonic = Mnemonic::parse(&upper);
        match upper.as_str() {
            "DCD" | "&" | "DCFS" | "DCFD" | "LTORG" => self.align(4)?,
            "DCW" => self.align(2)?,
            _ if mnemonic.is_some() => self.align(4)?,
            "ORG" => self.set_origin(&mut cursor)?,
            "ROUT" => self.routine += 1,
            _ => {}
        }
        let labelled = label.map_or(Ok(()), |label| self.define_label(label));
        if let Some(mnemonic) = mnemonic {
            self.instruction(mnemonic, &mut cursor)?;
            self.look_for_hazard(at);
        } else if !self.directive(&upper, &mut cursor, place)? {
            return match label.filter(|label| self.is_operation(label)) {
                Some(label) => fault(0, format!("`{label}` in the first column is a label: indent it")),
                None => fault(at, format!("`{operation}` is not an instruction, a directive or a macro")),
            };
        }
        labelled.and_then(|()| cursor.finish())
    }

    /// Directives whose label is the name of what they define. Returns false for any other.
    fn definition(&mut self, operation: &str, label: Option<&str>, cursor: &mut Cursor) -> Parsed<bool> {
        let at = cursor.at();
        let name = || label.map_or_else(|| fault(0, format!("{operation} needs a name in the first column")), Ok);
        let value = match operation {
            "EQU" | "*" => self.value(cursor)?,
            "RN" => self.register_name(cursor, Bank::Arm)?,
            "FN" => self.register_name(cursor, Bank::Fpa)?,
            "CP" => self.register_name(cursor, Bank::Coprocessor)?,
            "CN" => self.register_name(cursor, Bank::CoprocessorRegister)?,
            "#" | "FIELD" => {
                let (field, size) = (self.map.clone(), self.number(cursor)?);
                if let Value::Number(offset) | Value::Based { offset, .. } = &mut self.map {
                    *offset = wrap(*offset + size);
                }
                if label.is_none() {
                    return Ok(true);
                }
                field
            }
            "SETA" | "SETL" | "SETS" => {
                let value = match operation {
                    "SETA" => Value::Number(self.number(cursor)?),
                    "SETL" => Value::Truth(self.number(cursor)? != 0),
                    _ => Value::Text(self.value(cursor)?.text(at)?),
                };
                return self.set_variable(name()?, value).map(|()| true);
            }
            _ => return Ok(false),
        };
        // A value made from an undefined name would let a circular definition settle.
        if self.unknown.is_none() {
            self.define(name()?, value, SymbolKind::Constant)?;
        }
        Ok(true)
    }

    fn register_name(&mut self, cursor: &mut Cursor, bank: Bank) -> Parsed<Value> {
        let number = match self.try_register(cursor, bank) {
            Some(number) => number,
            None => self.number_in(cursor, 0..=i64::from(bank.size()) - 1, "the number")?,
        };
        Ok(Value::Register(bank, number))
    }

    fn set_variable(&mut self, name: &str, value: Value) -> Parsed<()> {
        let local = self.calls.last_mut().and_then(|call| call.variables.get_mut(name));
        match local.or_else(|| self.variables.get_mut(name)) {
            Some(variable) if std::mem::discriminant(variable) == std::mem::discriminant(&value) => *variable = value,
            Some(_) => return fault(0, format!("`{name}` was declared with another type")),
            None => return fault(0, format!("`{name}` is not a variable: declare it with GBLA, GBLL or GBLS")),
        }
        Ok(())
    }

    fn declare_variable(&mut self, operation: &str, cursor: &mut Cursor) -> Parsed<()> {
        let at = cursor.at();
        let Some(name) = cursor.name() else { return cursor.expected("a name") };
        if self.tables.symbols.contains_key(name) {
            return fault(at, format!("`{name}` is already defined"));
        }
        let value = match &operation[3..] {
            "A" => Value::Number(0),
            "L" => Value::Truth(false),
            _ => Value::Text(String::new()),
        };
        match self.calls.last_mut() {
            _ if operation.starts_with('G') => self.variables.insert(name.to_owned(), value),
            Some(call) => call.variables.insert(name.to_owned(), value),
            None => return fault(at, "a local variable must be inside a macro"),
        };
        Ok(())
    }

    fn set_origin(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        let at = cursor.at();
        let address = self.number(cursor)? as u32;
        match address.checked_sub(self.address()) {
            _ if self.bytes.is_empty() => self.origin = address,
            Some(gap) => self.fill(gap as usize, 0)?,
            None => return fault(at, format!("ORG cannot go back: the code has reached &{:X}", self.address())),
        }
        Ok(())
    }

    /// Returns false if there is no such directive.
    fn directive(&mut self, operation: &str, cursor: &mut Cursor, place: SourcePosition) -> Parsed<bool> {
        let at = cursor.at();
        match operation {
            "" | "ORG" | "ROUT" => {}
            "DCB" | "=" | "EQUB" | "EQUS" => self.list_of(cursor, |pass, cursor| pass.datum(cursor, 1))?,
            "DCW" | "DCWU" | "EQUW" => self.list_of(cursor, |pass, cursor| pass.datum(cursor, 2))?,
            "DCD" | "DCDU" | "&" | "EQUD" => self.list_of(cursor, |pass, cursor| pass.datum(cursor, 4))?,
            "DCFS" => self.list_of(cursor, |pass, cursor| pass.emit(&real::<f32>(cursor)?.to_le_bytes()))?,
            // The FPA keeps a double's high word first.
            "DCFD" => self.list_of(cursor, |pass, cursor| {
                pass.emit(&real::<f64>(cursor)?.to_bits().rotate_left(32).to_le_bytes())
            })?,
            "%" | "SPACE" | "FILL" => {
                let count = self.number_in(cursor, 0..=1 << 24, "the size")?;
                let byte = if cursor.eat(",") { self.number_in(cursor, -128..=255, "a byte")? } else { 0 };
                self.fill(count as usize, byte as u8)?;
            }
            "ALIGN" => {
                let size = if cursor.at_end() { 4 } else { self.number_in(cursor, 1..=1 << 24, "the alignment")? };
                let offset = if cursor.eat(",") { self.number(cursor)? as u32 } else { 0 };
                if !size.is_power_of_two() {
                    return fault(at, "the alignment must be a power of two");
                }
                self.fill((offset.wrapping_sub(self.address()) % size) as usize, 0)?;
            }
            "INCBIN" | "BIN" => {
                let source = self.open_named(cursor, place)?;
                let bytes = self.sources.get(source).bytes.clone();
                self.spend(bytes.len())?;
                self.emit(&bytes)?;
            }
            "LTORG" => self.flush_literals()?,
            "ENTRY" => self.entry = Some(self.address()),
            "^" | "MAP" => {
                self.map = match self.value(cursor)? {
                    based @ Value::Based { .. } => based,
                    start if cursor.eat(",") => {
                        Value::Based { offset: start.number(at)?, register: self.register(cursor)? }
                    }
                    start => Value::Number(start.number(at)?),
                };
            }
            "GBLA" | "GBLL" | "GBLS" | "LCLA" | "LCLL" | "LCLS" => self.declare_variable(operation, cursor)?,
            "ASSERT" => {
                let text = cursor.rest();
                if self.number(cursor)? == 0 {
                    let condition = text[..text.len() - cursor.rest().len()].trim_end();
                    return fault(at, format!("the assertion `{condition}` is false"));
                }
            }
            "!" | "INFO" => {
                let is_error = self.number(cursor)? != 0;
                cursor.expect(",")?;
                let message = self.value(cursor)?.text(at)?;
                if is_error {
                    return fault(at, message);
                }
            }
            // These steer ObjAsm's listing and object file, and mean nothing in a flat image.
            "AREA" | "EXPORT" | "KEEP" | "OPT" | "TTL" | "SUBT" | "NOFP" => cursor.advance(cursor.rest().len()),
            "IMPORT" => return fault(at, "there is no linker: GET the source that defines this"),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn list_of(&mut self, cursor: &mut Cursor, item: impl Fn(&mut Self, &mut Cursor) -> Parsed<()>) -> Parsed<()> {
        item(self, cursor)?;
        while cursor.eat(",") {
            item(self, cursor)?;
        }
        Ok(())
    }

    fn datum(&mut self, cursor: &mut Cursor, size: usize) -> Parsed<()> {
        let at = cursor.at();
        let number = match self.value(cursor)? {
            Value::Text(text) if size == 1 => {
                let latin1: Result<Vec<u8>, _> = text.chars().map(u8::try_from).collect();
                return self.emit(&latin1.or_else(|_| fault(at, "the string has a character outside Latin-1"))?);
            }
            value => value.number(at)? as i32,
        };
        self.emit(&number.to_le_bytes()[..size])?;
        if size < 4 && !(-1 << (size * 8 - 1)..1 << (size * 8)).contains(&number) {
            return fault(at, format!("{number} does not fit in {} bits", size * 8));
        }
        Ok(())
    }
}

/// A decimal floating-point number.
pub(crate) fn real<T: std::str::FromStr>(cursor: &mut Cursor) -> Parsed<T> {
    let at = cursor.at();
    let text = cursor.take_while(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    text.parse().or_else(|_| fault(at, "expected a floating-point number"))
}

//! Working out what an assignment would write.

use super::evaluate::{Evaluator, no_value};
use super::operators::{convert, size_of};
use super::parse::parse;
use super::value::{Scalar, Value, wrapped};
use crate::dwarf::frame::Place;
use crate::dwarf::model::{BitField, Shape};
use crate::error::{Result, refuse};
use crate::variable::Assignment;

impl Evaluator<'_> {
    pub fn assignment(&self, text: &str, value: &str) -> Result<Assignment> {
        let target = self.value_of_text(text)?;
        if !matches!(self.types.shape(target.of_type), Shape::Integer { .. } | Shape::Float { .. } | Shape::Pointer(_))
        {
            refuse!("{text} is of type {}: set its parts one at a time", self.types.name(target.of_type));
        }
        let scalar = convert(self.scalar(&parse(value, &self.visible)?)?, target.of_type, self.types)?;
        let bytes = match target.bits {
            Some(bits) => self.with_neighbours(&target, bits, scalar, text)?,
            None => scalar.bytes(self.types),
        };
        match target.place {
            Place::Memory(address) => Ok(Assignment::Memory { address, bytes }),
            Place::Register(number) if bytes.len() <= 4 => {
                // The code expects a narrow integer to fill its register.
                let narrow = scalar.number.as_integer() as u32;
                let value = bytes.try_into().map_or(narrow, u32::from_le_bytes);
                Ok(Assignment::Register { number: number as u8, value })
            }
            Place::Missing(missing) => Err(no_value(text, missing)),
            _ => refuse!("{text} cannot be set: it is not kept in memory, nor in a register of its own"),
        }
    }

    /// The bytes that hold a bit-field, with its new value.
    fn with_neighbours(&self, target: &Value, bits: BitField, scalar: Scalar, text: &str) -> Result<Vec<u8>> {
        let size = size_of(target.of_type, self.types)?;
        let old = target.storage(size, self.scope).map_err(|missing| no_value(text, missing))?;
        let in_place = |integer: i128| wrapped(integer, bits.width, false) << bits.shift;
        let new = old & !in_place(-1) | in_place(scalar.number.as_integer());
        Ok(new.to_le_bytes()[..target.storage_size(size)].to_vec())
    }
}

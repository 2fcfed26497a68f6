//! Values: objects that are somewhere, and the numbers that they hold.

use crate::dwarf::frame::{Missing, Place, Scope};
use crate::dwarf::model::{BitField, Field, Shape, Style, Type, Types};

/// An object or a result. Nothing is read from the machine until its number is wanted.
#[derive(Clone)]
pub struct Value {
    pub of_type: Type,
    pub place: Place,
    pub bits: Option<BitField>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Number {
    /// Wide enough for any integer, signed or not, and for an address.
    Integer(i128),
    Float(f64),
}

/// An integer, a floating-point number or a pointer.
#[derive(Clone, Copy)]
pub struct Scalar {
    pub of_type: Type,
    pub number: Number,
}

impl Number {
    pub fn is_true(self) -> bool {
        self != Self::Integer(0) && self != Self::Float(0.0)
    }

    pub fn as_integer(self) -> i128 {
        match self {
            Self::Integer(integer) => integer,
            Self::Float(float) => float as i128,
        }
    }

    pub fn as_float(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Float(float) => float,
        }
    }
}

/// Keeps the low bits of an integer.
pub fn wrapped(integer: i128, bits: u32, is_signed: bool) -> i128 {
    let spare = i128::BITS - bits;
    if is_signed { integer << spare >> spare } else { integer & ((1 << bits) - 1) }
}

impl Scalar {
    pub fn integer(of_type: Type, integer: impl Into<i128>) -> Self {
        Self { of_type, number: Number::Integer(integer.into()) }
    }

    pub fn truth(is_true: bool) -> Self {
        Self::integer(Type::INT, is_true)
    }

    /// As a cast does it. `None` unless the type is a scalar's.
    pub fn converted(self, to: Type, types: &Types) -> Option<Self> {
        let number = match (types.shape(to), self.number) {
            (Shape::Integer { style: Style::Boolean, .. }, number) => Number::Integer(number.is_true().into()),
            (Shape::Integer { size, is_signed, .. }, number) => {
                Number::Integer(wrapped(number.as_integer(), 8 * size, is_signed))
            }
            (Shape::Pointer(_), Number::Integer(address)) => Number::Integer(wrapped(address, u32::BITS, false)),
            (Shape::Float { size: 4 }, Number::Integer(integer)) => Number::Float((integer as f32).into()),
            (Shape::Float { size: 4 }, Number::Float(float)) => Number::Float((float as f32).into()),
            (Shape::Float { .. }, number) => Number::Float(number.as_float()),
            _ => return None,
        };
        Some(Self { of_type: to, number })
    }

    /// As memory would hold it.
    pub fn bytes(self, types: &Types) -> Vec<u8> {
        let size = types.size(self.of_type).unwrap_or(0) as usize;
        match self.number {
            Number::Integer(integer) => integer.to_le_bytes().into_iter().take(size).collect(),
            Number::Float(float) if size == 4 => (float as f32).to_le_bytes().into(),
            Number::Float(float) => float.to_le_bytes().into(),
        }
    }

    pub fn into_value(self, types: &Types) -> Value {
        Value::new(self.of_type, Place::of_bytes(&self.bytes(types)))
    }
}

impl Value {
    pub fn new(of_type: Type, place: Place) -> Self {
        Self { of_type, place, bits: None }
    }

    pub fn address(&self) -> Option<u32> {
        match self.place {
            Place::Memory(address) => Some(address),
            _ => None,
        }
    }

    /// What lies some bytes into it.
    pub fn part(&self, offset: u32, of_type: Type, scope: &Scope) -> Self {
        let place = match &self.place {
            Place::Memory(address) => Place::Memory(address.wrapping_add(offset)),
            Place::Register(number) => Place::Bytes(scope.register_bytes(*number).skip(offset as usize).collect()),
            Place::Bytes(bytes) => Place::Bytes(bytes.get(offset as usize..).unwrap_or_default().to_vec()),
            Place::Missing(missing) => Place::Missing(*missing),
        };
        Self::new(of_type, place)
    }

    pub fn field(&self, field: &Field, scope: &Scope) -> Self {
        Self { bits: field.bits, ..self.part(field.offset, field.of_type, scope) }
    }

    /// Its first bytes.
    pub fn bytes(&self, size: usize, scope: &Scope) -> Result<Vec<u8>, Missing> {
        let bytes: Vec<u8> = match &self.place {
            Place::Memory(address) => {
                let mut bytes = vec![0; size];
                let is_read = scope.machine.peek_bytes(*address, &mut bytes);
                return if is_read { Ok(bytes) } else { Err(Missing::Unreadable(*address)) };
            }
            Place::Register(number) => scope.register_bytes(*number).take(size).flatten().collect(),
            Place::Bytes(bytes) => bytes.iter().take(size).flatten().copied().collect(),
            Place::Missing(missing) => return Err(*missing),
        };
        if bytes.len() == size { Ok(bytes) } else { Err(Missing::OptimisedOut) }
    }

    /// The bytes that hold an integer of this size, or a bit-field, as one number.
    pub fn storage(&self, size: u32, scope: &Scope) -> Result<i128, Missing> {
        let bytes = self.bytes(self.storage_size(size), scope)?;
        Ok(bytes.iter().rev().fold(0, |number, byte| number << 8 | i128::from(*byte)))
    }

    pub fn storage_size(&self, size: u32) -> usize {
        self.bits.map_or(size, |bits| (bits.shift + bits.width).div_ceil(8)) as usize
    }

    pub fn read_integer(&self, size: u32, is_signed: bool, scope: &Scope) -> Result<i128, Missing> {
        let BitField { shift, width } = self.bits.unwrap_or(BitField { shift: 0, width: 8 * size });
        Ok(wrapped(self.storage(size, scope)? >> shift, width, is_signed))
    }

    pub fn read_address(&self, scope: &Scope) -> Result<u32, Missing> {
        Ok(self.read_integer(4, false, scope)? as u32)
    }

    pub fn read_float(&self, size: u32, scope: &Scope) -> Result<f64, Missing> {
        let bits = self.storage(size, scope)?;
        Ok(if size == 4 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits as u64) })
    }
}

//! The values of expressions, and the places that hold them.

use crate::fault::{self, Result};
use crate::number::{Number, Real};

/// The type of a variable, or of an array's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Integer,
    Real,
    Text,
}

/// How a place holds its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Byte,
    Integer,
    Real,
    /// An address and a length.
    Text,
    /// The characters themselves and a carriage return, as `$address` has them.
    TextInPlace,
    /// The address of the array.
    Array(Scalar),
}

/// The published number of each kind, which machine code is given.
const CODES: [(Kind, u32); 8] = [
    (Kind::Integer, 4),
    (Kind::Real, 5),
    (Kind::Text, 128),
    (Kind::Byte, 0),
    (Kind::TextInPlace, 129),
    (Kind::Array(Scalar::Integer), 260),
    (Kind::Array(Scalar::Real), 261),
    (Kind::Array(Scalar::Text), 384),
];

impl Scalar {
    pub fn kind(self) -> Kind {
        match self {
            Self::Integer => Kind::Integer,
            Self::Real => Kind::Real,
            Self::Text => Kind::Text,
        }
    }

    /// In bytes.
    pub fn size(self) -> u32 {
        if self == Self::Integer { 4 } else { 5 }
    }
}

impl Kind {
    pub fn code(self) -> u32 {
        CODES.iter().find(|&&(kind, _)| kind == self).map_or(0, |&(_, code)| code)
    }

    pub fn from_code(code: u32) -> Result<Self> {
        CODES.iter().find(|&&(_, known)| known == code).map(|&(kind, _)| kind).ok_or(fault::CORRUPT_STACK)
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Byte | Self::Integer | Self::Real)
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Text | Self::TextInPlace)
    }

    pub fn is_array(self) -> bool {
        matches!(self, Self::Array(_))
    }

    /// What a place of this kind holds when it is new.
    pub fn zero(self) -> Value {
        if self.is_text() { Value::Text(Vec::new()) } else { Value::Integer(0) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub address: u32,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Value {
    Integer(i32),
    Real(Real),
    Text(Vec<u8>),
    /// A variable that is about to be assigned, or passed by reference.
    Place(Place),
}

impl Value {
    pub fn number(&self) -> Result<Number> {
        match *self {
            Self::Integer(integer) => Ok(Number::Integer(integer)),
            Self::Real(real) => Ok(Number::Real(real)),
            Self::Text(_) | Self::Place(_) => Err(fault::NUMBER_NEEDED),
        }
    }

    pub fn text(&self) -> Result<&[u8]> {
        if let Self::Text(text) = self { Ok(text) } else { Err(fault::STRING_NEEDED) }
    }

    pub fn place(&self) -> Result<Place> {
        if let Self::Place(place) = *self { Ok(place) } else { Err(fault::CORRUPT_STACK) }
    }
}

impl From<i32> for Value {
    fn from(integer: i32) -> Self {
        Self::Integer(integer)
    }
}

impl From<u32> for Value {
    fn from(word: u32) -> Self {
        Self::Integer(word as i32)
    }
}

impl From<u8> for Value {
    fn from(byte: u8) -> Self {
        Self::Integer(byte.into())
    }
}

/// TRUE is -1.
impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Integer(-i32::from(truth))
    }
}

impl From<Real> for Value {
    fn from(real: Real) -> Self {
        Self::Real(real)
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        match number {
            Number::Integer(integer) => Self::Integer(integer),
            Number::Real(real) => Self::Real(real),
        }
    }
}

impl From<Vec<u8>> for Value {
    fn from(text: Vec<u8>) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<Place> for Value {
    fn from(place: Place) -> Self {
        Self::Place(place)
    }
}

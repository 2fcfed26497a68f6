//! BASIC's numbers: five-byte reals and their functions, numbers as text, and RND.

mod arithmetic;
mod digits;
mod format;
mod logarithms;
mod parse;
mod random;
mod real;
mod trigonometry;
mod wide;

pub use format::Format;
pub use parse::{parse, val};
pub use random::Seed;
pub use real::Real;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    TooBig,
    DivisionByZero,
    NegativeRoot,
    LogarithmRange,
    AccuracyLost,
    ExponentRange,
    /// "Number too big for arc Sine or arc Cosine".
    ArcRange,
}

pub type Result<T> = std::result::Result<T, Fault>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Integer(i32),
    Real(Real),
}

impl From<Number> for Real {
    #[inline]
    fn from(number: Number) -> Real {
        match number {
            Number::Integer(integer) => Real::from(integer),
            Number::Real(real) => real,
        }
    }
}

/// `A%*B%`, which is real if either factor is large, even when the product would fit an integer.
#[inline]
pub fn multiply(a: i32, b: i32) -> Number {
    const LARGEST_FACTOR: u32 = 0xB500;
    if a.unsigned_abs().max(b.unsigned_abs()) <= LARGEST_FACTOR {
        return Number::Integer(a * b);
    }
    // No product of two integers is too big for a real.
    Number::Real(Real::from(a).times(Real::from(b)).unwrap_or_default())
}

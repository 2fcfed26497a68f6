//! BASIC's numbers: five-byte reals and their functions, numbers as text, and RND.

mod arithmetic;
mod format;
mod logarithms;
mod parse;
mod random;
mod real;
mod trigonometry;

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

/// `A%*B%`, which becomes real when it is too large for an integer.
#[inline]
pub fn multiply(a: i32, b: i32) -> Number {
    match a.checked_mul(b) {
        Some(product) if product != i32::MIN => Number::Integer(product),
        _ => Number::Real(Real::from(a).times(Real::from(b)).unwrap_or_default()),
    }
}

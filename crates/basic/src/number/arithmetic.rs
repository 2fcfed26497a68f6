//! The four operations and square roots, rounded as RISC OS rounds them.

use super::real::{BIAS, TOP};
use super::{Fault, Real, Result};

/// Rounds a mantissa of 64 bits, whose top bit is set, to the nearest of 32. A tie goes to the odd one.
#[inline]
pub(super) fn rounded(negative: bool, exponent: i32, wide: u64) -> Result<Real> {
    let (mantissa, rest) = ((wide >> 32) as u32, wide as u32);
    if rest == TOP {
        return Real::in_range(negative, exponent, mantissa | 1);
    }
    match mantissa.checked_add(rest >> 31) {
        Some(mantissa) => Real::in_range(negative, exponent, mantissa),
        None => Real::in_range(negative, exponent + 1, TOP),
    }
}

impl Real {
    #[inline]
    pub fn plus(self, other: Real) -> Result<Real> {
        let (large, small) = if self.magnitude() >= other.magnitude() { (self, other) } else { (other, self) };
        let gap = large.exponent - small.exponent;
        if gap > 32 || small.is_zero() {
            return Ok(large);
        }
        let exponent = i32::from(large.exponent);
        let a = u64::from(large.mantissa) << 32;
        let b = u64::from(small.mantissa) << 32 >> gap;
        if large.negative == small.negative {
            return match a.overflowing_add(b) {
                (sum, false) => rounded(large.negative, exponent, sum),
                (sum, true) => rounded(large.negative, exponent + 1, sum >> 1 | 1 << 63),
            };
        }
        let difference = a - b;
        match difference.leading_zeros() {
            // RISC OS rounds a difference only if it has to shift it.
            0 => Ok(Real { mantissa: (difference >> 32) as u32, ..large }),
            u64::BITS => Ok(Real::ZERO),
            shift => rounded(large.negative, exponent - shift as i32, difference << shift),
        }
    }

    #[inline]
    pub fn minus(self, other: Real) -> Result<Real> {
        self.plus(-other)
    }

    #[inline]
    pub fn times(self, other: Real) -> Result<Real> {
        let product = u64::from(self.mantissa) * u64::from(other.mantissa);
        if product == 0 {
            return Ok(Real::ZERO);
        }
        let shift = product.leading_zeros();
        let exponent = i32::from(self.exponent) + i32::from(other.exponent) - BIAS - shift as i32;
        rounded(self.negative != other.negative, exponent, product << shift)
    }

    #[inline]
    pub fn divided_by(self, other: Real) -> Result<Real> {
        if other.is_zero() {
            return Err(Fault::DivisionByZero);
        }
        if self.is_zero() {
            return Ok(Real::ZERO);
        }
        let carry = u32::from(self.mantissa >= other.mantissa);
        let dividend = u64::from(self.mantissa) << (32 - carry);
        let divisor = u64::from(other.mantissa);
        let rest = if dividend % divisor * 2 >= divisor { u32::MAX } else { 0 };
        let exponent = i32::from(self.exponent) - i32::from(other.exponent) + BIAS + carry as i32;
        rounded(self.negative != other.negative, exponent, (dividend / divisor) << 32 | u64::from(rest))
    }

    pub fn sqrt(self) -> Result<Real> {
        if self.negative {
            return Err(Fault::NegativeRoot);
        }
        if self.is_zero() {
            return Ok(self);
        }
        let odd = self.exponent & 1;
        let square = u64::from(self.mantissa) << (32 - odd);
        let root = square.isqrt();
        let rest = if square - root * root > root { u32::MAX } else { 0 };
        rounded(false, (i32::from(self.exponent) + i32::from(odd) + BIAS) / 2, root << 32 | u64::from(rest))
    }

    /// Multiplies by a power of two.
    pub(super) fn scaled(self, bits: i32) -> Result<Real> {
        if self.is_zero() {
            return Ok(self);
        }
        Real::in_range(self.negative, i32::from(self.exponent) + bits, self.mantissa)
    }

    /// Evaluates a polynomial by Horner's rule. The coefficient of the highest power is first.
    pub(super) fn polynomial(self, coefficients: &[Real]) -> Result<Real> {
        coefficients[1..].iter().try_fold(coefficients[0], |sum, &next| sum.times(self)?.plus(next))
    }

    /// The nearest integer.
    pub(super) fn round(self) -> Result<i32> {
        let size = self.abs().plus(Real::HALF)?.truncate()?;
        Ok(size * self.signum())
    }
}

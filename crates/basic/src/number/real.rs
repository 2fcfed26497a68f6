//! The five-byte real, and its conversions.

use std::cmp::Ordering;
use std::ops::Neg;

use super::{Fault, Result};

/// The mantissa's first bit, which is always set. In memory the sign takes its place.
pub(super) const TOP: u32 = 1 << 31;
/// The exponent of numbers from a half up to one.
pub(super) const BIAS: i32 = 128;
/// The exponent at which the mantissa is an integer.
pub(super) const WHOLE: i32 = BIAS + 32;

/// `mantissa` × 2^(`exponent` − 160). Zero has all its fields zero; any other number has its mantissa's top bit set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Real {
    pub(super) mantissa: u32,
    pub(super) exponent: u8,
    pub(super) negative: bool,
}

impl Real {
    pub const ZERO: Real = Real { mantissa: 0, exponent: 0, negative: false };
    pub const ONE: Real = Real::nearest(1.0);
    pub const PI: Real = Real::nearest(std::f64::consts::PI);
    pub(super) const HALF: Real = Real::nearest(0.5);

    /// For writing constants, which must be in range and not zero.
    pub(super) const fn nearest(value: f64) -> Real {
        let bits = value.to_bits();
        let fraction = bits << 11 | 1 << 63;
        let exponent = (bits >> 52 & 0x7FF) as i32 - 1022 + BIAS;
        match fraction.checked_add(TOP as u64) {
            Some(rounded) => Real { mantissa: (rounded >> 32) as u32, exponent: exponent as u8, negative: value < 0.0 },
            None => Real { mantissa: TOP, exponent: exponent as u8 + 1, negative: value < 0.0 },
        }
    }

    /// A number whose mantissa has its top bit set. One that is too small becomes zero.
    #[inline]
    pub(super) fn in_range(negative: bool, exponent: i32, mantissa: u32) -> Result<Real> {
        match u8::try_from(exponent) {
            Ok(exponent) => Ok(Real { mantissa, exponent, negative }),
            Err(_) if exponent < 0 => Ok(Real::ZERO),
            Err(_) => Err(Fault::TooBig),
        }
    }

    /// `bits` × 2^(`exponent` − 160), whatever its top bit.
    #[inline]
    pub(super) fn normalised(negative: bool, exponent: u8, bits: u32) -> Real {
        let shift = bits.leading_zeros();
        match exponent.checked_sub(shift as u8) {
            Some(exponent) if bits != 0 => Real { mantissa: bits << shift, exponent, negative },
            _ => Real::ZERO,
        }
    }

    #[inline]
    pub fn from_bytes(bytes: [u8; 5]) -> Real {
        let [a, b, c, d, exponent] = bytes;
        let word = u32::from_le_bytes([a, b, c, d]);
        if word == 0 && exponent == 0 {
            return Real::ZERO;
        }
        Real { mantissa: word | TOP, exponent, negative: word & TOP != 0 }
    }

    #[inline]
    pub fn to_bytes(self) -> [u8; 5] {
        let [a, b, c, d] = (self.mantissa & !TOP | self.sign_bit()).to_le_bytes();
        [a, b, c, d, self.exponent]
    }

    /// From R0 to R3, as the routines that CALL offers have them: mantissa, exponent, nothing and sign.
    pub fn from_registers([mantissa, exponent, _, sign]: [u32; 4]) -> Real {
        Real::normalised(sign & TOP != 0, exponent as u8, mantissa)
    }

    pub fn to_registers(self) -> [u32; 4] {
        [self.mantissa, self.exponent.into(), 0, self.sign_bit()]
    }

    #[inline]
    fn sign_bit(self) -> u32 {
        u32::from(self.negative) << 31
    }

    #[inline]
    pub(super) fn is_zero(self) -> bool {
        self.mantissa == 0
    }

    /// A key that orders numbers by size, whatever their signs.
    #[inline]
    pub(super) fn magnitude(self) -> i64 {
        i64::from(self.exponent) << 32 | i64::from(self.mantissa)
    }

    #[inline]
    pub fn abs(self) -> Real {
        Real { negative: false, ..self }
    }

    #[inline]
    pub fn signum(self) -> i32 {
        if self.negative { -1 } else { i32::from(!self.is_zero()) }
    }

    /// The size of the whole part, and whether there is a fraction too.
    #[inline]
    pub(super) fn split(self) -> Result<(i64, bool)> {
        let places = u32::try_from(WHOLE - i32::from(self.exponent)).or(Err(Fault::TooBig))?.min(32);
        let mantissa = i64::from(self.mantissa);
        let whole = mantissa >> places;
        Ok((whole, whole << places != mantissa))
    }

    /// Rounds towards zero, as assignment to an integer does.
    #[inline]
    pub fn truncate(self) -> Result<i32> {
        let (whole, _) = self.split()?;
        i32::try_from(if self.negative { -whole } else { whole }).or(Err(Fault::TooBig))
    }

    /// INT.
    #[inline]
    pub fn floor(self) -> Result<i32> {
        let (whole, fraction) = self.split()?;
        let whole = i32::try_from(whole).or(Err(Fault::TooBig))?;
        Ok(if self.negative { -whole - i32::from(fraction) } else { whole })
    }
}

impl From<i32> for Real {
    #[inline]
    fn from(integer: i32) -> Real {
        Real::normalised(integer < 0, WHOLE as u8, integer.unsigned_abs())
    }
}

impl Neg for Real {
    type Output = Real;

    #[inline]
    fn neg(self) -> Real {
        Real { negative: !self.negative && !self.is_zero(), ..self }
    }
}

impl Ord for Real {
    #[inline]
    fn cmp(&self, other: &Real) -> Ordering {
        // As on RISC OS, mantissas compare as signed words, so that the very least exponent sorts below zero.
        let key = |real: &Real| (i64::from(real.exponent) << 32) + i64::from(real.mantissa as i32);
        match (self.negative, other.negative) {
            (false, false) => key(self).cmp(&key(other)),
            (true, true) => key(other).cmp(&key(self)),
            (this, that) => that.cmp(&this),
        }
    }
}

impl PartialOrd for Real {
    #[inline]
    fn partial_cmp(&self, other: &Real) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

//! The wider real in which numbers are turned to and from decimal.

use super::arithmetic::rounded;
use super::real::WHOLE;
use super::{Real, Result};

/// `mantissa` × 2^`twos`, a positive number whose mantissa has its top bit set. Its operations round down.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Wide {
    twos: i32,
    mantissa: u64,
}

impl Wide {
    /// `bits`, which must not be zero, × 2^`twos`.
    pub(super) const fn new(bits: u128, twos: i32) -> Wide {
        let zeros = bits.leading_zeros();
        Wide { twos: twos + 64 - zeros as i32, mantissa: (bits << zeros >> 64) as u64 }
    }

    /// The size of a real that is not zero.
    pub(super) fn of(real: Real) -> Wide {
        Wide::new(real.mantissa.into(), i32::from(real.exponent) - WHOLE)
    }

    pub(super) fn to_real(self) -> Result<Real> {
        rounded(false, self.twos + WHOLE + 32, self.mantissa)
    }

    /// Multiplies or divides by ten, `tens` times over.
    pub(super) fn shifted(self, tens: i32) -> Wide {
        (0..tens.abs()).fold(self, |Wide { twos, mantissa }, _| match tens > 0 {
            true => Wide::new(u128::from(mantissa) * 10, twos),
            false => Wide::new((u128::from(mantissa) << 4) / 10, twos - 4),
        })
    }

    pub(super) fn shade_less(self) -> Wide {
        Wide::new(u128::from(self.mantissa) - 1, self.twos)
    }

    /// A number under 16, with `places` bits after its point, of which there may be up to 60.
    pub(super) fn fixed(self, places: i32) -> u64 {
        self.mantissa.checked_shr((-self.twos - places) as u32).unwrap_or(0)
    }
}

//! Logarithms, exponentials and powers, by Cody and Waite's approximations in five-byte arithmetic.

use std::f64::consts::{LN_2, LOG2_E, LOG10_E};
use std::ops::Range;

use super::real::BIAS;
use super::{Fault, Real, Result};

/// Powers outside this range go by logarithms, and so need a positive base.
const MULTIPLIED_POWERS: Range<i32> = -64..64;
/// The first part is short enough to multiply exactly.
const LN_2_PARTS: [Real; 2] = [Real::nearest(355.0 / 512.0), Real::nearest(LN_2 - 355.0 / 512.0)];
const ROUGH_ROOT_HALF: Real = Real::nearest(181.0 / 256.0);
const LN_ABOVE: [Real; 2] = [Real::nearest(0.01360095468621), Real::nearest(-0.4649062303464)];
const LN_BELOW: [Real; 2] = [Real::ONE, Real::nearest(-5.578873750242)];
/// The first is one bit below the published 0.0059504254977591, which is what agrees with RISC OS.
const EXP_ODD: [Real; 2] = [Real::nearest(0.005950425496), Real::nearest(0.24999999999992)];
const EXP_EVEN: [Real; 3] = [Real::nearest(0.00029729363682238), Real::nearest(0.053567517645222), Real::HALF];

impl Real {
    pub fn ln(self) -> Result<Real> {
        if self.signum() <= 0 {
            return Err(Fault::LogarithmRange);
        }
        let fraction = Real { exponent: BIAS as u8, ..self };
        let mut twos = i32::from(self.exponent) - BIAS;
        let (above, below);
        if fraction > ROUGH_ROOT_HALF {
            above = fraction.minus(Real::ONE)?;
            below = fraction.scaled(-1)?.plus(Real::HALF)?;
        } else {
            twos -= 1;
            above = fraction.minus(Real::HALF)?;
            below = above.scaled(-1)?.plus(Real::HALF)?;
        }
        let z = above.divided_by(below)?;
        let w = z.times(z)?;
        let ratio = w.polynomial(&LN_ABOVE)?.times(w)?.divided_by(w.polynomial(&LN_BELOW)?)?;
        let logarithm = ratio.times(z)?.plus(z)?;
        let twos = Real::from(twos);
        twos.times(LN_2_PARTS[1])?.plus(logarithm)?.plus(twos.times(LN_2_PARTS[0])?)
    }

    pub fn log(self) -> Result<Real> {
        self.ln()?.times(const { Real::nearest(LOG10_E) })
    }

    pub fn exp(self) -> Result<Real> {
        if self.abs() > const { Real::nearest(89.5) } {
            return if self.negative { Ok(Real::ZERO) } else { Err(Fault::ExponentRange) };
        }
        let twos = self.times(const { Real::nearest(LOG2_E) })?.round()?;
        let [coarse, fine] = LN_2_PARTS;
        let g = self.minus(coarse.times(twos.into())?)?.minus(fine.times(twos.into())?)?;
        let z = g.times(g)?;
        let odd = z.polynomial(&EXP_ODD)?.times(g)?;
        let even = z.polynomial(&EXP_EVEN)?;
        odd.divided_by(even.minus(odd)?)?.plus(Real::HALF)?.scaled(twos + 1)
    }

    /// `x^y`: x to the nearest whole power, times the rest by logarithms.
    pub fn power(self, power: Real) -> Result<Real> {
        if power.abs() >= MULTIPLIED_POWERS.end.into() {
            return self.ln()?.times(power)?.exp();
        }
        let whole = power.round()?;
        let most = self.multiplied(whole)?;
        let rest = power.minus(whole.into())?;
        if rest.is_zero() { Ok(most) } else { self.ln()?.times(rest)?.exp()?.times(most) }
    }

    /// `x^Y%`.
    pub fn power_of_integer(self, power: i32) -> Result<Real> {
        if !MULTIPLIED_POWERS.contains(&power) {
            return self.ln()?.times(power.into())?.exp();
        }
        self.multiplied(power)
    }

    fn multiplied(self, power: i32) -> Result<Real> {
        let base = if power < 0 { Real::ONE.divided_by(self)? } else { self };
        base.raised(power.unsigned_abs())
    }

    /// Squares repeatedly, and multiplies the squares that are wanted from the highest down.
    fn raised(self, power: u32) -> Result<Real> {
        match power {
            0 => Ok(Real::ONE),
            1 => Ok(self),
            _ => {
                let even = self.times(self)?.raised(power / 2)?;
                if power & 1 == 0 { Ok(even) } else { even.times(self) }
            }
        }
    }
}

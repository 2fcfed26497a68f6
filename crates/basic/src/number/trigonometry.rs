//! The circular functions and their inverses, by Cody and Waite's approximations in five-byte arithmetic.

use std::f64::consts::{FRAC_1_PI, FRAC_2_PI, FRAC_PI_2, FRAC_PI_3, FRAC_PI_6, PI};

use super::{Fault, Real, Result};

const fn real(value: f64) -> Real {
    Real::nearest(value)
}

/// A number with 49 bits after its point.
const fn part(bits: u64) -> Real {
    real(bits as f64 / (1u64 << 49) as f64)
}

const LARGEST_ANGLE: Real = real(8_388_608.0);
const HALF_PI: Real = real(FRAC_PI_2);
/// A quarter turn, in parts of which all but the last are short enough to multiply exactly.
const QUARTER_TURN: [Real; 4] = [part(0x3_2400_0000_0000), part(0x3F_6000_0000), part(0xA88_0000), part(0x859F)];
/// The same, divided otherwise. Three times the last part above is too small to subtract, yet RISC OS subtracts it.
const QUARTER_TURN_FOR_THREE: [Real; 4] = [QUARTER_TURN[0], QUARTER_TURN[1], part(0xA80_0000), part(0x8_859F)];
const ROOT_3: f64 = 1.7320508075688772;

const SIN: [Real; 5] = [
    real(-0.2386834640601e-7),
    real(0.2752397106775e-5),
    real(-0.1984083282313e-3),
    real(0.8333330720556e-2),
    real(-0.1666666660883),
];
const TAN_ABOVE: [Real; 2] = [real(0.1075154738488e-2), real(-0.1113614403566)];
const TAN_BELOW: [Real; 3] = [real(0.1597339213300e-1), real(-0.4446947720281), Real::ONE];
const ASIN_ABOVE: [Real; 3] = [real(-0.59450144193246), real(2.9058762374859), real(-2.7516555290596)];
const ASIN_BELOW: [Real; 4] = [Real::ONE, real(-10.333867072113), real(24.864728969164), real(-16.509933202424)];
const ATAN_ABOVE: [Real; 2] = [real(-0.720026848898), real(-1.44008344874)];
const ATAN_BELOW: [Real; 3] = [Real::ONE, real(4.75222584599), real(4.32025038919)];

impl Real {
    pub fn sin(self) -> Result<Real> {
        let half_turns = self.angle()?.times(const { real(FRAC_1_PI) })?.round()?;
        Ok(self.less_quarter_turns(half_turns * 2)?.small_sin()?.negated_if(half_turns & 1 != 0))
    }

    pub fn cos(self) -> Result<Real> {
        let half_turns = self.angle()?.abs().plus(HALF_PI)?.times(const { real(FRAC_1_PI) })?.round()?;
        Ok(self.abs().less_quarter_turns(half_turns * 2 - 1)?.small_sin()?.negated_if(half_turns & 1 != 0))
    }

    pub fn tan(self) -> Result<Real> {
        let quarter_turns = self.angle()?.times(const { real(FRAC_2_PI) })?.round()?;
        let f = self.less_quarter_turns(quarter_turns)?;
        let g = f.times(f)?;
        let above = g.polynomial(&TAN_ABOVE)?.times(g)?.times(f)?.plus(f)?;
        let below = g.polynomial(&TAN_BELOW)?;
        if quarter_turns & 1 == 0 { above.divided_by(below) } else { below.divided_by(-above) }
    }

    pub fn asin(self) -> Result<Real> {
        let (part, folded) = self.arc()?;
        let angle = if folded { part.plus(HALF_PI)? } else { part };
        Ok(angle.negated_if(self.negative))
    }

    pub fn acos(self) -> Result<Real> {
        match self.arc()? {
            (part, true) if self.negative => Real::PI.plus(part),
            (part, true) => Ok(-part),
            (part, false) => HALF_PI.minus(part.negated_if(self.negative)),
        }
    }

    pub fn atan(self) -> Result<Real> {
        let inverted = self.abs() > Real::ONE;
        let mut f = if inverted { Real::ONE.divided_by(self.abs())? } else { self.abs() };
        let turned = f > const { real(2.0 - ROOT_3) };
        if turned {
            let above = f.times(const { real(ROOT_3) })?.minus(Real::ONE)?;
            f = above.divided_by(f.plus(const { real(ROOT_3) })?)?;
        }
        let g = f.times(f)?;
        let ratio = g.polynomial(&ATAN_ABOVE)?.times(g)?.divided_by(g.polynomial(&ATAN_BELOW)?)?;
        let part = ratio.times(f)?.plus(f)?;
        let angle = match (inverted, turned) {
            (false, false) => part,
            (false, true) => const { real(FRAC_PI_6) }.plus(part)?,
            (true, false) => HALF_PI.minus(part)?,
            (true, true) => const { real(FRAC_PI_3) }.minus(part)?,
        };
        Ok(angle.negated_if(self.negative))
    }

    pub fn to_degrees(self) -> Result<Real> {
        self.times(const { real(180.0 / PI) })
    }

    pub fn to_radians(self) -> Result<Real> {
        // RISC OS's factor is one bit short of the nearest.
        self.times(const { real(PI / 180.0 - 1.0 / (1u64 << 37) as f64) })
    }

    fn angle(self) -> Result<Real> {
        if self.abs() < LARGEST_ANGLE { Ok(self) } else { Err(Fault::AccuracyLost) }
    }

    fn less_quarter_turns(self, count: i32) -> Result<Real> {
        let parts = if count.abs() == 3 { QUARTER_TURN_FOR_THREE } else { QUARTER_TURN };
        parts.iter().try_fold(self, |rest, part| rest.minus(part.times(count.into())?))
    }

    fn negated_if(self, negate: bool) -> Real {
        if negate { -self } else { self }
    }

    /// The sine of no more than a quarter turn.
    fn small_sin(self) -> Result<Real> {
        let g = self.times(self)?;
        g.polynomial(&SIN)?.times(g)?.times(self)?.plus(self)
    }

    /// The arc sine of the number's size. Above a half it is folded: a quarter turn is still to be added.
    fn arc(self) -> Result<(Real, bool)> {
        let mut y = self.abs();
        if y > Real::ONE {
            return Err(Fault::ArcRange);
        }
        let folded = y > Real::HALF;
        let g = if folded { Real::ONE.minus(y)?.scaled(-1)? } else { y.times(y)? };
        if folded {
            y = -g.sqrt()?.scaled(1)?;
        }
        let ratio = g.polynomial(&ASIN_ABOVE)?.times(g)?.divided_by(g.polynomial(&ASIN_BELOW)?)?;
        Ok((ratio.times(y)?.plus(y)?, folded))
    }
}

//! A real's decimal digits.

use super::Real;
use super::wide::Wide;

const ONE: Wide = Wide::new(1, 0);
const FIVE: Wide = Wide::new(5, 0);
const TEN: Wide = Wide::new(10, 0);
const PLACES: i32 = 60;

/// A number from 1 up to 10, or zero, times a power of ten.
#[derive(Clone, Copy, Default)]
pub(super) struct Decimal {
    /// With `PLACES` bits after its point.
    fixed: u64,
    pub(super) tens: i32,
}

impl Decimal {
    /// The size of `real`.
    pub(super) fn of(real: Real) -> Decimal {
        if real.is_zero() {
            return Decimal::default();
        }
        let (mut wide, mut tens) = (Wide::of(real), 0);
        while wide >= TEN {
            wide = wide.shifted(-1);
            tens += 1;
        }
        while wide < ONE {
            wide = wide.shifted(1);
            tens -= 1;
        }
        Decimal { fixed: wide.fixed(PLACES), tens }
    }

    pub(super) fn is_zero(self) -> bool {
        self.fixed == 0
    }

    /// Adds half of the last of `count` digits. That half is a shade short unless there is one digit or none, so
    /// other ties go down, as on RISC OS.
    pub(super) fn rounded(self, count: i32) -> Decimal {
        if self.is_zero() {
            return self;
        }
        match self.fixed + FIVE.shifted(-count).fixed(PLACES) {
            fixed if fixed >> PLACES < 10 => Decimal { fixed, ..self },
            _ => Decimal { fixed: 1 << PLACES, tens: self.tens + 1 },
        }
    }

    /// The digits, as text, without end.
    pub(super) fn digits(self) -> impl Iterator<Item = u8> {
        let rests = std::iter::successors(Some(self.fixed), |rest| Some(rest % (1 << PLACES) * 10));
        rests.map(|rest| b'0' + (rest >> PLACES) as u8)
    }
}

//! RND: a shift register of 33 bits.

use super::real::BIAS;
use super::{Number, Real};

/// The last byte after `RND(-n)`.
const AFTER_SEEDING: u8 = 0x40;

/// RND's state as it is kept in memory: a word, and the 33rd bit at the bottom of the last byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed(pub [u8; 5]);

impl Seed {
    pub const FIRST: Seed = Seed(*b"ARW!\0");

    fn word(self) -> u32 {
        let [a, b, c, d, _] = self.0;
        u32::from_le_bytes([a, b, c, d])
    }

    fn set(&mut self, word: u32, last: u8) {
        let [a, b, c, d] = word.to_le_bytes();
        self.0 = [a, b, c, d, last];
    }

    /// `RND`: the register's next 32 bits.
    pub fn integer(&mut self) -> i32 {
        let (word, last) = (self.word(), self.0[4]);
        let mixed = (word >> 1 | u32::from(last) << 31) ^ word << 12;
        let next = mixed ^ mixed >> 20;
        self.set(next, word as u8 & 1);
        next as i32
    }

    /// `RND(n)`.
    pub fn with_argument(&mut self, n: i32) -> Number {
        if n < 0 {
            self.set(n as u32, AFTER_SEEDING);
            return Number::Integer(n);
        }
        if n > 0 {
            self.integer();
        }
        if n <= 1 {
            return Number::Real(Real::normalised(false, BIAS as u8, self.fraction()));
        }
        Number::Integer(((i64::from(self.fraction()) * i64::from(n)) >> 32) as i32 + 1)
    }

    /// The register as the bits after a point. Each byte is mixed with all those below it.
    fn fraction(self) -> u32 {
        let bits = self.word() ^ 0x80;
        let bits = bits ^ bits << 8;
        bits ^ bits << 16
    }
}

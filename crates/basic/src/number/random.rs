//! RND: a shift register of 33 bits.

use super::real::BIAS;
use super::{Number, Real};

/// RND's state as it is kept in memory: a word, and the 33rd bit at the bottom of the last byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed(pub [u8; 5]);

impl Seed {
    pub const FIRST: Seed = Seed(*b"ARM!\0");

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
        self.set(next, last << 1 | word as u8 & 1);
        next as i32
    }

    /// `RND(n)`.
    pub fn with_argument(&mut self, n: i32) -> Number {
        if n < 0 {
            self.set(n as u32, 0x40);
            return Number::Integer(n);
        }
        if n > 0 {
            self.integer();
        }
        if n <= 1 {
            return Number::Real(self.fraction());
        }
        Number::Integer(self.fraction().times(n.into()).and_then(Real::truncate).unwrap_or(0).wrapping_add(1))
    }

    /// The register as a number from 0 up to 1. Each byte is mixed with all those below it.
    fn fraction(self) -> Real {
        let mut bits = self.word() ^ 0x80;
        bits ^= bits << 8;
        bits ^= bits << 16;
        Real::normalised(false, BIAS as u8, bits)
    }
}

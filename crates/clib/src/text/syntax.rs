//! Numbers, read a byte at a time. `scanf` and the `strto` functions share them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Stage {
    #[default]
    Start,
    Signed,
    /// One zero, which an `x` may follow.
    Zero,
    Digits,
    Fraction,
    ExponentStart,
    ExponentSigned,
    Exponent,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Integer {
    stage: Stage,
    /// Zero until the prefix has chosen it.
    base: u32,
    pub is_negative: bool,
    /// Modulo 2^32.
    pub magnitude: u32,
    pub has_overflowed: bool,
    pub is_complete: bool,
}

impl Integer {
    pub fn in_base(base: u32) -> Self {
        Self { base, ..Self::default() }
    }

    /// One that takes no sign.
    pub fn unsigned(base: u32) -> Self {
        Self { stage: Stage::Signed, ..Self::in_base(base) }
    }

    /// Whether it has had its sign, and nothing else.
    pub fn is_signed(&self) -> bool {
        self.stage == Stage::Signed
    }

    /// Says whether the byte belongs to the number.
    pub fn accept(&mut self, byte: u8) -> bool {
        let may_have_prefix = matches!(self.base, 0 | 16);
        match (self.stage, byte) {
            (Stage::Start, b'+' | b'-') => (self.stage, self.is_negative) = (Stage::Signed, byte == b'-'),
            (Stage::Start | Stage::Signed, b'0') if may_have_prefix => {
                (self.stage, self.is_complete) = (Stage::Zero, true);
            }
            (Stage::Zero, b'x' | b'X') => (self.stage, self.base, self.is_complete) = (Stage::Digits, 16, false),
            _ => return self.accept_digit(byte),
        }
        true
    }

    fn accept_digit(&mut self, byte: u8) -> bool {
        if self.base == 0 {
            self.base = if self.stage == Stage::Zero { 8 } else { 10 };
        }
        let Some(digit) = char::from(byte).to_digit(36).filter(|&digit| digit < self.base) else { return false };
        let magnitude = u64::from(self.magnitude) * u64::from(self.base) + u64::from(digit);
        self.has_overflowed |= magnitude > u32::MAX.into();
        self.magnitude = magnitude as u32;
        (self.stage, self.is_complete) = (Stage::Digits, true);
        true
    }

    pub fn value(&self) -> u32 {
        if self.is_negative { self.magnitude.wrapping_neg() } else { self.magnitude }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Real {
    stage: Stage,
    text: String,
}

impl Real {
    /// Says whether the byte belongs to the number.
    pub fn accept(&mut self, byte: u8) -> bool {
        use Stage::{Digits, Exponent, ExponentSigned, ExponentStart, Fraction, Signed, Start};
        self.stage = match (self.stage, byte) {
            (Start, b'+' | b'-') => Signed,
            (Start | Signed | Digits, b'0'..=b'9') => Digits,
            (Start | Signed | Digits, b'.') | (Fraction, b'0'..=b'9') => Fraction,
            (Digits | Fraction, b'e' | b'E') if self.text.contains(|c: char| c.is_ascii_digit()) => ExponentStart,
            (ExponentStart, b'+' | b'-') => ExponentSigned,
            (ExponentStart | ExponentSigned | Exponent, b'0'..=b'9') => Exponent,
            _ => return false,
        };
        self.text.push(byte.into());
        true
    }

    /// It is infinite if it is too large, and there is none if it is unfinished.
    pub fn value(&self) -> Option<f64> {
        let is_zero = !self.text.split(['e', 'E']).next()?.contains(|c| matches!(c, '1'..='9'));
        self.text.parse().ok().map(|value| if is_zero { 0.0 } else { value })
    }
}

//! Numbers as text, in the format that @% gives.

use super::{Number, Real};

/// The value of @%.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format(pub u32);

impl Format {
    /// As PRINT writes a number, without padding it to the field.
    pub fn print(self, number: Number) -> Vec<u8> {
        let real = Real::from(number);
        if real.is_zero() {
            return b"0".to_vec();
        }
        let count = match (self.0 >> 8) as u8 {
            count @ 1..=10 => usize::from(count),
            _ => 10,
        };
        let size = f64::from(real.mantissa) * 2f64.powi(i32::from(real.exponent) - 160);
        let text = format!("{size:.*e}", count - 1);
        let (digits, tens) = text.split_once('e').unwrap_or_default();
        let tens: i32 = tens.parse().unwrap_or(0);
        let sign = if real.negative { "-" } else { "" };
        if (-2..count as i32).contains(&tens) {
            return format!("{sign}{}", text.parse().unwrap_or(0f64)).into();
        }
        format!("{sign}{}E{tens}", digits.parse().unwrap_or(0f64)).into()
    }

    /// STR$.
    pub fn string(self, number: Number) -> Vec<u8> {
        if self.0 >> 24 != 0 { self } else { Format(0) }.print(number)
    }

    pub fn width(self) -> u8 {
        self.0 as u8
    }

    /// `@%="..."`.
    pub fn changed_by(self, _text: &[u8]) -> Format {
        self
    }

    /// As LVAR shows it.
    pub fn describe(self) -> Vec<u8> {
        format!("g{}.{}", self.width(), (self.0 >> 8) as u8).into()
    }
}

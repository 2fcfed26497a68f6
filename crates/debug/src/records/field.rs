//! One field of a record: where it lies, and how it reads.

use syracuse_media::text::printable;

use crate::error::{Result, refuse};

#[derive(Clone, Debug)]
pub(super) struct Field {
    pub name: String,
    pub offset: usize,
    /// In bytes.
    pub size: usize,
    pub kind: Kind,
    /// Whether a record stands out when this field is not zero.
    pub marks: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Unsigned,
    Signed,
    Hex,
    /// Signed, with this many bits after the point.
    Fixed(u32),
    Bits {
        low: u32,
        count: u32,
    },
    Text,
}

impl Field {
    /// The position of the lowest bit, and the number of bits.
    fn bits(&self) -> (u32, u32) {
        if let Kind::Bits { low, count } = self.kind { (low, count) } else { (0, 8 * self.size.min(4) as u32) }
    }

    fn word(&self, record: &[u8]) -> u32 {
        record[self.offset..][..self.size.min(4)].iter().rfold(0, |word, byte| word << 8 | u32::from(*byte))
    }

    /// The field's bits, extended by their sign if it has one.
    pub(super) fn raw(&self, record: &[u8]) -> u32 {
        let (low, count) = self.bits();
        let at_top = self.word(record) >> low << (32 - count);
        match self.kind {
            Kind::Signed | Kind::Fixed(_) => (at_top.cast_signed() >> (32 - count)).cast_unsigned(),
            _ => at_top >> (32 - count),
        }
    }

    pub(super) fn show(&self, record: &[u8]) -> String {
        let raw = self.raw(record);
        match self.kind {
            Kind::Unsigned | Kind::Bits { .. } => raw.to_string(),
            Kind::Signed => raw.cast_signed().to_string(),
            Kind::Hex => format!("&{raw:08X}"),
            Kind::Fixed(point) => format!("{:.4}", f64::from(raw.cast_signed()) / f64::from(point).exp2()),
            Kind::Text => {
                let text = record[self.offset..][..self.size].iter().take_while(|byte| **byte >= b' ');
                printable(&text.copied().map(char::from).collect::<String>())
            }
        }
    }

    /// A decimal number given for a fixed-point field is scaled; anything else is an expression for the raw bits.
    pub(super) fn store(&self, record: &mut [u8], text: &str, evaluate: impl Fn(&str) -> Result<u32>) -> Result<()> {
        let (low, count) = self.bits();
        let value = match (self.kind, text.parse::<f64>()) {
            (Kind::Text, _) => refuse!("{} is text: change it with 'poke'", self.name),
            (Kind::Fixed(point), Ok(real)) if real.is_finite() => (real * f64::from(point).exp2()).round() as i64,
            _ => evaluate(text)?.cast_signed().into(),
        };
        if !(-1 << (count - 1)..1 << count).contains(&value) {
            refuse!("{text} does not fit in the {count} bits of {}", self.name);
        }
        let mask = u32::MAX >> (32 - count) << low;
        let word = self.word(record) & !mask | (value as u32) << low & mask;
        record[self.offset..][..self.size].copy_from_slice(&word.to_le_bytes()[..self.size]);
        Ok(())
    }
}

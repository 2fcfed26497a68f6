//! Numbers as text, in the format that @% gives.

use std::iter::repeat_n;

use super::digits::Decimal;
use super::{Number, Real};

const MOST_DIGITS: i32 = 10;
/// In the general style, 0.01 is written out and 0.001 has an exponent.
const LEAST_PLAIN_TENS: i32 = -2;

// The bytes of @%.
const WIDTH: usize = 0;
const DIGITS: usize = 1;
const STYLE: usize = 2;
const FOR_STRINGS: usize = 3;

// The style's byte.
const GENERAL: u8 = 0;
const EXPONENT: u8 = 1;
const FIXED: u8 = 2;
const COMMA: u8 = 0x80;

/// The value of @%.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format(pub u32);

impl Format {
    /// As PRINT writes a number, without padding it to the field.
    pub fn print(self, number: Number) -> Vec<u8> {
        let real = Real::from(number);
        let decimal = Decimal::of(real);
        let digits = i32::from(self.byte(DIGITS)).min(MOST_DIGITS);
        let significant = if digits == 0 { MOST_DIGITS } else { digits };
        let mut text = match self.byte(STYLE) & !COMMA {
            EXPONENT => with_exponent(decimal, significant),
            FIXED => fixed(decimal, digits),
            _ => general(decimal, significant),
        };
        if let Some(point) = text.iter_mut().find(|byte| **byte == b'.') {
            *point = self.point();
        }
        if real.negative {
            text.insert(0, b'-');
        }
        text
    }

    /// STR$, which heeds the format only if its top byte says to.
    pub fn string(self, number: Number) -> Vec<u8> {
        if self.byte(FOR_STRINGS) != 0 { self } else { Format(0) }.print(number)
    }

    pub fn width(self) -> u8 {
        self.byte(WIDTH)
    }

    /// `@%="+F10.2"`. Each part may be left out, and reading stops at the first byte that is out of place.
    pub fn changed_by(self, mut text: &[u8]) -> Format {
        let mut bytes = self.0.to_le_bytes();
        bytes[FOR_STRINGS] = take(&mut text, b"+").is_some().into();
        if let Some(letter) = take(&mut text, b"GEFgef") {
            bytes[STYLE] = (bytes[STYLE] & COMMA) | (letter % 3);
        }
        take_number(&mut text, &mut bytes[WIDTH]);
        if let Some(point) = take(&mut text, b".,") {
            bytes[STYLE] = bytes[STYLE] & !COMMA | (point * COMMA);
            take_number(&mut text, &mut bytes[DIGITS]);
        }
        Format(u32::from_le_bytes(bytes))
    }

    /// As LVAR shows it, without the quotes.
    pub fn describe(self) -> Vec<u8> {
        let plus = if self.byte(FOR_STRINGS) != 0 { "+" } else { "" };
        let letter = match self.byte(STYLE) & !COMMA {
            GENERAL => 'g',
            EXPONENT => 'e',
            _ => 'f',
        };
        format!("{plus}{letter}{}{}{}", self.width(), char::from(self.point()), self.byte(DIGITS)).into()
    }

    fn byte(self, index: usize) -> u8 {
        self.0.to_le_bytes()[index]
    }

    fn point(self) -> u8 {
        if self.byte(STYLE) & COMMA != 0 { b',' } else { b'.' }
    }
}

/// Takes the next byte if it is one of `choices`, and says which.
fn take(text: &mut &[u8], choices: &[u8]) -> Option<u8> {
    let index = choices.iter().position(|choice| text.first() == Some(choice))?;
    *text = &text[1..];
    Some(index as u8)
}

fn take_number(text: &mut &[u8], number: &mut u8) {
    let digits = std::iter::from_fn(|| take(text, b"0123456789"));
    *number = digits.reduce(|sum, digit| sum.wrapping_mul(10).wrapping_add(digit)).unwrap_or(*number);
}

/// The first `count` digits, with the point after `tens` + 1 of them.
fn pointed(decimal: Decimal, tens: i32, count: i32) -> Vec<u8> {
    let zeros = repeat_n(b'0', (-tens).max(0) as usize);
    let mut text: Vec<u8> = zeros.chain(decimal.digits().take(count as usize)).collect();
    text.insert(tens.max(0) as usize + 1, b'.');
    text
}

fn general(decimal: Decimal, count: i32) -> Vec<u8> {
    let decimal = decimal.rounded(count);
    let plain = (LEAST_PLAIN_TENS..count).contains(&decimal.tens);
    let mut text = pointed(decimal, if plain { decimal.tens } else { 0 }, count);
    while text.pop_if(|last| *last == b'0').is_some() {}
    text.pop_if(|last| *last == b'.');
    if !plain {
        text.extend(format!("E{}", decimal.tens).bytes());
    }
    text
}

fn with_exponent(decimal: Decimal, count: i32) -> Vec<u8> {
    let decimal = decimal.rounded(count);
    let mut text = pointed(decimal, 0, count);
    text.extend(format!("E{:<3}", decimal.tens).bytes());
    text
}

fn fixed(decimal: Decimal, places: i32) -> Vec<u8> {
    let count = |decimal: Decimal| decimal.tens + 1 + places;
    if count(decimal) > MOST_DIGITS && !decimal.is_zero() {
        return general(decimal, MOST_DIGITS);
    }
    let decimal = if count(decimal) < 0 { Decimal::default() } else { decimal.rounded(count(decimal)) };
    pointed(decimal, decimal.tens, count(decimal))
}

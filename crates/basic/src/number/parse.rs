//! Decimal constants, in programs and for VAL.

use super::wide::Wide;
use super::{Number, Real, Result};

/// Once the digits so far make this much, the rest count only for their places.
const ENOUGH: u64 = 0x18 << 32;

/// The unsigned decimal constant at the start of `text`, and its length. With none, both are 0.
pub fn parse(text: &[u8]) -> Result<(Number, usize)> {
    let (mut digits, mut tens, mut point, mut length) = (0u64, 0i32, false, 0);
    for &byte in text {
        match byte {
            b'.' if !point => point = true,
            b'0'..=b'9' if digits < ENOUGH => {
                digits = digits * 10 + u64::from(byte - b'0');
                tens -= i32::from(point);
            }
            b'0'..=b'9' => tens += i32::from(!point),
            _ => break,
        }
        length += 1;
    }
    if length > 0 && text.get(length) == Some(&b'E') {
        let (power, more) = exponent(&text[length + 1..]);
        tens += power;
        length += 1 + more;
    } else if !point && let Ok(integer) = i32::try_from(digits) {
        return Ok((Number::Integer(integer), length));
    }
    if digits == 0 {
        return Ok((Number::Real(Real::ZERO), length));
    }
    let wide = Wide::new(digits.into(), 0).shifted(tens);
    // On RISC OS even an exact quotient comes out a shade short, which decides ties.
    let wide = if tens < 0 { wide.shade_less() } else { wide };
    Ok((Number::Real(wide.to_real()?), length))
}

/// What follows an E, and its length: perhaps a sign, and up to two digits.
fn exponent(text: &[u8]) -> (i32, usize) {
    let (negative, digits) = sign(text);
    let count = digits.iter().take(2).take_while(|byte| byte.is_ascii_digit()).count();
    let size = digits[..count].iter().fold(0, |size, digit| size * 10 + i32::from(digit - b'0'));
    (if negative { -size } else { size }, text.len() - digits.len() + count)
}

fn sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] => (false, rest),
        _ => (false, text),
    }
}

/// VAL.
pub fn val(text: &[u8]) -> Result<Number> {
    let spaces = text.iter().take_while(|&&byte| byte == b' ').count();
    let (negative, digits) = sign(&text[spaces..]);
    Ok(match parse(digits)?.0 {
        Number::Integer(integer) if negative => Number::Integer(-integer),
        Number::Real(real) if negative => Number::Real(-real),
        number => number,
    })
}

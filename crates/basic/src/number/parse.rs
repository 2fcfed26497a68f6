//! Decimal constants, in programs and for VAL.

use super::{Number, Real, Result};

const TEN: Real = Real::nearest(10.0);

/// The unsigned decimal constant at the start of `text`, and its length. With none, both are 0.
pub fn parse(text: &[u8]) -> Result<(Number, usize)> {
    let (mut digits, mut tens, mut point, mut length) = (0u64, 0i32, false, 0);
    for &byte in text {
        match byte {
            b'.' if !point => point = true,
            b'0'..=b'9' if digits < u64::MAX / 16 => {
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
    let shift = digits.leading_zeros();
    let mut real = super::arithmetic::rounded(false, 192 - shift as i32, digits << shift)?;
    for _ in 0..tens.abs() {
        real = if tens > 0 { real.times(TEN)? } else { real.divided_by(TEN)? };
    }
    Ok((Number::Real(real), length))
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

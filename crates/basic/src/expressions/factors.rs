//! What operators work on: constants, variables, functions, and expressions in brackets.

use syracuse_riscos::basic::{decode_line_number, token};

use super::{Compiler, expression, functions, operators, targets};
use crate::fault::{self, Result};
use crate::{cost, number};

pub fn factor(c: &mut Compiler) -> Result {
    if std::mem::take(&mut c.has_factor) {
        return Ok(());
    }
    if let Some(target) = targets::target(c)? {
        return target.load(c);
    }
    match c.take() {
        b'+' => factor(c)?,
        b'-' => {
            c.charge(cost::FUNCTION);
            factor(c)?;
            c.run(operators::negate);
        }
        b'(' => {
            c.charge(cost::BRACKETS);
            expression(c)?;
            c.closing_bracket()?;
        }
        b'"' => {
            let (text, length) = string_constant(c.rest())?;
            c.at += length;
            c.charge(cost::TEXT_CONSTANT + length as u32 * cost::each::MOVED / 10);
            c.push(text);
        }
        b'&' => hexadecimal(c)?,
        b'%' => binary(c)?,
        b'0'..=b'9' | b'.' => {
            c.at -= 1;
            let (number, length) = number::parse(c.rest())?;
            c.at += length.max(1);
            c.charge(cost::CONSTANT);
            c.push(number);
        }
        token::LINE_NUMBER => {
            let number = decode_line_number([c.ahead(0), c.ahead(1), c.ahead(2)]);
            c.at += 3;
            c.push(u32::from(number));
        }
        other => functions::function(c, other)?,
    }
    Ok(())
}

pub fn integer_factor(c: &mut Compiler) -> Result {
    factor(c)?;
    c.make_integer();
    Ok(())
}

/// The string whose opening quote has been passed, and how much text it takes. Two quotes in it stand for one.
pub fn string_constant(text: &[u8]) -> Result<(Vec<u8>, usize)> {
    let (mut string, mut at) = (Vec::new(), 0);
    loop {
        match text[at..] {
            [] | [b'\r', ..] => return Err(fault::MISSING_QUOTE),
            [b'"', b'"', ..] => at += 1,
            [b'"', ..] => return Ok((string, at + 1)),
            _ => {}
        }
        string.push(text[at]);
        at += 1;
    }
}

fn hexadecimal(c: &mut Compiler) -> Result {
    let digits = c.take_while(|byte| byte.is_ascii_hexdigit());
    let count = digits.len() as u32;
    let add_digit = |value: u32, &digit: &u8| Some(value.checked_mul(16)? | char::from(digit).to_digit(16)?);
    let value = digits.iter().try_fold(0, add_digit).ok_or(fault::HEX_TOO_LARGE)?;
    if count == 0 {
        return Err(fault::BAD_HEX);
    }
    c.charge(cost::CONSTANT + count * cost::HEX_DIGIT);
    c.push(value);
    Ok(())
}

fn binary(c: &mut Compiler) -> Result {
    let digits = c.take_while(|byte| matches!(byte, b'0' | b'1'));
    let (count, value) =
        (digits.len() as u32, digits.iter().fold(0_u32, |value, digit| value << 1 | u32::from(digit & 1)));
    if count == 0 {
        return Err(fault::BAD_BINARY);
    }
    c.charge(cost::CONSTANT + count * cost::HEX_DIGIT / 2);
    c.push(value);
    Ok(())
}

//! Numbers and characters as C writes them.

use super::value::{Number, Scalar};
use crate::dwarf::model::Type;
use crate::error::{Result, refuse};

/// The letter after a backslash, and its character.
const ESCAPES: [(char, u8); 8] =
    [('a', 7), ('b', 8), ('t', 9), ('n', 10), ('v', 11), ('f', 12), ('r', 13), ('\\', b'\\')];

pub fn number(text: &str) -> Result<Scalar> {
    let lower = text.to_ascii_lowercase();
    match integer(&lower).or_else(|| float(&lower)) {
        Some(scalar) => Ok(scalar),
        None => refuse!("'{text}' is not a number that C can hold"),
    }
}

/// It has the first type that holds it, of those that its base and its suffix allow.
fn integer(text: &str) -> Option<Scalar> {
    let body = text.trim_end_matches(['u', 'l']);
    let suffix = &text[body.len()..];
    let (digits, radix) = match body.as_bytes() {
        [b'0', b'x', ..] => (&body[2..], 16),
        [b'0', b'b', ..] => (&body[2..], 2),
        [b'0', ..] => (body, 8),
        _ => (body, 10),
    };
    let value = u64::from_str_radix(digits, radix).ok()?;
    let (is_unsigned, is_long_long) = (suffix.contains('u'), suffix.contains("ll"));
    let of_type = if !is_unsigned && !is_long_long && i32::try_from(value).is_ok() {
        Type::INT
    } else if (is_unsigned || radix != 10) && !is_long_long && u32::try_from(value).is_ok() {
        Type::UNSIGNED
    } else if !is_unsigned && i64::try_from(value).is_ok() {
        Type::LONG_LONG
    } else {
        Type::UNSIGNED_LONG_LONG
    };
    Some(Scalar::integer(of_type, value))
}

fn float(text: &str) -> Option<Scalar> {
    if !text.contains(['.', 'e']) {
        return None;
    }
    let (of_type, value) = match text.strip_suffix('f') {
        Some(digits) => (Type::FLOAT, digits.parse::<f32>().ok()?.into()),
        None => (Type::DOUBLE, text.trim_end_matches('l').parse().ok()?),
    };
    Some(Scalar { of_type, number: Number::Float(value) })
}

/// An enum's constant is an `int` if that holds it.
pub fn constant(value: i64) -> Scalar {
    let of_type = match (i32::try_from(value), u32::try_from(value)) {
        (Ok(_), _) => Type::INT,
        (_, Ok(_)) => Type::UNSIGNED,
        _ => Type::LONG_LONG,
    };
    Scalar::integer(of_type, value)
}

/// `inside` is what lies between the quotes.
pub fn character(inside: &str) -> Result<Scalar> {
    let characters: Vec<char> = inside.chars().collect();
    let code = match characters[..] {
        [only] | ['\\', only @ ('\'' | '"' | '?')] => u8::try_from(only).ok(),
        ['\\', 'x', ..] => u8::from_str_radix(&inside[2..], 16).ok(),
        ['\\', '0'..='7', ..] => u8::from_str_radix(&inside[1..], 8).ok(),
        ['\\', letter] => ESCAPES.iter().find(|(known, _)| *known == letter).map(|(_, code)| *code),
        _ => None,
    };
    match code {
        Some(code) => Ok(Scalar::integer(Type::INT, code)),
        None => refuse!("'{inside}' is not one character"),
    }
}

/// In plain ASCII, between two of `quote`.
pub fn quoted(bytes: &[u8], quote: char) -> String {
    let spell = |byte: &u8| match (char::from(*byte), ESCAPES.iter().find(|(_, code)| code == byte)) {
        (_, Some((letter, _))) => format!("\\{letter}"),
        (character, _) if character == quote => format!("\\{quote}"),
        (character @ ' '..='~', _) => character.into(),
        _ => format!("\\{byte:03o}"),
    };
    format!("{quote}{}{quote}", bytes.iter().map(spell).collect::<String>())
}

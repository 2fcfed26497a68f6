//! Cutting an expression into words and signs.

use crate::error::{Result, refuse};

const MOST_TOKENS: usize = 500;

/// Each is before any that it starts with.
const SIGNS: [&str; 29] = [
    "->", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "::", "+", "-", "*", "/", "%", "&", "|", "^", "~", "!", "<",
    ">", "?", ":", "(", ")", "[", "]", ".",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Name(&'a str),
    Number(&'a str),
    /// What is between single quotes: a character, or a file's name.
    Quoted(&'a str),
    Sign(&'static str),
}

impl<'a> Token<'a> {
    pub fn text(self) -> &'a str {
        match self {
            Self::Name(text) | Self::Number(text) | Self::Quoted(text) | Self::Sign(text) => text,
        }
    }
}

pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

pub fn tokens(text: &str) -> Result<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        if tokens.len() == MOST_TOKENS {
            refuse!("the expression has more than {MOST_TOKENS} parts: shorten it");
        }
        let (token, length) = first_token(rest)?;
        tokens.push(token);
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

fn first_token(text: &str) -> Result<(Token<'_>, usize)> {
    let token = match text.as_bytes() {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => Token::Number(&text[..number_length(text)]),
        [b'\'', ..] => return quoted(&text[1..]).map(|inside| (Token::Quoted(inside), inside.len() + 2)),
        [b'"', ..] => refuse!("an expression cannot hold a string: compare characters, as in name[0] == 'L'"),
        [b'+', b'+', ..] | [b'-', b'-', ..] => {
            refuse!("an expression changes nothing: use 'let' in place of {}", &text[..2])
        }
        _ if text.starts_with(is_name_character) => {
            Token::Name(text.split(|character| !is_name_character(character)).next().unwrap_or(text))
        }
        _ => match SIGNS.iter().find(|sign| text.starts_with(**sign)) {
            Some(sign) => Token::Sign(sign),
            None if text.starts_with('=') => refuse!("an expression changes nothing: compare with ==, or use 'let'"),
            None => refuse!("'{}' has no place in an expression", text.chars().next().unwrap_or_default()),
        },
    };
    Ok((token, token.text().len()))
}

fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_decimal = |digits: &[u8]| digits.iter().all(|byte| byte.is_ascii_digit() || *byte == b'.');
    let is_part = |at: usize| match (&bytes[..at], bytes[at]) {
        // As in 1.5e-3.
        ([digits @ .., b'e' | b'E'], b'+' | b'-') => is_decimal(digits),
        (_, byte) => byte.is_ascii_alphanumeric() || byte == b'.',
    };
    (0..bytes.len()).find(|at| !is_part(*at)).unwrap_or(bytes.len())
}

/// Up to the closing quote.
fn quoted(text: &str) -> Result<&str> {
    let mut is_escaped = false;
    for (at, character) in text.char_indices() {
        if character == '\'' && !is_escaped {
            return Ok(&text[..at]);
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    refuse!("a ' is missing")
}

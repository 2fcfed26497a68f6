//! The syntax of a message file: `token:text` on a line, where tokens on earlier lines or before a `/` share the text.

use std::ops::Range;

/// A token in a file.
pub struct Token<'a> {
    pub name: &'a [u8],
    /// Where its name starts.
    pub start: usize,
    /// Where the search for another goes on.
    pub next: usize,
}

fn is_control(byte: u8) -> bool {
    byte < b' '
}

fn ends_line(byte: u8) -> bool {
    matches!(byte, 0 | b'\n' | b'\r')
}

/// The place of the first byte from `start` that `is_end` picks.
fn end_of(text: &[u8], start: usize, is_end: impl Fn(u8) -> bool) -> Option<usize> {
    Some(start + text.get(start..)?.iter().position(|&byte| is_end(byte))?)
}

/// The tokens from the place `start` on.
pub fn tokens(text: &[u8], mut start: usize) -> impl Iterator<Item = Token<'_>> {
    let after_line = |from| end_of(text, from, is_control).unwrap_or(text.len()) + 1;
    let words = std::iter::from_fn(move || {
        while text.get(start) == Some(&b'#') {
            start = after_line(start);
        }
        let end = end_of(text, start, |byte| is_control(byte) || matches!(byte, b'/' | b':'))?;
        let next = if text[end] == b':' { after_line(end) } else { end + 1 };
        let token = Token { name: &text[start..end], start, next };
        start = next;
        Some(token)
    });
    // Any control character starts a new token, but only a line's end finishes one.
    words.filter(|token| {
        let after = text[token.start + token.name.len()];
        ends_line(after) || !is_control(after)
    })
}

/// Where the text for `wanted` is. A `?` in the file stands for any character. A last line with no end does not count.
pub fn find(text: &[u8], wanted: &[u8]) -> Option<Range<usize>> {
    let fits = |name: &[u8]| name.len() == wanted.len() && name.iter().zip(wanted).all(|(a, b)| a == b || *a == b'?');
    let token = tokens(text, 0).find(|token| fits(token.name))?;
    let start = end_of(text, token.start, |byte| byte == b':')? + 1;
    Some(start..end_of(text, start, ends_line)?)
}

/// Whether `name` fits a pattern that may end in `*`. A `?` in either stands for any character.
pub fn fits_pattern(name: &[u8], pattern: &[u8]) -> bool {
    let (pattern, length_fits) = match pattern.strip_suffix(b"*") {
        Some(start) => (start, name.len() >= start.len()),
        None => (pattern, name.len() == pattern.len()),
    };
    length_fits && !name.is_empty() && name.iter().zip(pattern).all(|(a, b)| a == b || *a == b'?' || *b == b'?')
}

/// The token at the start of what a program passes.
pub fn leading_token(given: &[u8]) -> &[u8] {
    let end = end_of(given, 0, |byte| byte <= b' ' || matches!(byte, b',' | b')' | b':'));
    &given[..end.unwrap_or(given.len())]
}

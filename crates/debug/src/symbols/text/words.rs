//! The words that every kind of symbol file is made of.

use crate::syntax::is_name_character;

pub(super) fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| !first.is_ascii_digit() && first != '$') && word.chars().all(is_name_character)
}

/// Hexadecimal digits with no prefix.
pub(super) fn hex(digits: &str) -> Option<u32> {
    u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

/// The same, as wide as a column of 32-bit or 64-bit addresses.
pub(super) fn hex_word(digits: &str) -> Option<u32> {
    hex(digits).filter(|_| matches!(digits.len(), 8 | 16))
}

/// The first word, and all that follows it.
pub(super) fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()))
}

/// A complaint about the line with this index.
pub(super) fn bad_line(index: usize, line: &str, what: &str) -> String {
    const MOST_QUOTED: usize = 60;
    let shown: String = line.trim().chars().take(MOST_QUOTED).collect();
    format!("line {} ('{shown}') {what}", index + 1)
}

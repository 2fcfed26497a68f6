//! Text as people save it, and text that is safe to show.

use std::fmt::Write;

pub use syracuse_text::{NotText, decode, decode_checked};
use unicode_normalization::UnicodeNormalization;

/// Joins accents to their letters, which macOS keeps apart.
pub fn composed(text: &str) -> String {
    text.nfc().collect()
}

/// Escapes what a terminal would obey rather than show: control characters, and marks that reorder text.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let _ = match c {
            _ if c.is_control() => write!(shown, "\\x{:02X}", u32::from(c)),
            '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => {
                write!(shown, "{}", c.escape_unicode())
            }
            _ => shown.write_char(c),
        };
    }
    shown
}

pub(crate) fn latin1(bytes: &[u8]) -> String {
    bytes.iter().map(|&byte| char::from(byte)).collect()
}

/// A string in a fixed field, which any control character ends.
pub(crate) fn field(bytes: &[u8]) -> String {
    bytes.iter().take_while(|&&byte| byte >= b' ').map(|&byte| char::from(byte)).collect()
}

/// One to eight digits, and no sign.
pub(crate) fn hexadecimal(digits: &str) -> Option<u32> {
    let plain = digits.len() <= 8 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    u32::from_str_radix(digits, 16).ok().filter(|_| plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terminal_controls_are_escaped() {
        assert_eq!(printable("é\x1B[2J\u{9B}\n\u{202E}"), "é\\x1B[2J\\x9B\\x0A\\u{202e}");
    }
}

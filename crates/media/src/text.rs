//! Text as people save it, and text that is safe to show.

use std::fmt::Write;

use unicode_normalization::UnicodeNormalization;

/// Reads UTF-8 or UTF-16, with or without a byte-order mark, or else Latin-1. Every line ends in `\n`.
pub fn decode(bytes: &[u8]) -> String {
    let text = match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => String::from_utf8_lossy(rest).into_owned(),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ if mostly_zero_from(bytes, 1) => utf16(bytes, u16::from_le_bytes),
        _ if mostly_zero_from(bytes, 0) => utf16(bytes, u16::from_be_bytes),
        _ => str::from_utf8(bytes).map_or_else(|_| latin1(bytes), str::to_owned),
    };
    // DOS editors end a file with Ctrl-Z.
    text.trim_end_matches('\x1A').replace("\r\n", "\n").replace('\r', "\n")
}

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

/// UTF-16 with no mark shows itself by the zero byte in each ASCII character.
fn mostly_zero_from(bytes: &[u8], first: usize) -> bool {
    // Padding with zeros says nothing of the encoding.
    let pairs = || bytes.chunks_exact(2).filter(|pair| pair != &[0, 0]);
    let zeros = pairs().filter(|pair| pair[first] == 0).count();
    bytes.len().is_multiple_of(2) && zeros * 2 > pairs().count()
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    String::from_utf16_lossy(&bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>())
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
    fn every_encoding_gives_the_same_text() {
        let saved = "type £5\r\nrun 1s\r";
        let little: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [
            saved.as_bytes(),
            &[b"\xEF\xBB\xBF", saved.as_bytes()].concat(),
            &[b"\xFF\xFE", &little[..]].concat(),
            &[b"\xFE\xFF", &big[..]].concat(),
            &little,
            &big,
            b"type \xA35\nrun 1s\n\x1A",
        ] {
            assert_eq!(decode(bytes), "type £5\nrun 1s\n");
        }
    }

    #[test]
    fn terminal_controls_are_escaped() {
        assert_eq!(printable("é\x1B[2J\u{9B}\n\u{202E}"), "é\\x1B[2J\\x9B\\x0A\\u{202e}");
    }
}

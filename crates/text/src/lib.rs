//! Text files, however they were saved.

use std::fmt;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// DOS editors end a file with Ctrl-Z.
const END_OF_FILE: char = '\x1A';

/// Reads UTF-8, UTF-16 that has a byte-order mark, or Latin-1. Every line ends in `\n`.
pub fn decode(bytes: &[u8]) -> String {
    let encoding = Encoding::for_bom(bytes).map_or_else(|| guess(bytes), |(marked, _)| marked);
    let text = if [UTF_8, UTF_16LE, UTF_16BE].contains(&encoding) {
        encoding.decode(bytes).0
    } else {
        // Which code page it is cannot be told from one £, and none has Acorn's characters at &80 to &9F. Latin-1 is
        // RISC OS's own, and keeps the value of every byte.
        encoding_rs::mem::decode_latin1(bytes)
    };
    text.trim_end_matches(END_OF_FILE).replace("\r\n", "\n").replace('\r', "\n")
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

/// As [`decode`], for a file that a person has written and should be told about if it makes no sense.
pub fn decode_checked(bytes: &[u8]) -> Result<String, NotText> {
    let text = decode(bytes);
    let text = text.trim_end_matches('\0');
    if text.contains('\0') { Err(NotText) } else { Ok(text.to_owned()) }
}

/// A file with zero bytes among its characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotText;

impl fmt::Display for NotText {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("it has zero bytes, so it is not text, or is UTF-16 with no byte-order mark; save it as UTF-8")
    }
}

impl std::error::Error for NotText {}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn every_encoding_gives_the_same_text() {
        let saved = "type £5\r\nrun 1s\r";
        let marked = format!("\u{FEFF}{saved}");
        for bytes in [
            saved.as_bytes(),
            marked.as_bytes(),
            &utf16(&marked, u16::to_le_bytes),
            &utf16(&marked, u16::to_be_bytes),
            b"type \xA35\nrun 1s\n\x1A",
            b"type \xA35\nrun 1s\n\0\0\0",
        ] {
            assert_eq!(decode_checked(bytes).as_deref(), Ok("type £5\nrun 1s\n"));
        }
    }

    #[test]
    fn one_character_is_enough_in_latin_1_and_in_utf_8() {
        for code in 0x80..=0xFF {
            for (before, after) in [("", ""), ("caf", ""), ("type ", "5\n"), ("\x1B$B", "")] {
                let text = format!("{before}{}{after}", char::from(code));
                assert_eq!(decode(&[before.as_bytes(), &[code], after.as_bytes()].concat()), text);
                assert_eq!(decode(text.as_bytes()), text);
            }
        }
    }

    #[test]
    fn utf_16_with_no_mark_is_refused() {
        for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(decode_checked(&utf16("type £5\r\n", bytes)), Err(NotText));
        }
    }
}

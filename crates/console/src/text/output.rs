//! What was sent to the VDU drivers, as plain text.

use syracuse_riscos::charset;

/// How many bytes follow each control code.
const PARAMETERS: [u8; 32] =
    [0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 5, 0, 0, 1, 9, 8, 5, 0, 0, 4, 4, 0, 2];
const ENABLE: u8 = 6;
const DISABLE: u8 = 21;
const SELECT_MODE: u8 = 22;
const DELETE: u8 = 127;
/// Without its shadow bit.
const TELETEXT_MODE: u8 = 7;

/// It may be given the stream in pieces that are cut anywhere.
#[derive(Default)]
pub struct OutputDecoder {
    /// The last control code, and how many of its parameters have yet to come.
    code: u8,
    parameters_left: u8,
    is_disabled: bool,
    is_teletext: bool,
    line: Line,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Line {
    #[default]
    Empty,
    Begun,
    /// A carriage return has ended it, so a line feed that follows adds nothing.
    Returned,
}

impl OutputDecoder {
    /// Adds the text that is in `bytes` to `text`.
    pub fn decode(&mut self, bytes: &[u8], text: &mut String) {
        text.extend(bytes.iter().filter_map(|&byte| self.next(byte)));
    }

    fn next(&mut self, byte: u8) -> Option<char> {
        if self.parameters_left > 0 {
            self.parameters_left -= 1;
            if self.code == SELECT_MODE && !self.is_disabled {
                self.is_teletext = byte & 0x7F == TELETEXT_MODE;
            }
            return None;
        }
        if let Some(&count) = PARAMETERS.get(usize::from(byte)) {
            self.code = byte;
            self.parameters_left = count;
            self.is_disabled = byte == DISABLE || self.is_disabled && byte != ENABLE;
        }
        if self.is_disabled { None } else { self.show(byte) }
    }

    fn show(&mut self, byte: u8) -> Option<char> {
        let character = match byte {
            b'\n' => return (std::mem::take(&mut self.line) != Line::Returned).then_some('\n'),
            // A line that is to be written over is left as it stood.
            b'\r' if self.line == Line::Begun => {
                self.line = Line::Returned;
                return Some('\n');
            }
            b'\t' => '\t',
            ..b' ' | DELETE => return None,
            // Teletext's control codes each take a space.
            0x80..0xA0 if self.is_teletext => ' ',
            _ => charset::character_of(byte).unwrap_or(char::REPLACEMENT_CHARACTER),
        };
        self.line = Line::Begun;
        Some(character)
    }
}

#[cfg(test)]
mod tests {
    use super::OutputDecoder;

    /// Whole and a byte at a time, which must agree.
    fn decoded(bytes: &[u8]) -> String {
        let (mut whole, mut pieces) = (String::new(), String::new());
        OutputDecoder::default().decode(bytes, &mut whole);
        let mut decoder = OutputDecoder::default();
        bytes.chunks(1).for_each(|byte| decoder.decode(byte, &mut pieces));
        assert_eq!(whole, pieces);
        whole
    }

    #[test]
    fn every_kind_of_line_end_is_one_line_feed() {
        assert_eq!(decoded(b"a\n\r\n\rb\r\n\r\nc\n\nd\re\r\r\n"), "a\n\nb\n\nc\n\nd\ne\n");
    }

    #[test]
    fn codes_go_with_their_parameters() {
        assert_eq!(decoded(b"\x1FAB\x11\na\x17ABCDEFGHIb\x19ABCDE\x01Xc\x1B[2J\x7F\x07\td"), "abc[2J\td");
        assert_eq!(decoded(b"a\x15b\x11\x06c\n\x06d"), "ad");
    }

    #[test]
    fn characters_are_risc_oss_but_for_teletexts_codes() {
        assert_eq!(decoded(b"\xA3\xE9\x8C\x83\x16\x87\x8Ca\x16\x00\x8C"), "£é…\u{FFFD} a…");
    }
}

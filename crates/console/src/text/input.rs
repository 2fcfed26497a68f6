//! Text from the host, as the keys that would type it.

use syracuse_riscos::charset;

const RETURN: u8 = b'\r';
const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// It takes UTF-8, Latin-1 or marked UTF-16, with any line ends, in pieces that are cut anywhere.
#[derive(Default)]
pub struct InputEncoder {
    /// Not known until the first bytes have come.
    form: Option<Form>,
    /// The start of a character.
    unfinished: Vec<u8>,
    follows_return: bool,
}

#[derive(Clone, Copy)]
enum Form {
    /// A byte that is no part of a character is Latin-1.
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

impl InputEncoder {
    /// The keys for some more bytes. With `is_last`, none is held back.
    pub fn encode(&mut self, bytes: &[u8], is_last: bool) -> Vec<u8> {
        let mut bytes = [&std::mem::take(&mut self.unfinished), bytes].concat();
        self.form = self.form.or(match bytes[..] {
            [] | [0xFE | 0xFF] if !is_last => None,
            [0xFF, 0xFE, ..] => Some(Form::Utf16(u16::from_le_bytes)),
            [0xFE, 0xFF, ..] => Some(Form::Utf16(u16::from_be_bytes)),
            _ => Some(Form::Utf8),
        });
        let (mut keys, mut used) = (Vec::new(), 0);
        while let Some((character, length)) = self.form.and_then(|form| form.first_of(&bytes[used..], is_last)) {
            keys.extend(self.key_for(character));
            used += length;
        }
        self.unfinished = bytes.split_off(used);
        keys
    }

    fn key_for(&mut self, character: char) -> Option<u8> {
        let follows_return = std::mem::replace(&mut self.follows_return, character == '\r');
        match character {
            BYTE_ORDER_MARK => None,
            '\n' => (!follows_return).then_some(RETURN),
            _ => Some(u8::try_from(character).ok().or_else(|| charset::code_of(character)).unwrap_or(b'?')),
        }
    }
}

impl Form {
    /// The first character and its length, if all of it is there.
    fn first_of(self, bytes: &[u8], is_last: bool) -> Option<(char, usize)> {
        const LONGEST: usize = 4;
        let start = &bytes[..bytes.len().min(LONGEST)];
        match self {
            Self::Utf8 => {
                if let Some(character) = start.utf8_chunks().next()?.valid().chars().next() {
                    return Some((character, character.len_utf8()));
                }
                let may_go_on = !is_last && str::from_utf8(start).is_err_and(|fault| fault.error_len().is_none());
                (!may_go_on).then_some((start[0].into(), 1))
            }
            Self::Utf16(unit_of) => {
                const FIRST_OF_PAIR: std::ops::Range<u16> = 0xD800..0xDC00;
                let unit = unit_of(*start.first_chunk()?);
                // RISC OS has none of the characters that take two units.
                let length = if FIRST_OF_PAIR.contains(&unit) { LONGEST } else { 2 };
                (start.len() >= length).then_some((char::from_u32(unit.into()).unwrap_or('?'), length))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::InputEncoder;

    /// Whole and a byte at a time, which must agree.
    fn encoded(bytes: &[u8]) -> Vec<u8> {
        let mut encoder = InputEncoder::default();
        let mut pieces: Vec<u8> = bytes.chunks(1).flat_map(|byte| encoder.encode(byte, false)).collect();
        pieces.extend(encoder.encode(&[], true));
        assert_eq!(InputEncoder::default().encode(bytes, true), pieces);
        pieces
    }

    #[test]
    fn text_is_the_same_however_it_was_saved() {
        let text = "\u{FEFF}é…я😀\r\n\nb\rc";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes(), &little, &big] {
            assert_eq!(encoded(bytes), b"\xE9\x8C??\r\rb\rc");
        }
        assert_eq!(encoded(b"\xFFcaf\xE9\n\xC3"), b"\xFFcaf\xE9\r\xC3");
    }
}

//! The numbers of lines, as text and as they follow `GOTO`: in three bytes that look like no token and no line's end.

use super::token;

/// The highest number that a line may have. A higher one would begin with the byte that ends a program.
pub const LAST_LINE_NUMBER: u16 = 0xFEFF;

const LOW_BITS: u8 = 0x3F;
const HIGH_BITS: u8 = 0xC0;
const PRINTABLE: u8 = 0x40;
const SCRAMBLE: u8 = 0x54;

/// The number in the three bytes after [`token::LINE_NUMBER`].
pub fn decode_line_number(bytes: [u8; 3]) -> u16 {
    let [tops, low, high] = bytes;
    u16::from_le_bytes([((tops << 2) & HIGH_BITS) ^ low, (tops << 4) ^ high])
}

/// The three bytes that follow [`token::LINE_NUMBER`].
pub fn encode_line_number(number: u16) -> [u8; 3] {
    let [low, high] = number.to_le_bytes();
    let tops = ((low & HIGH_BITS) >> 2) | ((high & HIGH_BITS) >> 4);
    [tops ^ SCRAMBLE, (low & LOW_BITS) | PRINTABLE, (high & LOW_BITS) | PRINTABLE]
}

/// The number of the line that `tokens` starts by referring to.
pub(super) fn reference_at(tokens: &[u8]) -> Option<u16> {
    match *tokens {
        [token::LINE_NUMBER, tops, low, high, ..] => Some(decode_line_number([tops, low, high])),
        _ => None,
    }
}

/// The length of a reference to a line, with its token.
pub(super) const REFERENCE_LENGTH: usize = 4;

/// The line number that `digits` spell, if there are any and it is not too big.
pub(super) fn from_digits(digits: &[u8]) -> Option<u16> {
    let number: u16 = str::from_utf8(digits).ok()?.parse().ok()?;
    (number <= LAST_LINE_NUMBER).then_some(number)
}

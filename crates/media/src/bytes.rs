//! Little-endian numbers in byte strings.

/// The number in `width` bytes, at most four. Bytes past the end read as zero.
pub(crate) fn number(bytes: &[u8], offset: usize, width: usize) -> u32 {
    let field = bytes.get(offset..).unwrap_or_default().iter().take(width);
    field.rev().fold(0, |value, &byte| value << 8 | u32::from(byte))
}

pub(crate) fn word(bytes: &[u8], offset: usize) -> u32 {
    number(bytes, offset, 4)
}

pub(crate) fn set_number(bytes: &mut [u8], offset: usize, width: usize, value: u32) {
    bytes[offset..offset + width].copy_from_slice(&value.to_le_bytes()[..width]);
}

/// `length` bytes at `offset`, if they are all there.
pub(crate) fn slice(bytes: &[u8], offset: usize, length: usize) -> Option<&[u8]> {
    bytes.get(offset..)?.get(..length)
}

/// Fills a fixed field with a RISC OS string, then with `padding`.
pub(crate) fn set_field(field: &mut [u8], text: &str, padding: u8) {
    field.fill(padding);
    for (byte, character) in field.iter_mut().zip(text.chars()) {
        *byte = u8::try_from(character).unwrap_or(b'_');
    }
}

//! Strings and errors from the guest's memory, made safe to show.

use std::fmt::{self, Write};

use syracuse_machine::Machine;
use syracuse_riscos::charset;

/// As long as a command line or an error can be.
pub(super) const LONGEST: usize = 256;
/// Reading a device would not give text.
const DEVICES: std::ops::Range<u32> = 0x0300_0000..0x0340_0000;

pub(super) struct GuestError {
    pub number: u32,
    pub message: String,
}

/// Up to `most` bytes, before the first that ends them. There is none if the address is not memory.
pub(super) fn text_at(machine: &Machine, address: u32, most: usize, is_end: impl Fn(u8) -> bool) -> Option<Vec<u8>> {
    let byte_at = |address: u32| {
        let word = machine.peek(address & !3).filter(|_| !DEVICES.contains(&address))?;
        Some(word.to_le_bytes()[address as usize % 4])
    };
    byte_at(address)?;
    Some((address..).take(most).map_while(byte_at).take_while(|byte| !is_end(*byte)).collect())
}

/// A string that any control character ends, as most do.
pub(super) fn string_at(machine: &Machine, address: u32) -> Option<String> {
    text_at(machine, address, LONGEST, |byte| byte < b' ').map(|bytes| charset::text(&bytes))
}

/// The guest's characters in quotes, with escapes for those that do not print.
pub(super) fn quoted(text: &str) -> String {
    let mut shown = String::from('"');
    for code in charset::bytes(text) {
        match (code, charset::character_of(code)) {
            (b'\n', _) => shown.push_str("\\n"),
            (b'\r', _) => shown.push_str("\\r"),
            (b'"' | b'\\', _) => shown.extend(['\\', char::from(code)]),
            (_, Some(character)) => shown.push(character),
            (_, None) => _ = write!(shown, "\\x{code:02X}"),
        }
    }
    shown + if text.chars().count() >= LONGEST { "\"..." } else { "\"" }
}

impl GuestError {
    pub(super) fn at(machine: &Machine, block: u32) -> Self {
        let number = machine.peek(block).unwrap_or(0);
        Self { number, message: string_at(machine, block.wrapping_add(4)).unwrap_or_default() }
    }
}

impl fmt::Display for GuestError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "error &{:X} {}", self.number, quoted(&self.message))
    }
}

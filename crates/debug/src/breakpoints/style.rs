//! The ways in which `log` and `print` can show a word.

use syracuse_machine::Machine;
use syracuse_media::text::printable;
use syracuse_riscos::charset;

use crate::error::{Result, refuse};
use crate::inspect::unmapped;
use crate::symbols::Symbols;

/// A string is cut short here.
const LONGEST_STRING: u32 = 256;
/// Enough to tell any two values apart, down to 16 bits after the point.
const DECIMAL_PLACES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Style {
    /// `&0000ABCD`
    Word,
    Signed,
    Unsigned,
    Hex,
    Binary,
    Character,
    /// The text at the address, up to a control character.
    String,
    /// An address, with its label.
    Place,
    /// Signed, with this many bits after the point.
    Fixed(u32),
}

impl Style {
    pub(super) fn named(name: &str) -> Result<Self> {
        let fraction_bits = name.strip_prefix('f').and_then(|bits| bits.parse().ok()).filter(|bits| *bits <= u32::BITS);
        Ok(match (name, fraction_bits) {
            ("d", _) => Self::Signed,
            ("u", _) => Self::Unsigned,
            ("x", _) => Self::Hex,
            ("b", _) => Self::Binary,
            ("c", _) => Self::Character,
            ("s", _) => Self::String,
            ("a", _) => Self::Place,
            (_, Some(bits)) => Self::Fixed(bits),
            _ => refuse!("there is no style ':{name}': choose d, u, x, b, c, s, a, or f16 for 16 bits after the point"),
        })
    }

    pub(super) fn show(self, value: u32, machine: &Machine, symbols: &Symbols) -> Result<String> {
        Ok(match self {
            Self::Word => format!("&{value:08X}"),
            Self::Signed => value.cast_signed().to_string(),
            Self::Unsigned => value.to_string(),
            Self::Hex => format!("&{value:X}"),
            Self::Binary => format!("%{value:b}"),
            Self::Character => printable(&charset::text(&[value as u8])),
            Self::String => string_at(machine, value)?,
            Self::Place => symbols.place(value),
            Self::Fixed(bits) => {
                let number = f64::from(value.cast_signed()) / (1_u64 << bits) as f64;
                format!("{number:.DECIMAL_PLACES$}").trim_end_matches('0').trim_end_matches('.').to_owned()
            }
        })
    }
}

fn string_at(machine: &Machine, start: u32) -> Result<String> {
    let mut bytes = Vec::new();
    for address in (0..LONGEST_STRING).map(|offset| start.wrapping_add(offset)) {
        let mut byte = [0];
        if !machine.peek_bytes(address, &mut byte) {
            return Err(unmapped(address));
        } else if byte[0] < b' ' {
            return Ok(printable(&charset::text(&bytes)));
        }
        bytes.push(byte[0]);
    }
    Ok(printable(&charset::text(&bytes)) + "...")
}

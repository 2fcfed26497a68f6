//! RISC OS's character set: Latin-1, with Acorn's additions in the places of its upper controls.

/// RISC OS's characters, then the host's.
pub const ADDITIONS: (&str, &str) = (
    "\u{80}\u{81}\u{82}\u{85}\u{86}\u{8C}\u{8D}\u{8E}\u{8F}\u{90}\u{91}\u{92}\u{93}\u{94}\u{95}\u{96}\u{97}\u{98}\
     \u{99}\u{9A}\u{9B}\u{9C}\u{9D}\u{9E}\u{9F}",
    "€ŴŵŶŷ…™‰•‘’‹›“”„–—−Œœ†‡ﬁﬂ",
);

/// The code of a printable character on an Archimedes.
pub fn code_of(character: char) -> Option<u8> {
    // The euro came after the last of them.
    if character.is_control() || character == '€' {
        return None;
    }
    let added = ADDITIONS.1.chars().zip(ADDITIONS.0.chars()).find(|&(hosts, _)| hosts == character);
    u8::try_from(added.map_or(character, |(_, ours)| ours)).ok()
}

/// The host's character for a printable one of RISC OS's, if it has one. The reverse of [`code_of`].
pub fn character_of(code: u8) -> Option<char> {
    let added = ADDITIONS.0.chars().zip(ADDITIONS.1.chars()).find(|&(ours, _)| ours == char::from(code));
    Some(added.map_or(char::from(code), |(_, hosts)| hosts)).filter(|character| !character.is_control())
}

/// A guest's bytes as a `String`, each becoming the `char` of the same value.
pub fn text(bytes: &[u8]) -> String {
    bytes.iter().map(|&byte| char::from(byte)).collect()
}

/// The reverse of [`text`].
pub fn bytes(text: &str) -> Vec<u8> {
    text.chars().map(|character| u8::try_from(character).unwrap_or(b'?')).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn latin_1_and_acorns_additions_have_codes() {
        let codes = ['a', 'ß', 'ÿ', '…', 'œ', '€', '\u{85}', 'я'].map(code_of);
        assert_eq!(codes, [Some(97), Some(223), Some(255), Some(0x8C), Some(0x9B), None, None, None]);
    }
}

//! Numbers and names, as commands and symbol files spell them.

/// A decimal, `&hex`, `$hex` or `0xhex` number that fits in a word.
pub(crate) fn number(text: &str) -> Option<u32> {
    let (digits, radix) = ["&", "$", "0x", "0X"]
        .iter()
        .find_map(|prefix| text.strip_prefix(prefix))
        .map_or((text, 10), |digits| (digits, 16));
    u32::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))
}

pub(crate) fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || "_.$@".contains(character)
}

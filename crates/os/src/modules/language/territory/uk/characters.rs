//! The kinds of Latin-1's characters, their cases, and their order.

use std::sync::LazyLock;

use syracuse_kernel::{Os, Result};
use syracuse_riscos::charset;

use super::super::interface::error;
use super::give_constant;

// Territory_Collate's flags.
const IGNORE_CASE: u32 = 1;
const IGNORE_ACCENTS: u32 = 2;
const CYCLES_PER_CHARACTER: u32 = 30;
/// The N flag in R15.
const NEGATIVE: u32 = 1 << 31;

/// The order from the space on. Characters that are not here follow, in the order of their codes.
const ORDER: &str = " \u{A0}!\"#$%&'()*+,-\u{AD}./0123456789:;<=>?@AaÂâÄäÁáÀàÃãÅåÆæBbCcÇçDdÐðEeÊêËëÉéÈèFfﬁﬂGgHhIiÎîÏïÍíÌì\
    JjKkLlMmNnÑñOoÔôÖöÓóÒòÕõŒœØøPpQqRrSsßTtÞþUuÛûÜüÚúÙùVvWwŴŵXxYyŶŷÿÝýZz";

const ACCENTED: &str = "ŴŵŶŷÀÁÂÃÄÅÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝàáâãäåçèéêëìíîïñòóôõöøùúûüýÿ";
const UNACCENTED: &[u8] = b"WwYyAAAAAACEEEEIIIINOOOOOOUUUUYaaaaaaceeeeiiiinoooooouuuuyy";

/// Keys whose control codes are not simply their low bits.
const CONTROL_KEYS: &[u8] = b"!#$%&()*-0123456789";
const THEIR_CODES: [u8; 19] = [1, 3, 4, 5, 7, 9, 0, 8, 31, 0, 1, 0, 3, 4, 5, 30, 7, 8, 9];
const CONTROL_BITS: u8 = 0x1F;

/// Territory_CharacterPropertyTable's properties, by number.
const PROPERTIES: [fn(char) -> bool; 11] = [
    |it| it.is_ascii_control(),
    char::is_uppercase,
    is_small_letter,
    |it| it.is_uppercase() || is_small_letter(it),
    |it| !(it.is_control() || it.is_whitespace() || it.is_ascii_digit() || it.is_uppercase() || is_small_letter(it)),
    char::is_whitespace,
    |it| it.is_ascii_digit(),
    |it| it.is_ascii_hexdigit(),
    |it| ACCENTED.contains(it),
    // Every character flows in the direction of writing, and none against it.
    |_| true,
    |_| false,
];

fn is_small_letter(character: char) -> bool {
    character.is_lowercase() && !"ªµº".contains(character)
}

/// The Unicode character that a code stands for. The euro came later.
fn character(code: u8) -> char {
    let (codes, characters) = charset::ADDITIONS;
    let added = codes.chars().zip(characters.chars()).find(|&(it, _)| it == char::from(code));
    added.map(|(_, it)| it).filter(|&it| it != '€').unwrap_or(code.into())
}

pub fn lower(code: u8) -> u8 {
    character(code).to_lowercase().next().and_then(charset::code_of).unwrap_or(code)
}

pub fn upper(code: u8) -> u8 {
    match character(code) {
        'ÿ' => b'Y',
        small if small.to_uppercase().len() == 1 => small.to_uppercase().find_map(charset::code_of).unwrap_or(code),
        _ => code,
    }
}

pub fn plain(code: u8) -> u8 {
    let wanted = character(code);
    ACCENTED.chars().position(|it| it == wanted).map_or(code, |index| UNACCENTED[index])
}

/// What a key gives with Ctrl held down.
pub fn control(code: u8) -> u8 {
    if let Some(index) = CONTROL_KEYS.iter().position(|&key| key == code) {
        return THEIR_CODES[index];
    }
    match plain(code) {
        key @ (b'@'..=b'_' | b'a'..=b'}') if !"Øø".contains(character(code)) => key & CONTROL_BITS,
        _ => code,
    }
}

pub fn give_property_table(os: &mut Os) -> Result {
    let has = PROPERTIES.get(os.reg(1) as usize).ok_or_else(|| error("Unknown character property"))?;
    let mut table = [0; 32];
    for code in 0..=u8::MAX {
        table[usize::from(code / 8)] |= u8::from(has(character(code))) << (code % 8);
    }
    give_constant(os, &table)
}

/// Each code's place in the order.
static PLACES: LazyLock<[u8; 256]> = LazyLock::new(|| {
    let mut order: Vec<u8> = (0..b' ').chain(ORDER.chars().filter_map(charset::code_of)).collect();
    let mut others: Vec<u8> = (0..=u8::MAX).filter(|code| !order.contains(code)).collect();
    // The superscript one is moved to just before the two.
    others.sort_by_key(|&code| if character(code) == '¹' { (b'\xB1', 1) } else { (code, 0) });
    order.extend(others);
    let mut places = [0; 256];
    for (place, code) in (0..=u8::MAX).zip(order) {
        places[usize::from(code)] = place;
    }
    places
});

/// Gives the distance between the first characters that differ, and sets the flags by it.
pub fn collate(os: &mut Os) -> Result {
    let [_, mut first, mut second, flags, ..] = os.frame.r;
    let place = |code| {
        let code = if flags & IGNORE_ACCENTS != 0 { plain(code) } else { code };
        i32::from(PLACES[usize::from(if flags & IGNORE_CASE != 0 { lower(code) } else { code })])
    };
    let difference = loop {
        os.charge(CYCLES_PER_CHARACTER);
        let (a, b) = (os.read_byte(first)?, os.read_byte(second)?);
        let difference = if a == b { 0 } else { place(a) - place(b) };
        if difference != 0 || a == 0 {
            break difference;
        }
        (first, second) = (first + 1, second + 1);
    };
    os.set_reg(0, difference as u32);
    os.set_zero_flag(difference == 0);
    os.set_carry(difference >= 0);
    os.frame.link = os.frame.link & !NEGATIVE | difference as u32 & NEGATIVE;
    Ok(())
}

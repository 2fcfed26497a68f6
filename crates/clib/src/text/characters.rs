//! The classes of characters, and the routines of string.h that keep something.

use syracuse_kernel::{Calls, Result};

use crate::client::{Client, errno, routines, statics};

// The bits of `__ctype`.
const SPACE: u8 = 1;
const PUNCTUATION: u8 = 2;
const BLANK: u8 = 4;
const LOWER: u8 = 8;
const UPPER: u8 = 16;
const DIGIT: u8 = 32;
const CONTROL: u8 = 64;
const HEXADECIMAL_LETTER: u8 = 128;

/// Acorn's Latin-1 has three capitals of its own, each followed by its small letter.
const EXTRA_CAPITALS: [u8; 3] = [0x81, 0x85, 0x9A];

pub fn register(calls: &mut Calls) {
    routines! { calls,
        "change_case" => change_case,
        "strtok" => strtok,
        "strerror" => |client| client.answer_text(statics::ERROR_TEXT, &errno::message(client.reg(0))),
    }
}

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b'\t'..=b'\r' | b' ')
}

fn ascii_class(byte: u8) -> u8 {
    match byte {
        b' ' => SPACE | BLANK,
        _ if is_space(byte) => SPACE | CONTROL,
        _ if byte.is_ascii_control() => CONTROL,
        b'0'..=b'9' => DIGIT,
        b'A'..=b'F' => UPPER | HEXADECIMAL_LETTER,
        b'a'..=b'f' => LOWER | HEXADECIMAL_LETTER,
        b'G'..=b'Z' => UPPER,
        b'g'..=b'z' => LOWER,
        _ => PUNCTUATION,
    }
}

fn small_letter(capital: u8) -> Option<u8> {
    match char::from(capital) {
        'À'..='Ö' | 'Ø'..='Þ' => Some(capital + (b'a' - b'A')),
        _ => EXTRA_CAPITALS.contains(&capital).then(|| capital + 1),
    }
}

fn capital_letter(small: u8) -> Option<u8> {
    (0x80..small).find(|&capital| small_letter(capital) == Some(small))
}

fn latin_class(byte: u8) -> u8 {
    const LIGATURES: [u8; 2] = [0x9E, 0x9F];
    const FIRST_PUNCTUATION: u8 = 0x8C;
    match char::from(byte) {
        _ if small_letter(byte).is_some() => UPPER,
        _ if capital_letter(byte).is_some() || LIGATURES.contains(&byte) => LOWER,
        'ß' | 'ÿ' => LOWER,
        '\u{A0}' => SPACE,
        _ if byte >= FIRST_PUNCTUATION => PUNCTUATION,
        _ => 0,
    }
}

/// Fills in `__ctype`. In the C locale, nothing beyond ASCII is in any class.
pub fn write_classes(client: &mut Client, is_latin: bool) -> Result {
    let class = |byte: u8| match byte {
        _ if byte.is_ascii() => ascii_class(byte),
        _ if is_latin => latin_class(byte),
        _ => 0,
    };
    let table: Vec<u8> = (0..=u8::MAX).map(class).collect();
    client.os.write_bytes(client.address_of(statics::CTYPE)?, &table)
}

/// `toupper` or `tolower`, beyond ASCII.
fn change_case(client: &mut Client) -> Result {
    let [character, wants_capital] = client.args();
    let Ok(byte) = u8::try_from(character) else { return Ok(()) };
    if client.os.read_byte(client.address_of(statics::CTYPE)? + character)? == 0 {
        return Ok(());
    }
    let changed = if wants_capital != 0 { capital_letter(byte) } else { small_letter(byte) };
    client.answer(changed.unwrap_or(byte).into())
}

fn strtok(client: &mut Client) -> Result {
    let [string, separators] = client.args();
    let start = if string == 0 { client.load(statics::NEXT_TOKEN)? } else { string };
    if start == 0 {
        return client.answer(0);
    }
    let mut separates = [false; 256];
    client.string(separators)?.into_iter().for_each(|byte| separates[usize::from(byte)] = true);
    let token = start + client.string_while(start, |byte| separates[usize::from(byte)])?.len() as u32;
    let end = token + client.string_while(token, |byte| !separates[usize::from(byte)])?.len() as u32;
    client.charge(100, 50, (end - start) as usize);
    let is_last = client.os.read_byte(end)? == 0;
    if !is_last {
        client.os.write_byte(end, 0)?;
    }
    client.store(statics::NEXT_TOKEN, if is_last { 0 } else { end + 1 })?;
    client.answer(if token == end { 0 } else { token })
}

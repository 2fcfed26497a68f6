//! Reads a `.inf` file's line, and tells it from other text.
//!
//! The syntax alone cannot: any one word is a valid line, and so is `Add a face`. A line must also look the part.

use super::{EXACT_ACCESS, Inf, access};
use crate::files::entry::fold;
use crate::names;
use crate::text::{self, hexadecimal};

/// Before the name of a file from a cassette.
pub(super) const TAPE: &str = "TAPE";
/// Before the name of the cassette's next file, which ends the line.
const NEXT: &str = "NEXT";
const SPACES: [char; 2] = [' ', '\t'];
const ACCESS_PLACE: usize = 3;

pub(super) fn parse(bytes: &[u8], subject: &str) -> Option<Inf> {
    if bytes.len() as u64 > Inf::MAX_BYTES {
        return None;
    }
    // Zeros are only padding.
    let text = text::decode(bytes).replace('\0', "");
    let text = text.trim_ascii();
    let (first_line, later_lines) = text.split_once('\n').unwrap_or((text, ""));
    let first_line: String = first_line.chars().map(to_acorn_char).collect();
    let mut line = Line { rest: first_line.trim_ascii_end() };
    let mut inf = Inf::default();

    let is_tabbed = is_tabbed_form(&first_line);
    let is_from_tape = line.peek() == TAPE && !is_tabbed;
    if is_from_tape {
        line.word();
    }
    let is_quoted = line.peek().starts_with('"');
    let name = line.string()?;
    if is_from_tape {
        // A cassette has no directories.
        inf.name = name.replace('.', "/");
    } else {
        (inf.directory, inf.name) = split_name(&name, subject);
    }

    let fields = line.numbers_and_access(&mut inf);
    line.extras(&mut inf)?;
    if fields.letters.contains('/') {
        // This form has every bit, so nothing is implied.
        if inf.access.is_some_and(access::could_be_dfs) && inf.extra(EXACT_ACCESS).is_none() {
            inf.add_extra(EXACT_ACCESS, "1");
        }
        // Syracuse once wrote it, and did not change the name in it when the file was renamed.
        if is_tabbed {
            inf.name.clear();
        }
    }

    let remark = if line.peek() == NEXT { "" } else { line.rest.trim_ascii() };
    for kept in [remark, later_lines].into_iter().filter(|kept| !kept.is_empty()) {
        // The specification allows no other control characters.
        inf.later_lines.extend(kept.chars().filter(|c| !c.is_ascii_control() || "\t\n".contains(*c)));
        inf.later_lines += "\n";
    }

    let is_acorn_name = is_quoted || is_from_tape || inf.is_root() || inf.directory.contains('$');
    let is_subject = inf.name().is_some_and(|name| is_same_name(&name, subject));
    let has_upper_case_key = inf.extras.iter().any(|(key, _)| *key == key.to_ascii_uppercase());
    let is_marked = is_acorn_name || is_subject || has_upper_case_key;
    let looks_the_part = match fields.addresses[..] {
        [load, exec] if load.len() >= 6 && exec.len() >= 6 => true,
        _ if !remark.is_empty() => false,
        [load, exec] if is_like_address(load) && is_like_address(exec) => true,
        _ if !later_lines.is_empty() => is_acorn_name && !is_quoted,
        [load, exec] => is_marked || has_digit(load) && has_digit(exec),
        [load] => is_acorn_name || is_like_address(load),
        _ => is_marked || is_like_access(fields.letters),
    };

    // People write decimal numbers after a word, as in `Size 640 480`, so those need more in their favour.
    let is_disc_name = is_from_tape || inf.is_root() || inf.directory.contains('$');
    let is_beyond_doubt = is_disc_name || has_upper_case_key || fields.has_hexadecimal || !fields.letters.is_empty();
    let is_like_program = inf.addresses.is_some_and(is_like_program);
    let is_not_prose = match fields.addresses[..] {
        [] => true,
        _ if is_beyond_doubt => true,
        [_, _] if !remark.is_empty() || !later_lines.is_empty() => is_subject && is_like_program,
        [load, exec] => is_subject || is_quoted || is_like_program || load.len() == 8 && exec.len() == 8,
        _ => false,
    };
    (looks_the_part && is_not_prose).then_some(inf)
}

/// A program loads at the start of a page, and is not entered below that.
fn is_like_program((load, exec): (u32, u32)) -> bool {
    load.is_multiple_of(0x100) && (exec >= load || exec == 0)
}

/// Whether no one would write this number in decimal.
fn is_plainly_hexadecimal(field: &str) -> bool {
    let is_padded = field.starts_with('0') && field.len() >= 6 && field.len().is_multiple_of(2);
    is_padded || field.len() >= 3 && !field.bytes().all(|digit| digit.is_ascii_digit())
}

/// An editor on the host may have saved one of Acorn's own characters in Unicode.
fn to_acorn_char(c: char) -> char {
    if u8::try_from(c).is_ok() { c } else { names::from_host(&c.to_string()).0.chars().next().unwrap_or('_') }
}

/// A name, a tab, and two addresses in full. In this form even `TAPE` is only a name.
fn is_tabbed_form(line: &str) -> bool {
    let Some((name, rest)) = line.split_once('\t') else { return false };
    let is_full_address = |field: &&str| field.len() == 8 && hexadecimal(field).is_some();
    !name.contains(' ') && rest.split(' ').take(2).filter(is_full_address).count() == 2
}

/// Parts `$.Games.Elite` into `$.Games.` and `Elite`. The dot in `Elite.bas` is more likely a part of the name.
fn split_name(name: &str, subject: &str) -> (String, String) {
    let Some((directory, leaf)) = name.rsplit_once('.') else { return (String::new(), name.to_owned()) };
    let is_dfs_directory = directory.chars().count() == 1;
    if is_dfs_directory || directory.starts_with(['$', ':']) || is_same_name(leaf, subject) {
        (format!("{directory}."), leaf.to_owned())
    } else {
        (String::new(), name.to_owned())
    }
}

fn is_same_name(name: &str, host_name: &str) -> bool {
    fold(name) == fold(&names::from_host(host_name).0)
}

fn has_digit(field: &str) -> bool {
    field.contains(|c: char| c.is_ascii_digit())
}

/// Unlike the number in `Chapter 1`, or the word in `Nice face`.
fn is_like_address(field: &str) -> bool {
    field == "0" || field.len() >= 6 || field.len() >= 3 && has_digit(field)
}

/// Unlike `red` or `Ed`: a word made of these letters needs an `e`.
fn is_like_access(letters: &str) -> bool {
    letters.len() == 1 || letters == "Locked" || !letters.is_empty() && !letters.contains('e')
}

fn number(field: &str) -> Option<u32> {
    let digits = ["&", "0x", "0X"].iter().find_map(|prefix| field.strip_prefix(prefix)).unwrap_or(field);
    let is_hexadecimal = digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    // Any number of digits is allowed, and tools with wider integers extend the sign.
    is_hexadecimal.then(|| hexadecimal(&digits[digits.len().saturating_sub(8)..]))?
}

fn address(field: &str) -> Option<u32> {
    let value = number(field)?;
    let digits = field.trim_start_matches('&').trim_start_matches("0x").len();
    // DFS prints the I/O processor's &FFFFxxxx in six digits.
    Some(if digits == 6 && value >> 16 == 0xFF { value | 0xFF00_0000 } else { value })
}

/// Some fields as they were written.
#[derive(Default)]
struct Fields<'a> {
    addresses: Vec<&'a str>,
    letters: &'a str,
    /// Whether any number is plainly so.
    has_hexadecimal: bool,
}

/// What is left to read.
struct Line<'a> {
    rest: &'a str,
}

impl<'a> Line<'a> {
    /// The next run of anything but spaces. It is empty at the end of the line.
    fn peek(&self) -> &'a str {
        self.rest.trim_start_matches(SPACES).split(SPACES).next().unwrap_or_default()
    }

    fn word(&mut self) -> &'a str {
        let word = self.peek();
        self.rest = &self.rest.trim_start_matches(SPACES)[word.len()..];
        word
    }

    /// A word, or anything between quotes, where `%XX` stands for a byte.
    fn string(&mut self) -> Option<String> {
        let Some(opened) = self.rest.trim_start_matches(SPACES).strip_prefix('"') else {
            return Some(self.word().to_owned()).filter(|word| !word.is_empty());
        };
        let (quoted, rest) = opened.split_once('"')?;
        self.rest = rest;
        let mut pieces = quoted.split('%');
        let mut string = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece.get(..2).and_then(hexadecimal) {
                Some(byte) => {
                    string.push(char::from(byte as u8));
                    string += &piece[2..];
                }
                None => {
                    string.push('%');
                    string += piece;
                }
            }
        }
        Some(string)
    }

    /// The numbers have their meaning from their place. Letters for the access may come early, and skip the rest.
    fn numbers_and_access(&mut self, inf: &mut Inf) -> Fields<'a> {
        let mut fields = Fields::default();
        let mut place = 0;
        while !self.peek().is_empty() {
            let field = self.peek();
            // `D` and `E` could be either.
            let favours_letters = field.len() == 1 && (place == 0 || place == ACCESS_PLACE);
            let may_be_letters = place <= ACCESS_PLACE && (favours_letters || number(field).is_none());
            if let Some(access) = access::from_letters(field).filter(|_| may_be_letters) {
                inf.access = Some(access);
                fields.letters = field;
                place = ACCESS_PLACE;
            } else if let Some(value) = number(field) {
                fields.has_hexadecimal |= is_plainly_hexadecimal(field);
                match place {
                    0 | 1 => fields.addresses.push(field),
                    2 => inf.length = Some(value),
                    ACCESS_PLACE => inf.access = Some(value as u8),
                    _ => inf.later_numbers.push(field.to_owned()),
                }
            } else {
                break;
            }
            self.word();
            place += 1;
        }
        let load = fields.addresses.first().and_then(|field| address(field));
        let exec = fields.addresses.last().and_then(|field| address(field));
        inf.addresses = load.zip(exec);
        fields
    }

    /// Reads `KEY=value` fields for as long as there are any. None if a quote is left open.
    fn extras(&mut self, inf: &mut Inf) -> Option<()> {
        let is_key = |key: &str| !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        while let Some((key, start_of_value)) = self.peek().split_once('=').filter(|(key, _)| is_key(key)) {
            self.rest = &self.rest.trim_start_matches(SPACES)[key.len() + 1..];
            // An early tool wrote `CRC= 1234`.
            let is_spaced_crc = key == "CRC" && !self.rest.starts_with("  ") && number(self.peek()).is_some();
            let value = if start_of_value.is_empty() && !is_spaced_crc { String::new() } else { self.string()? };
            inf.add_extra(key, &value);
        }
        Some(())
    }
}

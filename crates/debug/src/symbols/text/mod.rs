//! Symbols in text, of whatever kind its content shows it to be.

mod list;
mod listing;
mod maps;
mod nm;
mod ours;
mod vasm;

use super::Symbols;
use crate::syntax::is_name_character;

pub(super) fn parse(text: &str) -> Result<Symbols, String> {
    let starts_a_line = |start| text.lines().any(|line| line.trim_start().starts_with(start));
    if ours::is_listing(text) {
        ours::parse(text)
    } else if ["Source: \"", "Symbols by name:", "Symbols by value:"].into_iter().any(starts_a_line) {
        vasm::wide::parse(text)
    } else if starts_a_line("F00:0001") {
        vasm::old_style::parse(text)
    } else if starts_a_line(maps::VLINK_HEADING) {
        maps::parse_vlink(text)
    } else if starts_a_line(maps::GNU_HEADING) {
        Ok(maps::parse_gnu(text))
    } else if nm::is_output(text) {
        nm::parse(text)
    } else {
        list::parse(text)
    }
}

fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| !first.is_ascii_digit() && first != '$') && word.chars().all(is_name_character)
}

/// Hexadecimal digits with no prefix.
fn hex(digits: &str) -> Option<u32> {
    u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

/// The same, as wide as a column of 32-bit or 64-bit addresses.
fn hex_word(digits: &str) -> Option<u32> {
    hex(digits).filter(|_| matches!(digits.len(), 8 | 16))
}

/// The first word, and all that follows it.
fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()))
}

/// A complaint about the line with this index.
fn bad_line(index: usize, line: &str, what: &str) -> String {
    const MOST_QUOTED: usize = 60;
    let shown: String = line.trim().chars().take(MOST_QUOTED).collect();
    format!("line {} ('{shown}') {what}", index + 1)
}

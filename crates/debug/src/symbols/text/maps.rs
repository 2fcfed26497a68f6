//! The maps that linkers write: `vlink -M` and `ld -Map`.

use syracuse_media::text::printable;

use super::nm::without_parameters;
use super::words::{bad_line, hex, is_name, split_word};
use crate::symbols::Symbols;
use crate::symbols::model::sections::Linked;
use crate::syntax::number;

pub(super) const VLINK_HEADING: &str = "Section mapping (numbers in hex):";
pub(super) const GNU_HEADING: &str = "Linker script and memory map";

fn add_part(symbols: &mut Symbols, section: &str, start: u32, end: u32) {
    if start < end {
        symbols.linked.push(Linked { name: printable(section), range: start..end, is_one_part: true });
    }
}

pub(super) fn parse_vlink(text: &str) -> Result<Symbols, String> {
    let mut symbols = Symbols::default();
    let mut is_in_symbols = false;
    for (index, line) in text.lines().map(str::trim).enumerate().skip_while(|(_, line)| *line != VLINK_HEADING).skip(1)
    {
        let is_heading = line.ends_with(':');
        is_in_symbols |= is_heading;
        let is_sound = match line.split_whitespace().nth(1) {
            Some("-") => vlink_part(&mut symbols, line),
            _ if is_in_symbols && !is_heading && !line.is_empty() => vlink_symbol(&mut symbols, line),
            _ => Some(()),
        };
        is_sound.ok_or_else(|| bad_line(index, line, "is not part of vlink's map; link the program again"))?;
    }
    Ok(symbols)
}

/// `00008000 - 0000804c main.o(.text)`
fn vlink_part(symbols: &mut Symbols, line: &str) -> Option<()> {
    let (start, rest) = split_word(line);
    let (end, object) = split_word(split_word(rest).1);
    add_part(symbols, object.strip_suffix(')')?.rsplit_once('(')?.1, hex(start)?, hex(end)?);
    Some(())
}

/// `0x00008000 Start: global reloc, size 0`, or from older versions `Start: global reloc, value 0x8000, size 0`.
fn vlink_symbol(symbols: &mut Symbols, line: &str) -> Option<()> {
    let (head, details) = line.rsplit_once(':')?;
    let details: Vec<_> = details.split([' ', '\t', ',']).filter(|word| !word.is_empty()).collect();
    let has = |word| details.contains(&word);
    let after = |key| details.iter().skip_while(|word| **word != key).nth(1).copied();
    if has("alignment") || has("referencing") {
        return Some(());
    }
    let (value, name) = after("value").map_or_else(|| split_word(head), |value| (value, head));
    let (value, name) = (u64::from_str_radix(value.strip_prefix("0x")?, 16).ok()? as u32, name.trim());
    let size = after("size")?.parse().ok()?;
    match () {
        () if !is_name(name) || has("file") || has("section") => {}
        () if has("abs") => symbols.add_constant(name, value),
        () if has("local") => symbols.add_local_label(name, value, size),
        () => symbols.add_sized_label(name, value, size),
    }
    Some(())
}

/// Most of the map repeats the linker's script, so a line that is not understood is no mistake.
pub(super) fn parse_gnu(text: &str) -> Symbols {
    let mut symbols = Symbols::default();
    let lines = text.lines().skip_while(|line| line.trim() != GNU_HEADING);
    // A long name has a line to itself, and its address and size are on the next.
    let mut section = "";
    for line in lines.take_while(|line| !line.starts_with("OUTPUT(")).filter(|line| !line.trim().is_empty()) {
        let mut rest = line;
        if !line.trim_start().starts_with("0x") {
            (section, rest) = split_word(line);
        }
        let (address, rest) = split_word(rest);
        let Some(address) = number(address).filter(|_| address.starts_with("0x")) else { continue };
        let (second, after_second) = split_word(rest);
        match number(second) {
            Some(_) if after_second.trim().is_empty() => {}
            Some(size) => add_part(&mut symbols, section, address, address.saturating_add(size)),
            None => gnu_symbol(&mut symbols, address, rest.trim()),
        }
    }
    symbols
}

/// `name`, `name = expression` or `PROVIDE (name = expression)`.
fn gnu_symbol(symbols: &mut Symbols, value: u32, text: &str) {
    let text = text.strip_prefix("PROVIDE (").and_then(|text| text.strip_suffix(')')).unwrap_or(text);
    match text.split_once(" = ") {
        Some((name, _)) if name == "." || !is_name(name) => {}
        Some((name, ".")) => symbols.add_label(name, value),
        Some((name, _)) => symbols.add_constant(name, value),
        None if text.starts_with("ASSERT") => {}
        None => symbols.add_label(without_parameters(text), value),
    }
}

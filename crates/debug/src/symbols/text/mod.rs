//! Symbols in text, of whatever kind its content shows it to be.

mod list;
mod listing;
mod maps;
mod nm;
mod ours;
mod vasm;
mod words;

use super::Symbols;

/// From `objdump -t`, `objdump -d`, `readelf -s` and `as -al`. Some of their lines would pass for `nm`'s.
const DUMP_HEADINGS: [&str; 4] = ["SYMBOL TABLE:", "Disassembly of section ", "Symbol table '", "ARM GAS "];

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
    } else if DUMP_HEADINGS.into_iter().any(starts_a_line) {
        Err("it is a dump or a listing from GNU's tools; load the linked ELF file, built with -g for its source".into())
    } else if nm::is_output(text) {
        nm::parse(text)
    } else {
        list::parse(text)
    }
}

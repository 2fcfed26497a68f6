//! The style of listing that vasm writes unless it is told otherwise.

use super::expansion::Origin;
use super::{DAMAGED, FAILED, Reader, add_lone_symbol};
use crate::symbols::Symbols;
use crate::symbols::text::words::{bad_line, hex, hex_word, is_name, split_word};

pub fn parse(text: &str) -> Result<Symbols, String> {
    let mut reader = Reader::default();
    let has_names = text.lines().any(|line| line.trim() == "Symbols by name:");
    let mut part = "Source:";
    for (index, line) in text.lines().enumerate() {
        let (first, rest) = split_word(line);
        if let Some(next) = heading(first, rest) {
            part = next;
            if part == "Source:" {
                reader.file = Some(reader.symbols.add_file(rest.trim().trim_matches('"')));
            }
            continue;
        }
        let is_sound = match (first, part) {
            ("", _) => Some(()),
            (_, "Sections:") => reader.section_line(first, rest),
            (_, "Source:") if first.starts_with("^-ERROR") => return Err(bad_line(index, line, FAILED)),
            (_, "Source:") => reader.wide_line(line)?,
            (_, "name:") => reader.symbol_line(first, split_word(rest).0),
            // That part does not tell labels from constants and offsets, so it serves only if it is all there is.
            _ if has_names => Some(()),
            _ => hex(first).map(|value| reader.symbols.add_label(split_word(rest).0, value)),
        };
        is_sound.ok_or_else(|| bad_line(index, line, DAMAGED))?;
    }
    Ok(reader.finish())
}

/// The last word of a line that starts a part of the listing, less any file's name.
fn heading<'a>(first: &'a str, rest: &'a str) -> Option<&'a str> {
    match (first, split_word(rest)) {
        ("Sections:" | "Source:", _) => Some(first),
        ("Symbols" | "Labels", ("by", order)) => Some(order.trim()),
        _ => None,
    }
}

impl Reader {
    /// `00: ".text" (0-4C)`
    fn section_line(&mut self, key: &str, rest: &str) -> Option<()> {
        let (name, range) = rest.trim().strip_suffix(')')?.rsplit_once('(')?;
        let (start, end) = range.split_once('-')?;
        self.add_section(hex(key.strip_suffix(':')?)?, name.trim().trim_matches('"'), Some(hex(start)?..hex(end)?));
        Some(())
    }

    /// `00:00008000 00542DE9   636:  STMFD ...`, or either half of that alone.
    fn wide_line(&mut self, line: &str) -> Result<Option<()>, String> {
        let (first, after_first) = split_word(line);
        let start = first.split_once(':').and_then(|(section, address)| Some((hex(section)?, hex_word(address)?)));
        let (digits, rest) = if start.is_some() { split_word(after_first) } else { ("", line) };
        let (numbered, text) = split_word(rest);
        // M and R in place of the colon mark the lines of a macro and of a repeat.
        let origin = [(':', Origin::File), ('M', Origin::Macro), ('R', Origin::Repeat)];
        let origin =
            origin.into_iter().find_map(|(mark, origin)| Some((origin, numbered.strip_suffix(mark)?.parse().ok()?)));
        match origin {
            Some((origin, number)) => self.line(origin, number, text.strip_prefix(' ').unwrap_or(text))?,
            None if start.is_some() && !numbered.is_empty() => return Ok(None),
            None => {}
        }
        let Some((section, address)) = start else { return Ok(Some(())) };
        if digits == "*" {
            self.made.last_mut().into_iter().for_each(|made| made.is_open_ended = true);
            return Ok(Some(()));
        }
        let pairs = (0..digits.len()).step_by(2).map(|at| digits.get(at..at + 2).unwrap_or("odd"));
        Ok(self.bytes(section, address, pairs))
    }

    /// `Name 00:00000040`
    fn symbol_line(&mut self, name: &str, value: &str) -> Option<()> {
        self.has_imports |= matches!(value, "external" | "COM");
        // The rest are imports, and the hidden names of local labels.
        let Some((kind, digits)) = value.split_once(':').filter(|_| is_name(name)) else { return Some(()) };
        match hex(kind).filter(|section| kind.len() > 1 && self.section_ends.contains_key(section)) {
            Some(section) => self.add_label(name, section, hex(digits)?),
            None => add_lone_symbol(&mut self.symbols, name, value)?,
        }
        Some(())
    }
}

//! The listings of earlier versions of vasm, and of `-Lfmt=old`.

use std::collections::HashMap;

use super::expansion::Origin;
use super::{DAMAGED, FAILED, Reader};
use crate::symbols::Symbols;
use crate::symbols::text::words::{bad_line, hex, is_name, split_word};
use crate::syntax::number;

/// Its lines name sources and sections by numbers, which are explained at the end.
pub fn parse(text: &str) -> Result<Symbols, String> {
    let part = |heading| {
        let lines = text.lines().map(str::trim).skip_while(move |line| *line != heading).skip(1);
        lines.take_while(|line| !["Sources:", "Symbols:"].contains(line)).map(split_word)
    };
    let mut reader = Reader::default();
    let mut sections = HashMap::new();
    for (key, name) in part("Sections:") {
        if let Some(section) = key.strip_prefix('S').and_then(|digits| digits.parse().ok()) {
            reader.add_section(section, name.trim(), None);
            sections.insert(name.trim(), section);
        }
    }
    let names: HashMap<_, _> = part("Sources:").map(|(key, name)| (key, name.trim())).collect();
    if names.is_empty() {
        return Err("it ends before its list of sources; make the listing again".into());
    }
    let mut origins = HashMap::new();
    for (index, line) in text.lines().enumerate().take_while(|(_, line)| line.trim() != "Sections:") {
        let (first, rest) = split_word(line);
        let Some((key, number)) = first.split_once(':') else { continue };
        let is_sound = match names.get(key) {
            Some(_) if rest.starts_with(" E") => return Err(bad_line(index, line, FAILED)),
            Some(name) => {
                let origin = *origins.entry(key).or_insert_with(|| reader.origin_of(name));
                reader.old_line(origin, name, number, rest)?
            }
            None if key.starts_with('S') => reader.old_bytes(&key[1..], number.trim_end_matches(':'), rest),
            None => Some(()),
        };
        is_sound.ok_or_else(|| bad_line(index, line, DAMAGED))?;
    }
    part("Symbols:").for_each(|(name, rest)| _ = reader.old_symbol(name, rest, &sections));
    Ok(reader.finish())
}

impl Reader {
    fn origin_of(&self, source: &str) -> Origin {
        match source.starts_with("REPEAT:") {
            true => Origin::Repeat,
            false if self.expansion.may_call(source) => Origin::Macro,
            false => Origin::File,
        }
    }

    /// What follows the source's key in `F00:0007       text`.
    fn old_line(&mut self, origin: Origin, source: &str, number: &str, rest: &str) -> Result<Option<()>, String> {
        const ERROR_COLUMN: &str = "       ";
        let Ok(number) = number.parse() else { return Ok(None) };
        if origin == Origin::File {
            self.file = Some(self.symbols.add_file(source));
        }
        self.line(origin, number, rest.strip_prefix(ERROR_COLUMN).unwrap_or(rest)).map(Some)
    }

    /// The parts of `S01:00000000:  00 00 A0 E3 [R]`.
    fn old_bytes(&mut self, section: &str, address: &str, bytes: &str) -> Option<()> {
        self.has_imports |= bytes.contains("[R]");
        self.bytes(section.parse().ok()?, hex(address)?, bytes.split_whitespace().filter(|word| *word != "[R]"))
    }

    /// `Name LAB (0x40) sec=.text`, or `Name EXPR(32768=0x8000) ABS`.
    fn old_symbol(&mut self, name: &str, rest: &str, sections: &HashMap<&str, u32>) -> Option<()> {
        let has = |flag| rest.split_whitespace().any(|word| word == flag);
        let (kind, value) = rest.split_once('(').filter(|_| is_name(name) && !has("INTERNAL"))?;
        let value = value.split_once(')')?.0.rsplit('=').next()?;
        let value = number(value).or_else(|| value.parse().ok().map(i32::cast_unsigned))?;
        match kind.trim() {
            "LAB" | "EXPR" if has("ABS") => self.symbols.add_label(name, value),
            "LAB" => self.add_label(name, *sections.get(rest.split_once("sec=")?.1.trim())?, value),
            "EXPR" => self.symbols.add_constant(name, value),
            _ => {}
        }
        Some(())
    }
}

//! Symbols in text: vasm's listings, our assembler's, and lists of names and values.

use super::Symbols;
use crate::syntax::{is_name_character, number};

pub(super) fn parse(text: &str) -> Result<Symbols, String> {
    let starts_a_line = |start| text.lines().any(|line| line.trim_start().starts_with(start));
    if starts_a_line("Source: \"") || starts_a_line("Symbols by name:") || starts_a_line("Symbols by value:") {
        Ok(vasm_listing(text))
    } else if starts_a_line("; file ") && text.lines().any(|line| matches!(our_line(line), Some((Some(_), ..)))) {
        Ok(our_listing(text))
    } else {
        list(text)
    }
}

fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| !first.is_ascii_digit() && first != '$') && word.chars().all(is_name_character)
}

fn hex_word(digits: &str) -> Option<u32> {
    u32::from_str_radix(digits, 16).ok().filter(|_| matches!(digits.len(), 8 | 16))
}

/// The first word, and all that follows it.
fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()))
}

/// vasm writes a label's value as `A:00008000` or `00:00008000`, and a constant's as `E:` or `S:`.
fn add_vasm_symbol(symbols: &mut Symbols, name: &str, value: &str) -> Option<()> {
    let (kind, digits) = value.split_once(':')?;
    let value = hex_word(digits).filter(|_| is_name(name))?;
    if matches!(kind, "E" | "S") {
        symbols.add_constant(name, value)
    } else {
        symbols.add_label(name, value)
    }
    Some(())
}

fn vasm_listing(text: &str) -> Symbols {
    let mut symbols = Symbols::default();
    let mut part = "Source:";
    for line in text.lines() {
        let (first, rest) = split_word(line);
        let second = split_word(rest).0;
        match (first, part) {
            ("Sections:" | "Source:", _) => part = first,
            ("Symbols", _) if second == "by" => part = split_word(split_word(rest).1).0,
            (_, "Source:") => _ = vasm_source_line(&mut symbols, line),
            (_, "name:") => _ = add_vasm_symbol(&mut symbols, first, second),
            (_, "value:") => match hex_word(first) {
                Some(value) if is_name(second) && !symbols.values.contains_key(second) => {
                    symbols.add_label(second, value)
                }
                _ => {}
            },
            _ => {}
        }
    }
    symbols
}

/// `00:00008000 00542DE9   636:  STMFD ...`, or the same from the line number on.
fn vasm_source_line(symbols: &mut Symbols, line: &str) -> Option<()> {
    let (first, rest) = split_word(line);
    let address = first.split_once(':').and_then(|(_, digits)| hex_word(digits));
    let (number, text) = if address.is_some() { split_word(split_word(rest).1) } else { (first, rest) };
    // M and R in place of the colon mark the lines of a macro and of a repetition.
    let number = number.strip_suffix([':', 'M', 'R'])?.parse().ok()?;
    symbols.add_line(address, number, text.strip_prefix(' ').unwrap_or(text));
    Some(())
}

/// `00008000 E92D5400   12 source`, with the first two columns blank where nothing was assembled.
fn our_line(line: &str) -> Option<(Option<u32>, u32, &str)> {
    let (first, rest) = split_word(line);
    let address = hex_word(first);
    let (number, text) = if address.is_some() { split_word(split_word(rest).1) } else { (first, rest) };
    Some((address, number.parse().ok()?, text.strip_prefix(' ').unwrap_or(text)))
}

fn our_listing(text: &str) -> Symbols {
    let mut symbols = Symbols::default();
    let mut waiting = Vec::new();
    let (mut file, mut texts) = (0, vec![Vec::new()]);
    for line in text.lines() {
        if line.trim_start().starts_with("; file ") {
            symbols.add_line(None, 0, line.trim_start());
            file = symbols.add_file(&line.trim()["; file".len()..].trim());
            texts.resize(symbols.files().len(), Vec::new());
        }
        let Some((address, number, source)) = our_line(line) else { continue };
        symbols.add_line(address, number, source);
        if (1..1 << 20).contains(&number) {
            let lines: &mut Vec<String> = &mut texts[file];
            lines.resize(lines.len().max(number as usize), String::new());
            lines[number as usize - 1] = syracuse_media::text::printable(&source.replace('\t', "    "));
        }
        if let Some(address) = address {
            symbols.add_code(address..address.saturating_add(4), super::SourcePlace { file, line: number }, true);
        }
        // A label is the first word of a line that assembles something, or stands alone before one.
        let (word, rest) = split_word(source.split(';').next().unwrap_or_default());
        let name = word.trim_start_matches('.').trim_end_matches(':');
        let marked = name != word || !source.starts_with(char::is_whitespace);
        let alone = rest.trim().is_empty() || rest.trim().eq_ignore_ascii_case("ROUT");
        if marked && is_name(name) && (alone || address.is_some()) {
            waiting.push(name);
        }
        if let Some(address) = address {
            waiting.drain(..).for_each(|name| symbols.add_label(name, address));
        }
    }
    symbols.source.files.iter_mut().zip(texts).for_each(|(file, lines)| file.lines = lines.into());
    symbols
}

/// One symbol a line. Headings may come before the first; after it, a line that cannot be read is a mistake.
fn list(text: &str) -> Result<Symbols, String> {
    let mut symbols = Symbols::default();
    for (index, line) in text.lines().enumerate() {
        let comment = [";", "#", "//"].iter().filter_map(|mark| line.find(mark)).min().unwrap_or(line.len());
        let (entry, comment) = line.split_at(comment);
        let words: Vec<&str> = entry
            .split(|character: char| character.is_whitespace() || "=,".contains(character))
            .map(|word| word.trim_end_matches(':').trim_matches('"'))
            .filter(|word| !word.is_empty() && !["equ", ".equ", ".set", "*"].contains(&&*word.to_ascii_lowercase()))
            .collect();
        let is_constant = comment.trim_start_matches([';', '#']).trim().eq_ignore_ascii_case("constant");
        let heading = symbols.values.is_empty() && !entry.contains('=');
        if !words.is_empty() && add_entry(&mut symbols, &words, entry.contains('='), is_constant).is_none() && !heading
        {
            let shown: String = line.trim().chars().take(60).collect();
            return Err(format!("line {} ('{shown}') is not a symbol; write 'name = &8000'", index + 1));
        }
    }
    Ok(symbols)
}

fn add_entry(symbols: &mut Symbols, words: &[&str], assigned: bool, is_constant: bool) -> Option<()> {
    // Eight digits with no prefix are a column of hexadecimal, unless they are assigned and could be decimal.
    let value_of = |word: &str| match (word.strip_prefix('-'), hex_word(word)) {
        (Some(magnitude), _) => number(magnitude).map(u32::wrapping_neg),
        (_, Some(hex)) if !assigned || word.starts_with('0') => Some(hex),
        (_, hex) => number(word).or(hex),
    };
    let (name, value, is_constant) = match *words {
        [name, value] if value.contains(':') => return add_vasm_symbol(symbols, name, value),
        [name, value] if is_name(name) && value_of(value).is_some() => (name, value_of(value)?, is_constant),
        ["U" | "w", _] | [_, _, "$a" | "$d"] if !assigned => return Some(()),
        [value, name] if is_name(name) && !assigned => (name, value_of(value)?, is_constant),
        // What nm prints; its undefined and mapping symbols were passed over above.
        [value, kind, name] if kind.len() == 1 && is_name(name) => (name, hex_word(value)?, matches!(kind, "a" | "A")),
        _ => return None,
    };
    if is_constant {
        symbols.add_constant(name, value)
    } else {
        symbols.add_label(name, value)
    }
    Some(())
}

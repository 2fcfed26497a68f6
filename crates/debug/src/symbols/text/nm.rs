//! What `nm` prints, in its BSD, POSIX and System V formats.

use super::list;
use super::words::{bad_line, hex, split_word};
use crate::symbols::Symbols;

const OF_AN_OBJECT: &str = "it is of an object file, whose symbols are offsets; run nm on the linked program";

struct Entry<'a> {
    name: &'a str,
    /// nm's letter: `T` for code, `A` for a constant... A small one is local.
    kind: char,
    /// Blank for a symbol that is only imported.
    digits: &'a str,
    size: u32,
}

pub(super) fn is_output(text: &str) -> bool {
    text.lines().filter_map(entry).any(|entry| !entry.digits.is_empty())
}

pub(super) fn parse(text: &str) -> Result<Symbols, String> {
    let mut entries = Vec::new();
    // Lines such as `name = &8000` that have been added to it. The rest are left blank, to keep their numbers.
    let mut additions = String::new();
    for (index, line) in text.lines().enumerate() {
        let heading = line.trim().strip_suffix(':').filter(|_| entry(line).is_none());
        if heading.is_some_and(|file| file.trim_end_matches(']').ends_with(".o")) {
            return Err(OF_AN_OBJECT.into());
        }
        let is_filler = heading.is_some() || line.trim().is_empty() || line.trim_start().starts_with([';', '#']);
        match entry(line) {
            _ if is_filler => {}
            Some(entry) => entries.push(entry),
            None if list::is_entry(line) => additions += line,
            None if entries.is_empty() || split_word(line).0 == "Name" => {}
            None => return Err(bad_line(index, line, "is not as nm prints a symbol; run nm again")),
        }
        additions.push('\n');
    }
    entries.retain(|entry| !entry.digits.is_empty() && !entry.name.starts_with('$') && !"Nn?-".contains(entry.kind));
    check_values(&entries)?;
    // Of several labels for one address, a global one describes it.
    entries.sort_by_key(|entry| entry.kind.is_ascii_lowercase());
    let mut symbols = Symbols::default();
    for Entry { name, kind, digits, size } in entries {
        let (name, value) = (without_parameters(name), hex(digits).unwrap_or_default());
        match kind {
            'a' | 'A' => symbols.add_constant(name, value),
            _ if kind.is_ascii_lowercase() => symbols.add_local_label(name, value, size),
            _ => symbols.add_sized_label(name, value, size),
        }
    }
    symbols.merge(&list::parse(&additions)?);
    Ok(symbols)
}

/// Refuses what only looks like addresses in hexadecimal.
fn check_values(entries: &[Entry]) -> Result<(), String> {
    let starts_at_zero =
        |kinds: &str| entries.iter().any(|entry| kinds.contains(entry.kind) && hex(entry.digits) == Some(0));
    if starts_at_zero("Tt") && starts_at_zero("DdBbRr") || entries.iter().any(|entry| entry.kind == 'C') {
        return Err(OF_AN_OBJECT.into());
    }
    let in_decimal = |entry: &Entry| entry.digits.parse::<u64>().ok();
    let functions = || entries.iter().filter(|entry| entry.kind == 'T');
    let is_decimal = entries.iter().all(|entry| in_decimal(entry).is_some())
        && functions().all(|entry| in_decimal(entry).is_some_and(|value| value % 4 == 0))
        && functions().any(|entry| hex(entry.digits).is_some_and(|value| value % 4 != 0));
    if is_decimal { Err("its addresses seem to be decimal; run nm without -t d".into()) } else { Ok(()) }
}

/// `Ship::move(int)`, from `-C`, is `Ship::move`.
pub(super) fn without_parameters(name: &str) -> &str {
    name.split_once('(').map(|(before, _)| before).filter(|before| !before.is_empty()).unwrap_or(name)
}

fn entry(line: &str) -> Option<Entry<'_>> {
    system_v(line).or_else(|| bsd(line)).or_else(|| posix(line).filter(|_| !list::is_entry(line)))
}

fn kind(word: &str) -> Option<char> {
    word.parse().ok().filter(|letter| "AaBbCcDdGgIiNnpRrSsTtUuVvWw?-".contains(*letter))
}

/// Without the file and line that `-l` adds after a name.
fn without_location(text: &str) -> &str {
    let is_location =
        |tail: &str| tail.rsplit_once(':').is_some_and(|(_, line)| line == "?" || line.parse::<u32>().is_ok());
    let text = text.trim();
    let split = text.rsplit_once('\t').or_else(|| text.split_once("  "));
    split.filter(|(_, tail)| is_location(tail)).map_or(text, |(before, _)| before.trim())
}

/// `00008000 00000054 T name`, where the size is optional, and `-A` puts `file:` first.
fn bsd(line: &str) -> Option<Entry<'_>> {
    const NARROWEST: usize = 4;
    let (first, rest) = split_word(line);
    let first = first.rsplit(':').next()?;
    let (first, rest) = if first.is_empty() { split_word(rest) } else { (first, rest) };
    if matches!(first, "U" | "w" | "v") && !rest.trim().is_empty() && !rest.contains('=') {
        return Some(Entry { name: rest.trim(), kind: 'U', digits: "", size: 0 });
    }
    let is_address =
        first.len() >= 8 || first.len() >= NARROWEST && first.contains(|digit: char| digit.is_ascii_digit());
    hex(first).filter(|_| is_address)?;
    let (second, after_second) = split_word(rest);
    let (size, (letter, name)) = if second.len() == first.len() {
        (hex(second)?, split_word(after_second))
    } else {
        (0, (second, after_second))
    };
    let name = without_location(name.split(';').next()?);
    Some(Entry { name, kind: kind(letter)?, digits: first, size }).filter(|_| !name.is_empty())
}

/// `name T 8000 54`, where the size is optional.
fn posix(line: &str) -> Option<Entry<'_>> {
    let line = without_location(line);
    // `-A` puts `file: ` first.
    let line = line.split_once(": ").map_or(line, |(_, rest)| rest);
    let words: Vec<_> = line.split_whitespace().collect();
    let (length, letter, digits, size) = match words[..] {
        [_, .., letter, digits, size] if kind(letter).is_some() && hex(digits).is_some() => {
            (3, letter, digits, hex(size)?)
        }
        [_, .., letter, digits] if kind(letter).is_some() && hex(digits).is_some() => (2, letter, digits, 0),
        [_, .., letter @ ("U" | "w" | "v")] => (1, letter, "", 0),
        _ => return None,
    };
    let name = (0..length).try_fold(line, |rest, _| Some(rest.trim_end().rsplit_once(char::is_whitespace)?.0))?.trim();
    let is_comment = name.contains([';', '#']) || name.contains("//");
    Some(Entry { name, kind: kind(letter)?, digits, size }).filter(|_| !is_comment)
}

/// `name |00008000|   T  |  FUNC|00000054|     |.text`
fn system_v(line: &str) -> Option<Entry<'_>> {
    let fields: Vec<_> = line.rsplitn(7, '|').map(str::trim).collect();
    let [_, _, size, _, letter, digits, name] = fields[..] else { return None };
    let blank_or_hex = |digits: &str| if digits.is_empty() { Some(0) } else { hex(digits) };
    blank_or_hex(digits)?;
    Some(Entry { name, kind: kind(letter)?, digits, size: blank_or_hex(size)? })
}

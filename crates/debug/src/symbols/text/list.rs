//! Lists with one symbol on each line, as assemblers, scripts and people write them.

use super::vasm;
use super::words::{bad_line, hex, hex_word, is_name};
use crate::symbols::Symbols;
use crate::syntax::number;

const NOT_A_SYMBOL: &str = "is not a symbol; write 'name = &8000'";
const ASSIGNERS: [&str; 5] = ["equ", ".equ", ".set", ".equiv", "*"];

/// A line that has two words, once its punctuation is gone.
struct Pair<'a> {
    index: usize,
    line: &'a str,
    words: [&'a str; 2],
    /// Whether it has `=` or `EQU`, so that it is in an assembler's language, and not in columns.
    is_assigned: bool,
    is_constant: bool,
}

/// Headings may come before the first symbol; after it, a line that cannot be read is a mistake.
pub(super) fn parse(text: &str) -> Result<Symbols, String> {
    let mut pairs = Vec::new();
    for (index, line) in text.lines().enumerate() {
        match Pair::of(index, line) {
            Some(pair) => pairs.push(pair),
            None if split(line).0.is_empty() || pairs.is_empty() && !line.contains('=') => {}
            None => return Err(bad_line(index, line, NOT_A_SYMBOL)),
        }
    }
    let columns = Columns::of(&pairs);
    let mut symbols = Symbols::default();
    for pair in &pairs {
        pair.add_to(&mut symbols, &columns).map_err(|what| bad_line(pair.index, pair.line, &what))?;
    }
    Ok(symbols)
}

pub(super) fn is_entry(line: &str) -> bool {
    Pair::of(0, line).is_some()
}

/// A line's words, whether they are assigned, and its comment.
fn split(line: &str) -> (Vec<&str>, bool, &str) {
    let comment = [";", "#", "//"].iter().filter_map(|mark| line.find(mark)).min().unwrap_or(line.len());
    let (entry, comment) = line.split_at(comment);
    let words = entry.split(|character: char| character.is_whitespace() || "=,".contains(character));
    let words = words.map(|word| word.trim_end_matches(':').trim_matches('"')).filter(|word| !word.is_empty());
    let (assigners, words): (Vec<_>, Vec<_>) =
        words.partition(|word| ASSIGNERS.iter().any(|assigner| assigner.eq_ignore_ascii_case(word)));
    (words, entry.contains('=') || !assigners.is_empty(), comment)
}

/// What the lines that are in columns have in common.
struct Columns {
    /// Which word is the name, if the lines that leave no doubt agree.
    name_at: Option<usize>,
    /// Whether a number with no prefix shows that all of them are hexadecimal. One of eight digits speaks only for
    /// itself: it may be a large decimal one, or an address among decimal constants.
    are_hexadecimal: bool,
}

impl Columns {
    fn of(pairs: &[Pair]) -> Self {
        let in_columns = || pairs.iter().filter(|pair| !pair.is_assigned);
        let always_at = |at: usize| in_columns().all(|pair| pair.could_have_name_at(at));
        let name_at = [0, 1].into_iter().find(|at| always_at(*at) && !always_at(1 - at));
        let is_surely_hex = |word: &str| {
            let is_padded = word.len() > 1 && word.starts_with('0');
            hex(word).is_some() && hex_word(word).is_none() && (is_padded || word.contains(char::is_alphabetic))
        };
        let mut values = in_columns().filter_map(|pair| Some(pair.words[1 - pair.name_at(name_at)?]));
        Self { name_at, are_hexadecimal: values.any(is_surely_hex) }
    }
}

/// A number whose prefix or sign says what it is.
fn marked_number(word: &str) -> Option<u32> {
    match word.strip_prefix('-') {
        Some(magnitude) => number(magnitude).map(u32::wrapping_neg),
        None => number(word).filter(|_| hex(word).is_none()),
    }
}

impl<'a> Pair<'a> {
    fn of(index: usize, line: &'a str) -> Option<Self> {
        let (words, is_assigned, comment) = split(line);
        let is_constant = comment.trim_start_matches([';', '#']).trim().eq_ignore_ascii_case("constant");
        let pair = Self { index, line, words: words.try_into().ok()?, is_assigned, is_constant };
        (pair.could_have_name_at(0) || pair.could_have_name_at(1)).then_some(pair)
    }

    fn could_have_name_at(&self, at: usize) -> bool {
        let (name, value) = (self.words[at], self.words[1 - at]);
        if self.is_assigned {
            return at == 0
                && !name.starts_with(|first: char| first.is_ascii_digit())
                && self.assigned_value().is_some();
        }
        let is_vasm = at == 0 && value.split_once(':').is_some_and(|(_, digits)| hex(digits).is_some());
        is_name(name) && (is_vasm || marked_number(value).or(hex(value)).is_some())
    }

    fn name_at(&self, usual: Option<usize>) -> Option<usize> {
        match [0, 1].map(|at| self.could_have_name_at(at)) {
            [true, true] => usual,
            [at_first, _] => Some(usize::from(!at_first)),
        }
    }

    /// Eight digits are hexadecimal unless they could be an ordinary decimal number.
    fn assigned_value(&self) -> Option<u32> {
        let word = self.words[1];
        let padded = hex_word(word).filter(|_| word.starts_with('0'));
        marked_number(word).or(padded).or(number(word)).or(hex_word(word))
    }

    fn add_to(&self, symbols: &mut Symbols, columns: &Columns) -> Result<(), String> {
        let Some(at) = self.name_at(columns.name_at) else {
            return Err("has two words that could each be the name; write 'name = &8000'".into());
        };
        let (name, word) = (self.words[at], self.words[1 - at]);
        if word.contains(':') {
            return vasm::add_lone_symbol(symbols, name, word).ok_or_else(|| NOT_A_SYMBOL.into());
        }
        let is_same_either_way = hex(word) == number(word);
        let value = match marked_number(word) {
            Some(marked) => Some(marked),
            None if self.is_assigned && word.starts_with('0') && hex_word(word).is_none() && !is_same_either_way => {
                None
            }
            None if self.is_assigned => self.assigned_value(),
            None => hex_word(word).or(hex(word).filter(|_| columns.are_hexadecimal || is_same_either_way)),
        };
        let Some(value) = value else {
            let decimal = word.trim_start_matches('0');
            return Err(format!("could be hexadecimal or decimal; write '{name} = &{word}' or '{name} = {decimal}'"));
        };
        match self.is_constant {
            true => symbols.add_constant(name, value),
            false if self.is_assigned && symbols.definitions.contains_key(name) => symbols.replace_label(name, value),
            false => symbols.add_label(name, value),
        }
        Ok(())
    }
}

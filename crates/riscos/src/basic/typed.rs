//! Lines as they are typed at the prompt, and programs as text.

use std::collections::BTreeMap;

use super::line_number::from_digits;
use super::renumber::USUAL_STEP;
use super::tokenise::run_length;
use super::{Context, Fault, Line, Program, Tokenised, tokenise};

/// A line typed at the prompt.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Typed {
    /// The number that it starts with, which makes it a line of the program.
    pub number: Option<u16>,
    /// The rest, as it is stored or obeyed.
    pub line: Tokenised,
}

/// Reads a line typed at the prompt.
pub fn read_typed(text: &[u8]) -> Typed {
    let start = &text[run_length(text, |byte| byte == b' ')..];
    let (digits, rest) = start.split_at(run_length(start, |byte| byte.is_ascii_digit()));
    let number = from_digits(digits);
    let mut line = tokenise(if number.is_some() { rest } else { text }, Context::LINE);
    while line.bytes.len() > 1 && line.bytes.ends_with(b" ") {
        line.bytes.pop();
    }
    Typed { number, line }
}

/// The number that lines without one share until they are renumbered, if no numbered line is before them.
const UNNUMBERED: u16 = 9;

impl Program {
    /// `TEXTLOAD`: the program that `text` spells, and the lines that BASIC prints. A line without a number goes at
    /// the end, and has the program renumbered. CR and LF each end a line, so the pair leaves an empty one. A program
    /// that is tokenised already is taken as it is.
    ///
    /// # Errors
    /// If a line is too long, or there are too many to number.
    pub fn from_text(text: &[u8]) -> Result<(Program, Vec<String>), Fault> {
        if let Some(program) = Program::parse(text) {
            return Ok((program, Vec::new()));
        }
        let is_line_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let mut by_number: BTreeMap<u16, Vec<Line>> = BTreeMap::new();
        let mut needs_numbers = false;
        for row in text.split_inclusive(is_line_end) {
            let Typed { number, line } = read_typed(&row[..run_length(row, |byte| !is_line_end(&byte))]);
            match number {
                Some(number) if line.bytes.is_empty() => drop(by_number.remove(&number)),
                Some(number) => drop(by_number.insert(number, vec![Line::new(number, line.bytes)?])),
                None => {
                    let last = by_number.last_key_value().map_or(UNNUMBERED, |(last, _)| *last);
                    by_number.entry(last).or_default().push(Line::new(last, line.bytes)?);
                    needs_numbers = true;
                }
            }
        }
        let mut program = Program { lines: by_number.into_values().flatten().collect() };
        let mut printed = Vec::new();
        if needs_numbers {
            printed = program.renumber(USUAL_STEP, USUAL_STEP)?;
            printed.push("Program renumbered".to_owned());
        }
        Ok((program, printed))
    }
}

//! Lines as they are typed at the prompt, and programs as text.

use super::line_number::from_digits;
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
    /// `TEXTLOAD`: the program that `text` spells, and the lines that BASIC prints.
    ///
    /// # Errors
    /// If a line is too long, or there are too many to number.
    pub fn from_text(text: &[u8]) -> Result<(Program, Vec<String>), Fault> {
        let mut program = Program::default();
        let mut unnumbered = false;
        for row in text.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')) {
            let row = row.strip_suffix(b"\n").or(row.strip_suffix(b"\r")).unwrap_or(row);
            let Typed { number, line } = read_typed(row);
            if let Some(number) = number {
                program.enter(number, &line.bytes)?;
            } else {
                let number = program.lines.last().map_or(UNNUMBERED, |last| last.number);
                program.lines.push(Line::new(number, line.bytes)?);
                unnumbered = true;
            }
        }
        let mut printed = Vec::new();
        if unnumbered {
            printed = program.renumber(10, 10)?;
            printed.push("Program renumbered".to_owned());
        }
        Ok((program, printed))
    }
}

//! A program's lines, and how they lie in memory and in a file.

use super::Fault;

/// Each line starts with this, and so does the end of the program.
const LINE_START: u8 = b'\r';
/// In place of the high byte of a line's number.
const PROGRAM_END: u8 = 0xFF;
/// [`LINE_START`], the number, and a length that counts these too.
const HEADER_LENGTH: usize = 4;

/// A line of a program.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Line {
    /// Its number.
    pub number: u16,
    /// Its text, tokenised.
    pub tokens: Vec<u8>,
}

impl Line {
    /// The most bytes of tokens that a line holds.
    pub const LONGEST: usize = u8::MAX as usize - HEADER_LENGTH;

    pub(super) fn new(number: u16, tokens: Vec<u8>) -> Result<Self, Fault> {
        if tokens.len() > Self::LONGEST {
            return Err(Fault::LineTooLong);
        }
        Ok(Self { number, tokens })
    }
}

/// A tokenised program.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Program {
    /// Its lines. Their numbers rise, unless a tool has made them otherwise.
    pub lines: Vec<Line>,
}

impl Program {
    /// `TOP-PAGE` of the program at the start of `bytes`, or `None` for a bad one.
    pub fn length(bytes: &[u8]) -> Option<usize> {
        walk(bytes, |_, _| {})
    }

    /// The program at the start of `bytes`, or `None` for a bad one.
    pub fn parse(bytes: &[u8]) -> Option<Program> {
        let mut lines = Vec::new();
        walk(bytes, |number, tokens| lines.push(Line { number, tokens: tokens.to_vec() }))?;
        Some(Program { lines })
    }

    /// The program as it lies from `PAGE` to `TOP`. A line that is too long is cut short.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for line in &self.lines {
            let length = u8::try_from(HEADER_LENGTH + line.tokens.len()).unwrap_or(u8::MAX);
            let [high, low] = line.number.to_be_bytes();
            bytes.extend([LINE_START, high, low, length]);
            bytes.extend(line.tokens.iter().take(Line::LONGEST));
        }
        bytes.extend([LINE_START, PROGRAM_END]);
        bytes
    }

    /// Puts a line in its place, instead of any of that number. With no tokens, only deletes.
    ///
    /// # Errors
    /// If the line is too long.
    pub fn enter(&mut self, number: u16, tokens: &[u8]) -> Result<(), Fault> {
        self.delete(number, number);
        if !tokens.is_empty() {
            let line = Line::new(number, tokens.to_vec())?;
            self.lines.insert(self.place_of(number), line);
        }
        Ok(())
    }

    /// Deletes the lines numbered `from` to `to`, both included.
    pub fn delete(&mut self, from: u16, to: u16) {
        let start = self.place_of(from);
        let count = self.lines[start..].iter().take_while(|line| line.number <= to).count();
        self.lines.drain(start..start + count);
    }

    /// The index of the first line whose number is at least `number`.
    pub(super) fn place_of(&self, number: u16) -> usize {
        self.lines.iter().take_while(|line| line.number < number).count()
    }
}

/// Shows each line's number and tokens to `visit`, and gives the program's length.
fn walk(bytes: &[u8], mut visit: impl FnMut(u16, &[u8])) -> Option<usize> {
    let mut rest = bytes;
    loop {
        match *rest {
            [LINE_START, PROGRAM_END, ref after @ ..] => return Some(bytes.len() - after.len()),
            [LINE_START, high, low, length, ..] => {
                let (line, after) = rest.split_at_checked(usize::from(length))?;
                visit(u16::from_be_bytes([high, low]), line.get(HEADER_LENGTH..)?);
                rest = after;
            }
            _ => return None,
        }
    }
}

//! `RENUMBER` and `APPEND`.

use std::collections::BTreeMap;

use super::line_number::REFERENCE_LENGTH;
use super::pieces::{Piece, pieces};
use super::{Fault, LAST_LINE_NUMBER, Line, Program, encode_line_number, token};

/// The step between lines when none is given, and the number of the first.
pub(super) const USUAL_STEP: u32 = 10;
/// The first appended line's number is a multiple of this.
const APPENDED_START: u32 = 100;

impl Program {
    /// Numbers the lines afresh, and mends references to them. Gives a line to print for each that it could not.
    ///
    /// # Errors
    /// If the step is zero or the numbers would be too large. Nothing is changed then.
    pub fn renumber(&mut self, first: u32, step: u32) -> Result<Vec<String>, Fault> {
        if step == 0 {
            return Err(Fault::Silly);
        }
        let numbers = (0..self.lines.len() as u64)
            .map(|index| u16::try_from(u64::from(first) + index * u64::from(step)).ok())
            .map(|number| number.filter(|number| *number <= LAST_LINE_NUMBER))
            .collect::<Option<Vec<u16>>>()
            .ok_or(Fault::NumbersTooLarge)?;
        let mut moves = BTreeMap::new();
        for (line, number) in self.lines.iter_mut().zip(numbers) {
            moves.entry(line.number).or_insert(number);
            line.number = number;
        }
        let mut failures = Vec::new();
        for line in &mut self.lines {
            mend_references(line, &moves, &mut failures);
        }
        Ok(failures)
    }

    /// Adds `other` to the end, renumbered from the next hundred. Gives what [`Program::renumber`] does.
    ///
    /// # Errors
    /// If the numbers would be too large.
    pub fn append(&mut self, mut other: Program) -> Result<Vec<String>, Fault> {
        let last = self.lines.last().map_or(0, |line| u32::from(line.number));
        let failures = other.renumber((last + 1).next_multiple_of(APPENDED_START), USUAL_STEP)?;
        self.lines.append(&mut other.lines);
        Ok(failures)
    }
}

fn mend_references(line: &mut Line, moves: &BTreeMap<u16, u16>, failures: &mut Vec<String>) {
    let is_data = |piece: &Piece| matches!(piece, Piece::Keyword(keyword) if keyword.bytes == [token::DATA]);
    let before_data: Vec<_> = pieces(&line.tokens).take_while(|(_, piece)| !is_data(piece)).collect();
    for (offset, piece) in before_data {
        let Piece::Reference(old) = piece else { continue };
        match moves.get(&old) {
            Some(new) => line.tokens[offset + 1..offset + REFERENCE_LENGTH].copy_from_slice(&encode_line_number(*new)),
            None => failures.push(format!("Failed with {old} on line {}", line.number)),
        }
    }
}

//! `RENUMBER` and `APPEND`.

use std::collections::BTreeMap;

use super::line_number::{REFERENCE_LENGTH, reference_at};
use super::{Fault, LAST_LINE_NUMBER, Line, Program, encode_line_number, token};

/// The step between lines when none is given, and the number of the first.
pub(super) const USUAL_STEP: u32 = 10;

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

    /// Adds `other` to the end, renumbered to follow on. Gives what [`Program::renumber`] does.
    ///
    /// # Errors
    /// If the numbers would be too large.
    pub fn append(&mut self, mut other: Program) -> Result<Vec<String>, Fault> {
        let last = self.lines.last().map_or(0, |line| u32::from(line.number));
        let failures = other.renumber(last + USUAL_STEP, USUAL_STEP)?;
        self.lines.append(&mut other.lines);
        Ok(failures)
    }
}

fn mend_references(line: &mut Line, moves: &BTreeMap<u16, u16>, failures: &mut Vec<String>) {
    let mut quoted = false;
    let mut at = 0;
    while let Some(&byte) = line.tokens.get(at) {
        quoted ^= byte == b'"';
        if !quoted && byte == token::REM {
            return;
        }
        let Some(old) = reference_at(&line.tokens[at..]).filter(|_| !quoted) else {
            at += 1;
            continue;
        };
        match moves.get(&old) {
            Some(new) => line.tokens[at + 1..at + REFERENCE_LENGTH].copy_from_slice(&encode_line_number(*new)),
            None => failures.push(format!("Failed with {old} on line {}", line.number)),
        }
        at += REFERENCE_LENGTH;
    }
}

//! Tokenising a listing as someone saved it. BASIC's own `TEXTLOAD` needs Latin-1 and one line end after every line.

use std::collections::BTreeMap;

use syracuse_media::text::composed;
use syracuse_riscos::basic::{LAST_LINE_NUMBER, Line, Program, read_typed};
use syracuse_riscos::charset;

/// As `TEXTLOAD` numbers lines.
const USUAL_STEP: u32 = 10;
const CURLY_QUOTES: [char; 2] = ['“', '”'];
/// The number of a line that has none. Nothing can refer to it.
const UNNUMBERED: u16 = u16::MAX;

/// Why a listing cannot be a program. Lines are counted from 1, as an editor counts them.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("line {line} comes to {length} bytes, and BASIC allows {}; split it in two", Line::LONGEST)]
    LineTooLong { line: usize, length: usize },
    #[error("line {line} has a line number above {LAST_LINE_NUMBER}, the highest that BASIC allows; renumber it")]
    NumberTooBig { line: usize },
    #[error("it has more than {LAST_LINE_NUMBER} lines, the most that BASIC allows; split it into several programs")]
    TooManyLines,
}

/// A line of a listing, in RISC OS's characters.
pub struct Row {
    /// Its place in the file, from 1.
    pub place: usize,
    /// The digits of its number, if it has one.
    pub digits: Vec<u8>,
    pub text: Vec<u8>,
}

pub fn rows(text: &str) -> impl Iterator<Item = Row> {
    text.lines().zip(1..).map(|(line, place)| {
        // The first is for a shell, and the others are what `*Spool` caught of the prompt.
        let is_foreign = place == 1 && line.starts_with("#!") || line.starts_with(">L") || line.starts_with(">*");
        let mut text = if is_foreign { Vec::new() } else { in_risc_os_characters(line) };
        let indent = text.len() - text.trim_ascii_start().len();
        let digits: Vec<u8> = text[indent..].iter().copied().take_while(u8::is_ascii_digit).collect();
        if !digits.is_empty() {
            text.drain(..indent + digits.len());
        }
        Row { place, digits, text }
    })
}

/// Outside strings, a tab or a hard space becomes a space, which is the only gap that BASIC skips. A string in curly
/// quotes, as web pages and word processors make them, gets straight ones.
fn in_risc_os_characters(line: &str) -> Vec<u8> {
    let mut opening_quote: Option<char> = None;
    let code = |character: char| {
        let is_quote = character == '"' || opening_quote != Some('"') && CURLY_QUOTES.contains(&character);
        if is_quote {
            opening_quote = if opening_quote.is_none() { Some(character) } else { None };
            return b'"';
        } else if opening_quote.is_none() && (character.is_ascii_whitespace() || character == '\u{A0}') {
            return b' ';
        }
        u8::try_from(character).ok().or(charset::code_of(character)).unwrap_or(b'?')
    };
    composed(line).chars().map(code).collect()
}

/// A program, and where in its file each of its lines was.
#[derive(Debug, PartialEq, Eq)]
pub struct Listing {
    pub program: Program,
    /// For each line, its place in the file, from 1.
    pub places: Vec<usize>,
}

/// If every line that is not blank has a number, they are kept; otherwise the lines stay in the file's order and are
/// numbered in tens.
pub fn read(text: &str) -> Result<Listing, Flaw> {
    let lines = rows(text).map(line_of).collect::<Result<Vec<Line>, Flaw>>()?;
    let is_blank = |line: &Line| line.number == UNNUMBERED && line.tokens.trim_ascii().is_empty();
    if lines.iter().all(|line| line.number != UNNUMBERED || is_blank(line)) {
        let placed = lines.into_iter().zip(1..).filter(|(line, _)| !is_blank(line));
        let by_number: BTreeMap<u16, (Line, usize)> = placed.map(|placed| (placed.0.number, placed)).collect();
        let (lines, places) = by_number.into_values().unzip();
        return Ok(Listing { program: Program { lines }, places });
    }
    let places = (1..=lines.len()).collect();
    let mut program = Program { lines };
    program.renumber(USUAL_STEP, USUAL_STEP).or_else(|_| program.renumber(1, 1)).map_err(|_| Flaw::TooManyLines)?;
    Ok(Listing { program, places })
}

/// The program in a listing.
pub fn tokenise(text: &str) -> Result<Program, Flaw> {
    read(text).map(|listing| listing.program)
}

fn line_of(Row { place, digits, text }: Row) -> Result<Line, Flaw> {
    let typed = read_typed(&[&digits[..], &text].concat());
    if typed.number.is_none() && !digits.is_empty() {
        return Err(Flaw::NumberTooBig { line: place });
    }
    let mut tokens = typed.line.bytes;
    if tokens.len() > Line::LONGEST {
        tokens = tokens.trim_ascii_start().to_vec();
    }
    if tokens.len() > Line::LONGEST {
        return Err(Flaw::LineTooLong { line: place, length: tokens.len() });
    }
    Ok(Line { number: typed.number.unwrap_or(UNNUMBERED), tokens })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(text: &str) -> Vec<String> {
        let (rows, _) = tokenise(text).unwrap().list(0, LAST_LINE_NUMBER, None, 0);
        rows.iter().map(|row| charset::text(row).trim_start().to_owned()).collect()
    }

    #[test]
    fn numbers_are_kept_if_every_line_has_one() {
        assert_eq!(listed("#!basic\n\t7 A\n\n3\n  \n7 GOTO 3\n>*SPOOL"), ["3", "7 GOTO 3"]);
        assert_eq!(listed("#!basic\nGOTO 5\n\n9 A\n5 B"), ["10", "20GOTO 50", "30", "40 A", "50 B"]);
        assert_eq!(listed(&"A\n".repeat(7000))[6999], "7000A");
    }

    #[test]
    fn characters_become_those_of_risc_os() {
        assert_eq!(listed("\tPRINT\u{A0}\"\t£…Ж\u{A0}\""), ["10 PRINT \"\t£\u{8C}?\u{A0}\""]);
    }

    #[test]
    fn accents_are_joined_and_curly_quotes_round_a_string_are_straightened() {
        assert_eq!(listed("PRINT “e\u{301}\t”;”b”;\"“c”\""), ["10PRINT \"é\t\";\"b\";\"\u{94}c\u{95}\""]);
    }

    #[test]
    fn a_flaw_names_its_line() {
        assert!(tokenise(&format!("    {}", "A".repeat(251))).is_ok());
        assert_eq!(tokenise(&format!("A\n\n{}", "A".repeat(252))), Err(Flaw::LineTooLong { line: 3, length: 252 }));
        assert_eq!(tokenise("1 A\n65280 B"), Err(Flaw::NumberTooBig { line: 2 }));
        assert_eq!(tokenise(&"A\n".repeat(65280)), Err(Flaw::TooManyLines));
    }
}

//! Turns tokens into text: `LIST`.

use super::pieces::{Piece, pieces};
use super::token::{self, statement};
use super::{Fault, Line, Program};

// The bits of `LISTO`.
const SPACE_AFTER_NUMBER: u8 = 1 << 0;
const INDENT: u8 = 1 << 1;
const SPLIT_AT_COLONS: u8 = 1 << 2;
const NO_NUMBERS: u8 = 1 << 3;
const LOWER_CASE: u8 = 1 << 4;

const NUMBER_WIDTH: usize = 5;
const INDENT_WIDTH: usize = 2;
/// Deeper structures are indented no further, so that a listing grows no faster than its program.
const DEEPEST_INDENT: usize = 1000;

/// Tokens as text, as `LISTO 0` shows them.
pub fn expand(tokens: &[u8]) -> Vec<u8> {
    pieces(tokens).flat_map(|(_, piece)| spelling(piece, 0)).collect()
}

fn spelling(piece: Piece, option: u8) -> Vec<u8> {
    match piece {
        Piece::Keyword(keyword) if option & LOWER_CASE != 0 => keyword.name.to_ascii_lowercase().into(),
        Piece::Keyword(keyword) => keyword.name.into(),
        Piece::Reference(number) => number.to_string().into(),
        Piece::Literal(byte) | Piece::Other(byte) => vec![byte],
    }
}

impl Program {
    /// `LIST`: the rows of text, and the fault that cut them short. `pattern` is the tokens after `IF`, and `option`
    /// is what `LISTO` set.
    pub fn list(&self, from: u16, to: u16, pattern: Option<&[u8]>, option: u8) -> (Vec<Vec<u8>>, Option<Fault>) {
        let mut rows = Vec::new();
        let mut depth: usize = 0;
        for line in self.lines[self.place_of(from)..].iter().take_while(|line| line.number <= to) {
            let after = depth.checked_add_signed(change_of_depth(&line.tokens));
            // A line that closes more than is open stays where it is.
            let indent = after.map_or(depth, |after| after.min(depth));
            depth = after.unwrap_or(0);
            if pattern.is_none_or(|pattern| holds(&line.tokens, pattern))
                && let Err(fault) = list_line(line, indent, option, &mut rows)
            {
                return (rows, Some(fault));
            }
        }
        (rows, None)
    }
}

fn list_line(line: &Line, indent: usize, option: u8, rows: &mut Vec<Vec<u8>>) -> Result<(), Fault> {
    let has = |bit: u8| option & bit != 0;
    let mut row = if has(NO_NUMBERS) { Vec::new() } else { format!("{:NUMBER_WIDTH$}", line.number).into_bytes() };
    let indent = if has(INDENT) { INDENT_WIDTH * indent.min(DEEPEST_INDENT) } else { 0 };
    let margin = row.len() + usize::from(has(SPACE_AFTER_NUMBER)) + indent;
    row.resize(margin, b' ');
    for (_, piece) in pieces(&line.tokens) {
        row.extend(spelling(piece, option));
        match piece {
            Piece::Other(b':') if has(SPLIT_AT_COLONS) => rows.push(std::mem::replace(&mut row, vec![b' '; margin])),
            Piece::Reference(_) if has(NO_NUMBERS) => {
                rows.push(row);
                return Err(Fault::LineNumberReference { line: line.number });
            }
            _ => {}
        }
    }
    rows.push(row);
    Ok(())
}

/// How many more structures a line opens than it closes.
fn change_of_depth(tokens: &[u8]) -> isize {
    let changes = pieces(tokens).map(|(_, piece)| match piece {
        Piece::Keyword(keyword) => match keyword.bytes {
            [token::FOR | token::REPEAT] | [token::STATEMENT, statement::WHILE | statement::CASE] => 1,
            [token::NEXT | token::UNTIL | token::ENDWHILE | token::ENDCASE | token::ENDIF] => -1,
            _ => 0,
        },
        _ => 0,
    });
    changes.sum::<isize>() + isize::from(tokens.ends_with(&[token::THEN]))
}

fn holds(tokens: &[u8], pattern: &[u8]) -> bool {
    let is_at = |offset: usize| tokens[offset..].starts_with(pattern);
    // BASIC takes the second byte of a command or a function for a token of its own.
    let is_within = |offset: usize, piece: Piece| {
        matches!(piece, Piece::Keyword(keyword) if matches!(keyword.bytes, [token::COMMAND | token::FUNCTION, _]))
            && is_at(offset + 1)
    };
    pattern.is_empty() || pieces(tokens).any(|(offset, piece)| is_at(offset) || is_within(offset, piece))
}

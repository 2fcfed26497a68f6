//! Reads a line's tokens back, a piece at a time.

use super::line_number::{REFERENCE_LENGTH, reference_at};
use super::{Keyword, keyword_at, token};

/// What some bytes of a line stand for.
#[derive(Clone, Copy)]
pub(super) enum Piece {
    Keyword(&'static Keyword),
    /// The number of a line.
    Reference(u16),
    /// A byte of a string or a remark.
    Literal(u8),
    /// Any other byte.
    Other(u8),
}

impl Piece {
    /// How many bytes of the line it takes.
    fn length(self) -> usize {
        match self {
            Self::Keyword(keyword) => keyword.bytes.len(),
            Self::Reference(_) => REFERENCE_LENGTH,
            Self::Literal(_) | Self::Other(_) => 1,
        }
    }
}

/// The pieces of a line, each with its offset.
pub(super) fn pieces(tokens: &[u8]) -> impl Iterator<Item = (usize, Piece)> {
    let mut next = 0;
    let mut is_quoted = false;
    let mut is_remark = false;
    std::iter::from_fn(move || {
        let offset = next;
        let rest = &tokens[offset..];
        let byte = *rest.first()?;
        is_quoted ^= byte == b'"';
        let piece = if is_quoted || is_remark {
            Piece::Literal(byte)
        } else if let Some(number) = reference_at(rest) {
            Piece::Reference(number)
        } else {
            is_remark = byte == token::REM;
            keyword_at(rest).map_or(Piece::Other(byte), Piece::Keyword)
        };
        next += piece.length();
        Some((offset, piece))
    })
}

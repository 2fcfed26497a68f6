//! BBC BASIC's tokens, and programs in their tokenised form, byte for byte as BASIC V 1.05 makes, edits and lists them.

mod crunch;
mod fault;
mod keywords;
mod line_number;
mod list;
mod pieces;
mod program;
mod renumber;
#[cfg(test)]
mod tests;
pub mod token;
mod tokenise;
mod typed;

pub use fault::Fault;
pub use keywords::{KEYWORDS, Keyword, keyword_at};
pub use line_number::{LAST_LINE_NUMBER, decode_line_number, encode_line_number};
pub use list::expand;
pub use program::{Line, Program};
pub use tokenise::{Context, Tokenised, tokenise};
pub use typed::{Typed, read_typed};

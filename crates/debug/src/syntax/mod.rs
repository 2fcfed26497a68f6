//! Taking text apart, with no machine in sight.

mod spelling;
mod tokens;
mod words;

pub use spelling::nearest;
pub(crate) use tokens::{is_name_character, number};
pub(crate) use words::{Words, file_and_line, unquoted, without_comment, without_spaced_comment};

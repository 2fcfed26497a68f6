//! Names for addresses and numbers, the source lines that go with them, and the files that they come from.

mod apcs;
mod elf;
mod model;
mod reading;
mod search;
mod text;

pub(crate) use apcs::find_apcs_names;
pub(crate) use model::Meaning;
pub use model::{Datum, SourceFile, SourcePlace, Symbols};
pub use reading::describes_code;
pub(crate) use reading::{parse_symbols, read_symbols};

//! What is known of the program: the files loaded for it, and descriptions of the records that it keeps in memory.

mod description;
mod field;
mod program;
mod recognition;
mod shipped;
mod table;

pub use description::NamedStop;
pub(crate) use program::ProgramInfo;
pub use table::{Row, Table};

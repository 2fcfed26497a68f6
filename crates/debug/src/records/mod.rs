//! Descriptions of the records that a program keeps in memory, and the tables that they make.

mod description;
mod field;
mod program;
mod shipped;

pub(crate) use description::Description;
pub(crate) use program::ProgramInfo;
pub use program::{NamedStop, Row, Table};

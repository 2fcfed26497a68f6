//! RISC OS files, whatever holds them: their names, types and attributes, and trees of them.

mod entry;
pub mod file_type;
pub mod inf;
pub mod names;
pub mod sprite;
pub mod tree;
pub mod volume;

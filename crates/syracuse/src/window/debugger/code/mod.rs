//! The panels that follow a program: its code, its registers, its variables and where it stops.

pub mod breakpoints;
pub mod disassembly;
pub mod registers;
pub mod source;
pub mod stack;
pub mod symbols;
mod tree;
pub mod variables;
pub mod watches;

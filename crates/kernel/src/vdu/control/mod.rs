//! Changing and reading the mode, the palette and the pointer.

pub mod banks;
pub mod colours;
pub mod editing;
pub mod modes;
pub mod pointer;
pub mod printer;
pub mod variables;

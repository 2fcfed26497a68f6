//! Changing and reading the mode, the palette and the pointer.

pub mod colours;
pub mod modes;
pub mod pointer;
pub mod variables;

//! BBC BASIC.

mod terminal;
mod transcript;

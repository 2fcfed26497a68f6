//! BBC BASIC.

mod speed;
mod states;
mod terminal;
mod transcript;

//! BBC BASIC.

mod gallery;
mod generate;
mod random;
mod speed;
mod states;
mod terminal;
mod transcript;

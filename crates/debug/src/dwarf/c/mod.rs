//! C's expressions, over a stopped program's variables.

mod assign;
mod evaluate;
mod lists;
mod literals;
mod names;
mod operators;
mod parse;
mod show;
mod tokens;
mod value;

pub use evaluate::Evaluator;
pub use names::Visible;

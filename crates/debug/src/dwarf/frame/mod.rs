//! One frame of a stopped machine: where its values are, and who called it.

mod locate;
mod scope;
mod unwind;

pub use locate::{Locator, Missing, Place};
pub use scope::{Registers, Scope};
pub use unwind::caller;

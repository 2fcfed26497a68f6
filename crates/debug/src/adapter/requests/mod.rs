//! The requests. Each is one function, and one line of the list in `table.rs`. It reads all of its arguments before it
//! changes anything.

mod breakpoints;
mod console;
mod lifetime;
mod memory;
mod moving;
mod stack;
mod table;
mod values;
mod variables;

pub(super) use lifetime::leave;
pub(super) use table::{perform, perform_without_machine};

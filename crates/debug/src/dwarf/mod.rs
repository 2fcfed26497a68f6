//! What a compiler says of its program: lines, frames, variables and their types.
//!
//! `read` turns the DWARF sections into the plain `model`, once. `frame` finds a value or a caller in a stopped
//! machine, and `c` builds C's expressions on that.

mod c;
mod frame;
mod info;
mod model;
mod read;

pub use frame::{Registers, Scope};
pub use info::DebugInfo;

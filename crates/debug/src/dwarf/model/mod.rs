//! A compiled program's functions, variables and types, with nothing left to parse but location expressions.

mod location;
mod program;
mod ranges;
mod type_names;
mod types;

pub use location::{Expression, FrameRule, Location, Saved};
pub use program::{Block, Declaration, Function, Meaning, Names, Program, Role, Unit};
pub use ranges::RangeMap;
pub use types::{BitField, Definition, Field, Length, Shape, Style, Type, Types};

//! Paths, and the pixels that they cover. All of it is integer arithmetic, rounded as RISC OS's Draw is seen to round.

mod budget;
mod matrix;
mod path;
mod raster;
mod words;

pub use budget::Budget;
pub use matrix::{Matrix, ONE, add, bounds, clamped, scaled, subtract};
pub use path::{Element, close_subpaths, flatten, subpaths};
pub use raster::{Edge, FillStyle, HALF, PIXEL_BITS, edges, fill};
pub use words::{code, to_words};

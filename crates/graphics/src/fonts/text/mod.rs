//! Strings: laying them out, measuring them and painting them.

mod buffer;
mod glyph;
mod layout;
pub mod measure;
pub mod paint;
mod rules;

pub use buffer::switch_output;
pub use layout::parameter_count;
pub use rules::{Grid, caret};

//! What the font manager remembers: its fonts, and how it is to paint.

pub mod colours;
pub mod errors;
mod font;
pub mod identifier;
mod manager;
pub mod search;
mod typeface;

pub use font::{Font, Source, nearest_pixel};
pub use manager::{BufferOutput, Catalogue, Choice, FontManager, Limits, Listed, VduText};
pub use typeface::Typeface;

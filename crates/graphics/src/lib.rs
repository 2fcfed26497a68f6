//! The font manager, Draw and ColourTrans.
//!
//! `geometry` turns paths into pixels, for Draw and for fonts. `palette` matches colours, for ColourTrans and for fonts.

mod colour_trans;
mod draw;
mod fonts;
mod geometry;
mod palette;
mod services;

pub use draw::Draw;
pub use fonts::FontManager;
pub use palette::{ColourTrans, Colours, brightness, dithered, from_top_bits};

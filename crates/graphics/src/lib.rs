//! The font manager, Draw and ColourTrans.

mod colour_trans;
mod draw;
mod fonts;

pub use colour_trans::ColourTrans;
pub use draw::Draw;
pub use fonts::FontManager;

//! Points, rectangles, shapes and the system font: what is drawn, apart from where.

pub mod circle;
pub mod font;
pub mod points;
pub mod shapes;

//! Windows: their furniture, their stack, and keeping the screen up to date with them.

pub mod calls;
mod copying;
pub mod drag_box;
pub mod furniture;
pub mod furniture_look;
pub mod icon_bar;
pub mod limits;
pub mod rectangles;
pub mod redraw;
pub mod scroll_bar;
pub mod stack;

//! Windows: their furniture, their stack, and keeping the screen up to date with them.

pub mod calls;
pub mod furniture;
mod furniture_look;
pub mod icon_bar;
pub mod redraw;
pub mod stack;

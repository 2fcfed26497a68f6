//! OS_SpriteOp, on the system sprite area and on programs' own.

pub mod area;
pub mod draw;
pub mod edit;
pub mod operations;
pub mod output;
pub mod transform;

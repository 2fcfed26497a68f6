//! Events, by the number in R0.

pub const BUFFER_EMPTY: u32 = 0;
pub const BUFFER_FULL: u32 = 1;
pub const CHARACTER: u32 = 2;
pub const VSYNC: u32 = 4;
pub const INTERVAL_TIMER: u32 = 5;
pub const ESCAPE: u32 = 6;
pub const MOUSE_BUTTON: u32 = 10;
pub const KEY: u32 = 11;
pub const START_OF_BAR: u32 = 12;

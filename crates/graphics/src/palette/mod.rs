//! Matching colours to a mode and its palette, and ColourTrans's settings.

mod colours;
mod dither;
mod ramp;
mod settings;

pub use colours::{CURRENT, Colours, blend, from_top_bits, mode_numbered};
pub use dither::{brightness, dithered};
pub use ramp::logical_ramp;
pub use settings::{Calibration, ColourTrans};

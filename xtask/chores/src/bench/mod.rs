//! Benchmarks of the whole program.

pub mod files;
pub mod reload;
pub mod speed;
pub mod window;

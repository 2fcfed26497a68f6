//! The panels that show what has happened over time.

pub mod profiler;
pub mod stopwatches;
pub mod timeline;

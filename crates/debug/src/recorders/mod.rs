//! What follows a running machine and keeps an account of it: the profiler, the trace and the sound file.

mod profiler;
mod sound_file;
mod trace;

pub use profiler::{Cost, Profiler, Routine, memory_cycle};
pub(crate) use sound_file::SoundFile;
pub(crate) use trace::Trace;

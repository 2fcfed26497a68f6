//! What follows a running machine and keeps an account of it: profiles, traces, sound, video and pictures.

mod memory_picture;
mod profiler;
mod screen_check;
mod sound_file;
mod trace;
mod video;

pub use memory_picture::MemoryPicture;
pub use profiler::{Cost, Profiler, Routine, memory_cycle};
pub(crate) use screen_check::compare_screen;
pub(crate) use sound_file::SoundFile;
pub(crate) use trace::Trace;
pub(crate) use video::VideoFile;
pub use video::{VideoWriter, fitted_rgb, true_size};

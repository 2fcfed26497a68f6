//! The picture and the sound as a video, for the `record` command and for the window.

mod avi;
mod file;
mod shape;
mod writer;

pub(crate) use file::VideoFile;
pub use shape::{fitted_rgb, true_size};
pub use writer::VideoWriter;

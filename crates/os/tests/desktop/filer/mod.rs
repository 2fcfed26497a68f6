//! The Filer, used with the mouse on a machine with 1 MB.

mod browsing;
pub mod desk;
mod drives;
mod jobs;
mod programs;
mod robustness;

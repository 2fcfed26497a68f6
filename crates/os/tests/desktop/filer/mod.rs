//! The Filer, used with the mouse on a machine with 1 MB.

mod browsing;
pub mod desk;
mod drives;
mod following;
mod jobs;
mod mishaps;
mod names;
mod programs;
mod robustness;
mod viewing;

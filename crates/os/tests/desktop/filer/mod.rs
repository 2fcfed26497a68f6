//! The Filer, used with the mouse on a machine with 1 MB.

mod browsing;
mod desk;
mod drives;
mod jobs;
#[path = "../../os/rig.rs"]
#[expect(dead_code, reason = "only its disc is wanted here")]
mod memory_disc;
mod programs;
mod robustness;

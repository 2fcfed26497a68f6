//! The small modules, one to a file.

pub mod adfs;
pub mod arm3;
pub mod basic;
pub mod colour_trans;
pub mod fp_emulator;
pub mod host_files;
pub mod ignored;
pub mod joystick;
pub mod squash;
pub mod wimp;

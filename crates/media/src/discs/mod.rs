//! Disc images: floppies as tracks of sectors, and hard discs.

pub(crate) mod disc;
pub mod floppy;
pub mod hard_disc;
pub(crate) mod track_image;

//! The desktop on the built-in system, and beside RISC OS 3.10's.

mod applications;
mod art;
#[allow(dead_code)]
#[path = "../os/rig.rs"]
mod bare_rig;
mod conformance;
mod filer;
#[path = "../os/from_floppy.rs"]
mod from_floppy;
mod furniture;
mod icons;
mod odd_sprites;
mod rig;
mod robustness;
mod shell;
mod together;
mod windows;

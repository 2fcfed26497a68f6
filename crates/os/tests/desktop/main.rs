//! The desktop on the built-in system, and beside RISC OS 3.10's.

mod art;
mod conformance;
mod filer;
mod furniture;
mod rig;
mod robustness;
mod shell;

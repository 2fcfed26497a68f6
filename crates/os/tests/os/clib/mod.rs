//! The shared C library, through clients of our own.

mod bench;
mod conformance;
mod coverage;
mod grammar;
mod random;
mod robustness;

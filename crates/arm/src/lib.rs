//! The ARM2, ARM250 and ARM3 processors, generic over a bus.
//!
//! docs/accuracy.md says what they are checked against. Not modelled: the cycle after a mode change in which banked
//! registers cannot be read, and the meaningless carry that MULS leaves (here it is kept).

mod alu;
mod bus;
mod cache;
mod coprocessor;
mod cpu;
pub mod decode;
mod fpa;
mod pipeline;
mod registers;
mod specialised;
mod transfer;

pub use alu::multiply_cycles;
pub use bus::{Abort, Access, Bus, Cycle};
pub use cache::Cache;
pub use cpu::{Cpu, Exception};
pub use fpa::Fpa;
pub use pipeline::Pipeline;
pub use registers::{Mode, Registers, psr};

//! The processor against an independent implementation, and against worked examples where that one cannot be used.

mod cross_check;
mod cycles;
mod exceptions;
mod fpa;
mod r15;
mod rig;
mod transfers;

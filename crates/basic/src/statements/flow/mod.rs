//! The statements that decide what is obeyed next.

pub mod branches;
pub mod case;
pub mod errors;
pub mod libraries;
pub mod loading;
pub mod loops;
pub mod routines;
pub mod trace;

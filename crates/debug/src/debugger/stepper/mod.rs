//! Stepping over calls, out of them, and by source lines, forwards and backwards.

mod backwards;
mod forwards;
mod lines;
mod open_call;
mod past;

pub(crate) use self::backwards::{previous_instruction, previous_line};
pub(crate) use self::forwards::{Stepper, Stride};

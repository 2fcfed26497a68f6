//! The ways of executing a slice of instructions.

mod fast;
mod interpreter;
#[cfg(target_arch = "x86_64")]
mod native;

pub(crate) use fast::Fast;
pub(crate) use interpreter::{always_jumps, portable, reference};

/// How instructions are executed. All give the same run, to the tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// A plain interpreter.
    Reference,
    /// The fastest without generated code.
    Portable,
    /// Native code for what runs often; [`Self::Portable`] on hosts that have no code generator.
    #[default]
    Fast,
}

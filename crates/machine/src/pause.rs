//! Stopping inside a trap, for firmware that interprets many statements of a program in one.
//!
//! A pause takes no time and meets no deadline, so the run is the same with or without it.

use serde::{Deserialize, Serialize};

/// What [`Machine::statement`](crate::Machine::statement) gives between two instructions: they come after every statement of a trap.
pub const NO_STATEMENT: u32 = u32::MAX;

/// A trap that has been left between two statements. The next run carries on with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pause {
    /// Which of this trap's statements is next, from 1.
    pub statement: u32,
    /// The trap that carries on.
    pub trap: u32,
    /// Whatever the firmware needs to do so.
    pub notes: [u32; 5],
}

/// A pause, and what the machine must remember across it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Paused {
    pub pause: Pause,
    pub interrupts_sampled: u32,
    /// The trap is given up if the processor is sent anywhere else meanwhile.
    pub pc: u32,
}

/// The statements that a debugger wants the firmware to pause before.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StatementStops {
    /// Where their text is.
    pub addresses: Vec<u32>,
    /// Where the program and its libraries lay when those were worked out. If they have moved, it pauses at once.
    pub layout: [u32; 5],
    /// Any statement, if the program's stack is at or above this address.
    pub any_above: Option<u32>,
    /// It also pauses when an error has been raised.
    pub errors: bool,
}

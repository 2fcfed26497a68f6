//! One call into the system, and the steps that it has yet to take, as data that a state can hold.

use serde::{Deserialize, Serialize};
use syracuse_machine::{Caller, Machine};

use super::module::Pending;
use super::rom::Rom;
use crate::Error;
use crate::layout::psr;

/// R0 to R9: all that a SWI takes and gives.
pub type Registers = [u32; 10];

/// Fills R0 upwards, and the rest with zero.
pub fn registers(values: &[u32]) -> Registers {
    std::array::from_fn(|n| values.get(n).copied().unwrap_or(0))
}

/// What came back from the last call to guest code.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Returned {
    pub r: Registers,
    pub r12: u32,
    pub carry: bool,
    /// It was a claimant of a vector, and did not intercept the call.
    pub passed_on: bool,
    /// N, Z, C and V, as in R15.
    pub flags: u32,
    /// Only ever set after a call that catches errors, or for `Os::finally`.
    pub error: Option<Error>,
}

/// A call to guest code in full.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Gate {
    pub address: u32,
    pub r: Registers,
    /// R10 to R12.
    pub high: [u32; 3],
    /// The flags and mode to enter with.
    pub psr: u32,
    /// The return address goes on the stack, as vectors and voices have it, and R14 passes the call on.
    pub stacked: bool,
    /// A stack of its own.
    pub stack: Option<u32>,
    /// V set on return does not end the service.
    pub catch: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Step {
    Print(#[serde(with = "serde_bytes")] Vec<u8>),
    Command(String),
    Swi {
        number: u32,
        r: Registers,
        catch: bool,
    },
    Enter(Gate),
    Wait,
    /// Makes the registers and flags that came back the service's own results.
    Adopt,
    /// An escape or event handler has returned, and may have asked for a callback.
    HandlerReturned,
    Then(Pending),
    /// Is reached after an error too.
    Finally(Pending),
}

impl Step {
    pub fn pending(&self) -> Option<&Pending> {
        if let Self::Then(pending) | Self::Finally(pending) = self { Some(pending) } else { None }
    }

    pub fn pending_mut(&mut self) -> Option<&mut Pending> {
        if let Self::Then(pending) | Self::Finally(pending) = self { Some(pending) } else { None }
    }
}

/// Guest code that asked to be called, and the R12 that it wants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Routine {
    pub address: u32,
    pub r12: u32,
}

/// How a frame ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    /// Returns, with V set if there was an error.
    #[default]
    Return,
    /// Returns; there is nobody to tell of an error.
    Quietly,
    /// Returns by way of any callbacks. Without the X bit, an error goes to the error handler instead.
    Swi { x: bool },
    /// Returns to user mode, or enters the callback handler.
    Callbacks,
    /// There is nowhere to return to: the task ends, or the `*` prompt comes next.
    Prompt,
    /// The service has itself sent the processor elsewhere.
    Gone,
}

/// One call into the system, from entry to return.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Frame {
    pub r: Registers,
    /// R10 to R12.
    pub high: [u32; 3],
    pub sp: u32,
    /// The caller's R15: where to return, with which flags.
    pub link: u32,
    /// The mode and interrupt flags in which guest code is called.
    pub psr: u32,
    pub exit: Exit,
    pub cycles: u32,
    pub returned: Returned,
    /// What the running step has asked for, in order.
    pub(crate) scheduled: Vec<Step>,
    /// What is left after that, last first.
    pub(crate) steps: Vec<Step>,
}

impl Frame {
    pub fn on_entry(machine: &Machine) -> Self {
        let cpu = machine.cpu();
        Self {
            r: std::array::from_fn(|n| cpu.reg(n)),
            high: [cpu.reg(10), cpu.reg(11), cpu.reg(12)],
            sp: cpu.reg(13),
            link: cpu.reg(14),
            psr: cpu.psr() & !psr::FLAGS,
            ..Self::default()
        }
    }
}

/// A frame whose guest code has not returned yet.
#[derive(Clone, Serialize, Deserialize)]
pub struct Waiting {
    pub frame: Frame,
    /// R13 and R14 of the modes that the call borrows, by mode.
    pub borrowed: Vec<(u32, [u32; 2])>,
    /// `None` when the call is the system's own, and what came back before it must be kept.
    pub catch: Option<bool>,
}

impl Waiting {
    /// As a debugger sees it, when `depth` others were already waiting.
    pub fn as_caller(&self, rom: &Rom, depth: u32) -> Caller {
        let Frame { r, high, sp, link, psr, exit, .. } = self.frame;
        let registers = [&r[..], &high, &[sp, link]].concat();
        let borrowed_from = |mode: usize| self.borrowed.iter().find(|(other, _)| *other as usize == mode);
        Caller {
            returns_to: [rom.returned, rom.passed_on].map(|first| first + depth * 4),
            registers: std::array::from_fn(|number| registers[number]),
            mode: psr & psr::MODE,
            borrowed: std::array::from_fn(|mode| borrowed_from(mode).map(|(_, pair)| *pair)),
            will_return: exit != Exit::Prompt,
        }
    }
}

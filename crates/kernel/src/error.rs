//! RISC OS errors.

use serde::{Deserialize, Serialize};
use syracuse_riscos::error;

use crate::layout::PODULE_SLOTS;

pub type Result<T = ()> = std::result::Result<T, Error>;

/// What a SWI returns with V set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error {
    pub number: u32,
    /// Each `char` stands for the byte of the same value, as in all guest text.
    pub message: String,
}

impl Error {
    /// The number of errors made by [`Error::unsupported`].
    pub const UNSUPPORTED: u32 = 0x0081_5C00;

    pub fn new(number: u32, message: impl Into<String>) -> Self {
        Self { number, message: message.into() }
    }

    /// Something that RISC OS has and we lack. If the program does not cope, the user is told what was needed.
    pub fn unsupported(what: impl Into<String>) -> Self {
        Self::new(Self::UNSUPPORTED, format!("{} is not provided", what.into()))
    }

    /// What was missing, if this came from [`Error::unsupported`].
    pub fn lack(&self) -> Option<&str> {
        self.message.strip_suffix(" is not provided").filter(|_| self.number == Self::UNSUPPORTED)
    }

    pub fn bad_address(address: u32) -> Self {
        Self::new(error::DATA_ABORT, format!("Internal error: abort on data transfer (address &{address:08X})"))
    }

    pub fn buffer_overflow() -> Self {
        Self::new(error::BUFFER_OVERFLOW, "Buffer overflow")
    }

    pub fn bad_parameters() -> Self {
        Self::new(error::BAD_PARAMETERS, "Bad parameters")
    }

    pub fn system_heap_full() -> Self {
        Self::new(error::SYSTEM_HEAP_FULL, "System heap full")
    }

    /// A machine on this system has its four slots, and never a card in one.
    pub fn no_podule(slot: u32) -> Self {
        match slot {
            ..PODULE_SLOTS => Self::new(error::NO_PODULE, "No installed podule"),
            _ => Self::new(error::BAD_PODULE_NUMBER, "Bad podule number"),
        }
    }

    /// For a number in a module's chunk that it has no SWI for. Each module numbers this error in its own way.
    pub fn swi_out_of_range(number: u32, module: &str) -> Self {
        Self::new(number, format!("SWI value out of range for module {module}"))
    }

    pub fn escape() -> Self {
        Self::new(error::ESCAPE, "Escape")
    }
}

//! Service calls, by the number in R1.

/// What R1 comes back as when a module has claimed the call.
pub const CLAIMED: u32 = 0;
pub const UNKNOWN_COMMAND: u32 = 0x04;
pub const ERROR: u32 = 0x06;
pub const UNKNOWN_BYTE: u32 = 0x07;
pub const UNKNOWN_WORD: u32 = 0x08;
pub const RELEASE_FIQ: u32 = 0x0B;
pub const CLAIM_FIQ: u32 = 0x0C;
pub const UNKNOWN_CONFIGURE: u32 = 0x28;
pub const UNKNOWN_STATUS: u32 = 0x29;
pub const NEW_APPLICATION: u32 = 0x2A;
pub const INTERNATIONAL: u32 = 0x43;
pub const MODE_CHANGE: u32 = 0x46;
pub const CLAIM_FIQ_IN_BACKGROUND: u32 = 0x47;
pub const PRE_MODE_CHANGE: u32 = 0x4D;
pub const MEMORY_MOVED: u32 = 0x4E;
pub const MODE_EXTENSION: u32 = 0x50;
pub const MODE_TRANSLATION: u32 = 0x51;
pub const MODE_CHANGING: u32 = 0x89;

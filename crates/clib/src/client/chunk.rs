//! The start of a chunk of the stack.

pub const MARK: u32 = 0xF606_90FF;

// The published fields, after the mark.
pub const NEXT: u32 = 4;
pub const PREVIOUS: u32 = 8;
pub const SIZE: u32 = 12;
/// The routine that frees it, or zero if the library does.
pub const DEALLOCATOR: u32 = 16;
/// The address of the library's static data, and the offset of the client's.
pub const OFFSETS: u32 = 20;

/// Where the function that moved to this chunk really returns to.
pub const RETURN_ADDRESS: u32 = 28;
pub const HEADER_SIZE: u32 = 48;
/// Where `sl` points. Functions may use some of the room below it unchecked.
pub const LIMIT: u32 = 560;

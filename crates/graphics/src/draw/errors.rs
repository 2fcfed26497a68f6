//! Draw's errors.

use syracuse_kernel::Error;

pub fn not_a_graphics_mode() -> Error {
    Error::new(0x98B, "Draw can only plot to graphics modes")
}

pub fn reserved_bits() -> Error {
    Error::new(0x982, "Reserved bits not zero")
}

pub fn invalid_address() -> Error {
    Error::new(0x983, "Invalid address")
}

pub fn bad_element() -> Error {
    Error::new(0x984, "Bad path element")
}

pub fn out_of_order() -> Error {
    Error::new(0x985, "Path elements out of order")
}

pub fn may_change_length() -> Error {
    Error::new(0x986, "Operation may change path length")
}

pub fn output_full() -> Error {
    Error::new(0x987, "Output path full")
}

pub fn not_flat() -> Error {
    Error::new(0x988, "Path needs to be flattened")
}

pub fn bad_caps_or_joins() -> Error {
    Error::new(0x989, "Invalid cap and join specification")
}

pub fn overflow() -> Error {
    Error::new(0x98A, "Overflow while transforming point")
}

pub fn not_in_this_version() -> Error {
    Error::new(0x9FF, "Facility not in this version of Draw")
}

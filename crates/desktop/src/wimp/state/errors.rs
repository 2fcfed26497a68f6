//! The window manager's errors, with RISC OS's numbers and words.

use syracuse_kernel::Error;

pub fn in_use() -> Error {
    Error::new(0x104, "Window manager is currently active")
}

pub fn no_memory() -> Error {
    Error::new(0x280, "Wimp unable to claim work area")
}

pub fn bad_operation() -> Error {
    Error::new(0x281, "Invalid Wimp operation in this context")
}

pub fn too_big() -> Error {
    Error::new(0x284, "Window definition won't fit")
}

pub fn bad_rectangle_call() -> Error {
    Error::new(0x286, "Get_Rectangle not called correctly")
}

pub fn bad_window() -> Error {
    Error::new(0x288, "Illegal window handle")
}

pub fn bad_message_size() -> Error {
    Error::new(0x296, "Message block is too big / not a multiple of 4")
}

pub fn bad_reason() -> Error {
    Error::new(0x297, "Illegal reason code given to SendMessage")
}

pub fn bad_task() -> Error {
    Error::new(0x298, "Illegal task handle")
}

pub fn no_parent_menu() -> Error {
    Error::new(0x29A, "Submenus require a parent menu tree")
}

pub fn not_own_window() -> Error {
    Error::new(0x29B, "Access to window denied")
}

pub fn bad_mode() -> Error {
    Error::new(0x29C, "Bad Wimp mode")
}

pub fn bad_transfer() -> Error {
    Error::new(0x29D, "Wimp transfer out of range")
}

pub fn bad_r0() -> Error {
    Error::new(0x29E, "Bad parameter passed to Wimp in R0")
}

pub fn bad_r1() -> Error {
    Error::new(0x29F, "Bad pointer passed to Wimp in R1")
}

pub fn bad_icon() -> Error {
    Error::new(0x2A1, "Illegal icon handle")
}

pub fn bad_poll_word() -> Error {
    Error::new(0x2A2, "Illegal Wimp_Poll pointer in R3")
}

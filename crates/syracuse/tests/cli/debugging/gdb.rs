//! GDB.

//! RISC OS's published names and numbers, its dates and its character set. Nothing here knows a machine.

pub mod basic;
pub mod charset;
pub mod cmos;
pub mod date;
pub mod error;
pub mod event;
pub mod os_byte;
pub mod os_word;
pub mod reason;
pub mod service;
pub mod swi;
pub mod vector;
pub mod wording;
